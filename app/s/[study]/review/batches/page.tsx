import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { BatchesScreen } from "@/components/review/batches-screen";
import { listBatches } from "@/lib/review/flags.queries";

export const generateMetadata = titled("Batches");

export default async function BatchesPage(props: StudyPageProps) {
  const { db, study } = await loadView(props);
  return <BatchesScreen batches={await listBatches(db, study.id)} />;
}
