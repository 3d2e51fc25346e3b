import { isUtf8 } from "node:buffer";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";

export interface Line {
  /** Counted from 1. */
  number: number;
  /** Empty when it is too long, and with U+FFFD for bytes that are not UTF-8. */
  text: string;
  /** False for a last line that has no line break. */
  ended: boolean;
  fault?: "too long" | "not UTF-8";
}

/** `raw` has one character for each byte. */
function decode(number: number, raw: string, ended: boolean, maxBytes: number): Line {
  if (raw.length > maxBytes) return { number, text: "", ended, fault: "too long" };
  const isAscii = Buffer.byteLength(raw) === raw.length;
  if (isAscii) return { number, text: raw, ended };
  const bytes = Buffer.from(raw, "latin1");
  // Files that were joined with `cat` have a byte-order mark at the start of each part.
  const text = bytes.toString().replace(/^\ufeff/, "");
  return isUtf8(bytes) ? { number, text, ended } : { number, text, ended, fault: "not UTF-8" };
}

/**
 * The lines of UTF-8 text, which end in LF, CRLF or CR, in one batch for each chunk.
 *
 * readline is given bytes as Latin-1, so that bad ones spoil only their own line and U+2028 ends none. It is written
 * to and not iterated, because its iterator reads 1,024 lines ahead, and a line can be megabytes long.
 */
export async function* splitLines(chunks: AsyncIterable<Buffer>, maxBytes = Infinity): AsyncGenerator<Line[]> {
  const reader = createInterface({ input: new PassThrough(), crlfDelay: Infinity });
  const lines: Line[] = [];
  let number = 0;
  let ended = true;
  reader.on("line", (raw) => {
    if (ended || raw !== "") lines.push(decode(++number, raw, ended, maxBytes));
  });

  let held = 0;
  for await (const chunk of chunks) {
    // readline has no limit of its own, so it is not given the rest of a line that is already too long.
    if (chunk.length === 0 || (held > maxBytes && !chunk.includes("\n") && !chunk.includes("\r"))) continue;
    reader.write(chunk.toString("latin1"));
    held = lines.length > 0 ? 0 : held + chunk.length;
    yield lines.splice(0);
  }
  ended = false;
  reader.write("\n");
  yield lines;
}
