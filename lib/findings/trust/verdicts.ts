import { verdictSentence } from "../sentences";
import { seriesKey } from "../series";
import type { StudyFinding } from "../types";
import type { Result } from "./types";

/** `secondOpinions` has the keys of the series in which a scorer or a flag judged a trial that the log had judged. */
export function checkVerdicts(findings: StudyFinding[], secondOpinions: ReadonlySet<string>): Result[] {
  return findings.map((series): Result => {
    const { at, byVerdict } = series;
    if (Object.values(byVerdict).every((kind) => kind === null)) {
      return { at, status: "unchecked", phrase: ["It has no finding."] };
    }
    if (!secondOpinions.has(seriesKey(at))) {
      return {
        at,
        status: "unchecked",
        phrase: ["Its answers were judged only once, so there is nothing to compare."],
      };
    }
    const phrase = verdictSentence(series);
    if (phrase) return { at, status: "concern", phrase };
    return { at, status: "clear", phrase: ["No fall, dip or failure from the start comes or goes with the verdict."] };
  });
}
