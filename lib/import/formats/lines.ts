import { isUtf8 } from "node:buffer";
import { utf8Chunks } from "./containers/encoding";
import { MAX_RECORD_BYTES, MAX_RECORD_MB } from "./limits";
import type { SourceFile } from "./types";

export { readHead } from "./containers/bytes";

/** `ended` is false for a last line that has no line break. */
export type Line = { line: number; text: string; ended: boolean } | { line: number; problem: string; lossy?: string };

const LF = 0x0a;
const CR = 0x0d;
const tooLong = (bytes: number) =>
  `the line is longer than the limit of ${Math.max(MAX_RECORD_MB, bytes / 2 ** 20)} MB for one record`;

function decode(line: number, bytes: Buffer, ended: boolean): Line {
  // Files that were joined with `cat` have a byte-order mark at the start of each part.
  const text = bytes.toString().replace(/^\ufeff/, "");
  if (isUtf8(bytes)) return { line, text, ended };
  const advice = ended ? "save the file as UTF-8" : "the file is cut off, or in another encoding";
  return { line, problem: `the line is not valid UTF-8: ${advice}`, lossy: text };
}

function indexOrEnd(bytes: Buffer, byte: number, from: number): number {
  const at = bytes.indexOf(byte, from);
  return at < 0 ? bytes.length : at;
}

/** Splits at LF, CRLF or CR before it decodes, so that bad bytes spoil only their own line. Holds one line at a time. */
export async function* readLines(file: SourceFile, maxBytes = MAX_RECORD_BYTES): AsyncGenerator<Line> {
  let line = 1;
  let pieces: Buffer[] = [];
  let size = 0;
  let afterCr = false;

  for await (const bytes of utf8Chunks(file)) {
    let [lf, cr] = [-1, -1];
    for (let start = 0; start < bytes.length;) {
      if (afterCr && bytes[start] === LF) start++;
      if (lf < start) lf = indexOrEnd(bytes, LF, start);
      if (cr < start) cr = indexOrEnd(bytes, CR, start);
      const end = Math.min(lf, cr);
      afterCr = bytes[end] === CR;
      if (size <= maxBytes) {
        pieces.push(bytes.subarray(start, end));
        size += end - start;
        if (size > maxBytes) {
          pieces = [];
          yield { line, problem: tooLong(maxBytes) };
        }
      }
      if (end === bytes.length) break;
      if (size <= maxBytes) yield decode(line, Buffer.concat(pieces), true);
      [line, pieces, size, start] = [line + 1, [], 0, end + 1];
    }
  }
  if (size > 0 && size <= maxBytes) yield decode(line, Buffer.concat(pieces), false);
}
