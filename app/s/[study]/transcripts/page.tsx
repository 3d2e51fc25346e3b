import { type StudyPageProps, titled } from "@/app/s/[study]/load";
import { NoTranscripts, TranscriptsScreen } from "@/components/transcripts/transcripts-screen";
import { transcriptsTab, valuesOfTranscripts } from "@/lib/transcripts/figures/figures.service";
import { TAB_NAMES } from "@/lib/transcripts/figures/params";
import { loadTranscriptView } from "./load";

export const generateMetadata = titled("Transcripts");

/** Each is in the page twice, and a menu of more is no way to find one. */
const MOST_PROJECTS_LISTED = 2000;

export default async function TranscriptsPage(props: StudyPageProps) {
  const { db, study, view, problems, safe, choice } = await loadTranscriptView(props, TAB_NAMES);
  const [tab, values] = await Promise.all([transcriptsTab(db, study, view, safe), valuesOfTranscripts(db, study)]);
  if (values.agent.length === 0) return <NoTranscripts study={study.slug} />;
  return (
    <TranscriptsScreen
      {...tab}
      study={study.slug}
      view={view}
      values={{ ...values, project: values.project.slice(0, MOST_PROJECTS_LISTED) }}
      notices={[...problems, ...tab.notices]}
      lengthChoice={choice}
    />
  );
}
