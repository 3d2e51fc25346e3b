import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { BatchesScreen } from "@/components/review/batches-screen";
import { batchesOf } from "@/lib/review/batches.service";

export const generateMetadata = titled("Batches");

export default async function BatchesPage(props: StudyPageProps) {
  const { db, study } = await loadView(props);
  return <BatchesScreen batches={await batchesOf(db, study)} />;
}
