import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { BatchesScreen } from "@/components/review/batches-screen";
import { QueueScreen } from "@/components/review/queue-screen";
import { SuggestedScreen } from "@/components/review/suggested-screen";
import { batchesOf } from "@/lib/review/batches.service";
import { queueOf } from "@/lib/review/flags.service";
import { queueParams } from "@/lib/review/review";
import { suggestionsFor } from "@/lib/review/review.service";
import { pageValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Flags");

export default async function ReviewPage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, queueParams.names);
  const list = queueParams.read(query, "list", problems);
  if (list === "batches") return <BatchesScreen batches={await batchesOf(db, study)} />;
  const values = await pageValues(db, study, view);
  if (list === "suggested") {
    const suggestions = await suggestionsFor(db, study, view.filters, values.mode);
    return <SuggestedScreen suggestions={suggestions} filterable={{ values, problems }} />;
  }
  const state = queueParams.read(query, "state", problems);
  const author = queueParams.read(query, "author", problems);
  const after = queueParams.read(query, "after", problems);
  const queue = await queueOf(db, study, view, { state, author, after });
  return (
    <QueueScreen
      queue={queue}
      state={state}
      author={author}
      after={after}
      listKey={String(query)}
      filterable={{ values, problems }}
    />
  );
}
