import { loadQuery, loadStudy, type StudyPageProps } from "@/app/s/[study]/load";
import { LengthChoice } from "@/components/transcripts/controls";
import { isUserError } from "@/lib/core/errors";
import { safeLengthsFor, studiesMeasuring } from "@/lib/findings/summary/safe-lengths.service";
import { parseTranscriptView, type TranscriptView } from "@/lib/transcripts/figures/params";

/** The study, the view, and the safe lengths that it names, with the control that changes them. */
export async function loadTranscriptView(props: StudyPageProps, names: (keyof TranscriptView)[]) {
  const { db, study } = await loadStudy((await props.params).study);
  const { view, problems } = parseTranscriptView(await loadQuery(props), names);
  const [studies, safe] = await Promise.all([
    studiesMeasuring(db, study),
    safeLengthsFor(db, study, view).catch((error: unknown) => {
      if (!isUserError(error)) throw error;
      problems.push(error.message);
      return null;
    }),
  ]);
  return { db, study, view, problems, safe, choice: <LengthChoice studies={studies} used={safe?.study ?? null} /> };
}
