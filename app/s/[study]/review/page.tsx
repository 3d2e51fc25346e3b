import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { QueueScreen } from "@/components/review/queue-screen";
import { queueOf } from "@/lib/review/flags.service";
import { queueParams } from "@/lib/review/review";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Flags");

export default async function ReviewPage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, queueParams.names);
  const state = queueParams.read(query, "state", problems);
  const author = queueParams.read(query, "author", problems);
  const after = queueParams.read(query, "after", problems);
  const [queue, values] = await Promise.all([
    queueOf(db, study, view, { state, author, after }),
    viewValues(db, study, view),
  ]);
  return (
    <QueueScreen
      queue={queue}
      state={state}
      author={author}
      listKey={String(query)}
      filterable={{ values, problems }}
    />
  );
}
