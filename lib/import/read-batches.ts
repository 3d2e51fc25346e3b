import type { Decision } from "@/lib/core/decision";
import type { History } from "@/lib/core/flag";
import type { Trial } from "@/lib/core/trial";
import { scoreTrial } from "@/lib/scoring/registry";
import type { OpenedFile, SourceFile } from "./formats/types";
import type { FileReport } from "./report";

export interface ScoredTrial {
  line: number;
  trial: Trial;
  /** The one that counts: the last of `history`, where there is one. */
  decision: Decision | null;
  history?: History;
}

/** Each batch is one statement, and on the embedded database every query of a page waits for one. */
export const BATCH_ROWS = { server: 500, embedded: 150 };
const BATCH_BYTES = 4 * 2 ** 20;

const MOST_PROBLEMS_LISTED = 100;

/** Scores a file's good rows and yields them in batches, counting the good and the bad into `report`. */
export async function* readBatches(
  opened: OpenedFile,
  report: FileReport,
  bytesRead: () => number,
  rows: number,
): AsyncGenerator<ScoredTrial[]> {
  let batch: ScoredTrial[] = [];
  let startedAt = bytesRead();
  for await (const row of opened.rows()) {
    if ("problem" in row) {
      if (++report.invalid <= MOST_PROBLEMS_LISTED) report.problems.push({ line: row.line, message: row.problem });
      continue;
    }
    report.rows++;
    const { trial, history } = row;
    const decision = history ? (history.decisions.at(-1) ?? null) : scoreTrial(trial, trial.condition.probe);
    batch.push({ ...row, decision });
    if (batch.length < rows && bytesRead() - startedAt < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    startedAt = bytesRead();
  }
  if (batch.length > 0) yield batch;
  report.notes.push(...opened.notes);
}

/** The file, and how far its latest reader has got. */
export function metered(file: SourceFile) {
  let bytes = 0;
  async function* open() {
    bytes = 0;
    for await (const chunk of file.open()) {
      bytes += chunk.length;
      yield chunk;
    }
  }
  return { source: { ...file, open }, bytesRead: () => bytes };
}
