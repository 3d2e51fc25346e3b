import type { History } from "@/lib/core/flag";
import type { Trial } from "@/lib/core/trial";
import type { Carried, OpenedFile, SourceFile } from "./formats/types";
import { type RowKey, rowKeys } from "./row-keys";

/** A good row of a file, under the id that it has by itself. */
export interface FileRow extends RowKey, Carried {
  line: number;
  trial: Trial;
  /** It names its trial's id, as a row of an export does. */
  keepsId: boolean;
  history?: History;
}

export interface RowBatch {
  rows: FileRow[];
  problems: { line: number; message: string }[];
}

/** Each batch is one statement, and on the embedded database every query of a page waits for one. */
export const BATCH_ROWS = { server: 500, embedded: 150 };
const BATCH_BYTES = 4 * 2 ** 20;

/** A file's rows from its start, in batches that are bounded by rows and by the size of their records. */
export async function* readBatches(opened: OpenedFile, mostRows: number): AsyncGenerator<RowBatch> {
  const keyOf = rowKeys();
  let batch: RowBatch = { rows: [], problems: [] };
  let bytes = 0;
  for await (const row of opened.rows()) {
    if ("problem" in row) batch.problems.push({ line: row.line, message: row.problem });
    else {
      const key = keyOf(row.trial.record);
      batch.rows.push({ ...row, ...key, keepsId: row.history !== undefined });
      bytes += (row.texts ?? []).reduce((sum, text) => sum + text.length, key.size);
    }
    if (batch.rows.length + batch.problems.length < mostRows && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = { rows: [], problems: [] };
    bytes = 0;
  }
  if (batch.rows.length + batch.problems.length > 0) yield batch;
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
