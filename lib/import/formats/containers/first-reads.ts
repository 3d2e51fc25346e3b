import type { RecordLine } from "../json/json-lines";
import type { JsonObject } from "../json/object";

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

export function recordsIn(reads: RecordLine[]): JsonObject[] {
  return reads.flatMap((read) => ("record" in read ? [read.record] : []));
}
