import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { SampleScreen } from "@/components/review/sample-screen";
import { sampleParams } from "@/lib/review/review";
import { sampleOfPasses } from "@/lib/review/review.service";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Audit");

export default async function SamplePage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, sampleParams.names);
  const seed = sampleParams.read(query, "seed", problems);
  const size = sampleParams.read(query, "size", problems);
  const [sample, values] = await Promise.all([
    sampleOfPasses(db, study, view.filters, seed, size),
    viewValues(db, study, view),
  ]);
  return (
    <SampleScreen
      sample={sample}
      seed={seed}
      size={size}
      listKey={String(query)}
      filterable={{ values: { ...values, seed: [] }, problems }}
    />
  );
}
