import type { RecordLine } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { MAX_RECORD_BYTES, MAX_RECORD_MB } from "../limits";
import type { Note } from "../question";

/** A file's records, whatever they were saved in. */
export interface Table {
  /** In `csv` (any separator) and `xlsx` every value is a string, under its header as written, trimmed. */
  kind: "jsonl" | "json" | "csv" | "xlsx" | "parquet";
  /** In a JSON document whose records are nested, all the rest of the document. */
  envelope: JsonObject;
  /** In such a document, the dotted path to the records. */
  recordsAt?: string;
  /** In `csv`, what parts the cells. Values stay as written, so a `;` hints at decimal commas. */
  separator?: string;
  /** What was inferred about the way it was saved, in sentences. */
  notes: Note[];
  /** Can be called any number of times. */
  records(): AsyncIterable<RecordLine>;
}

const SAMPLE_ROWS = 100;
const SAMPLE_CHARS = 4_000_000;

/** The first rows of any kind. A row that has a `size` counts towards `chars`. */
export async function firstReads<Read extends { line: number; size?: number }>(
  source: AsyncIterable<Read>,
  rows = SAMPLE_ROWS,
  chars = SAMPLE_CHARS,
): Promise<Read[]> {
  const reads: Read[] = [];
  let size = 0;
  for await (const read of source) {
    size += read.size ?? 0;
    if (reads.push(read) >= rows || size >= chars) break;
  }
  return reads;
}

export function withinLimit(read: RecordLine): RecordLine {
  if ("problem" in read || read.size <= MAX_RECORD_BYTES) return read;
  return { line: read.line, problem: `the record is longer than the limit of ${MAX_RECORD_MB} MB for one record` };
}

export function recordsIn(reads: RecordLine[]): JsonObject[] {
  return reads.flatMap((read) => ("record" in read ? [read.record] : []));
}
