import { UserError } from "@/lib/core/errors";
import type { Line } from "@/lib/core/lines";
import { type Head, type LogFile, Reading } from "./log";
import { type Fields, isFields } from "./values";

const HEAD_BYTES = 65_536;
const LINE_FEED = 0x0a;
const HEAD_LINES = 10;
/** A line can hold a few pasted images. */
const MAX_LINE_BYTES = 64 * 2 ** 20;
const MAX_DOCUMENT_MB = 256;

/** The file as UTF-8. PowerShell saves what a command prints as UTF-16. */
async function* utf8Of(file: LogFile): AsyncGenerator<Buffer> {
  let utf16: TextDecoder | null | undefined;
  for await (const chunk of file.open()) {
    if (utf16 === undefined) utf16 = chunk[0] === 0xff && chunk[1] === 0xfe ? new TextDecoder("utf-16le") : null;
    yield Buffer.from(utf16 ? utf16.decode(chunk, { stream: true }) : chunk);
  }
}

/** Null if it is no JSON object. The parser's own message is dropped, since it quotes the text. */
export function parseFields(json: string): Fields | null {
  try {
    const value: unknown = JSON.parse(json);
    return isFields(value) ? value : null;
  } catch {
    return null;
  }
}

/** Some versions of `opencode export` print this line first. */
const withoutPreamble = (json: string) => json.replace(/^\s*(Exporting session: \w+\s*)?/, "");

function outerKeys(json: string): string[] {
  const keys: string[] = [];
  let depth = 0;
  for (const [token, name, colon] of json.matchAll(/"([^"\\]*(?:\\.[^"\\]*)*)(?:"\s*(:)?|\\?$)|[{}[\]]/gs)) {
    if (name === undefined) depth += token === "{" || token === "[" ? 1 : -1;
    else if (colon && depth === 1) keys.push(name);
    if (depth === 0) break;
  }
  return keys;
}

export async function headOf(file: LogFile): Promise<Head> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of utf8Of(file)) {
    bytes = Buffer.concat([bytes, chunk.subarray(0, HEAD_BYTES - bytes.length)]);
    if (bytes.length === HEAD_BYTES) break;
  }
  const text = withoutPreamble(bytes.toString());
  const lines = text.split("\n", HEAD_LINES).filter((line) => line.startsWith("{"));
  return {
    text,
    keys: text.startsWith("{") ? outerKeys(text) : [],
    records: lines.map(parseFields).filter((record) => record !== null),
  };
}

/**
 * The file's lines, in one batch for each chunk. Logs run to gigabytes, and `splitLines`, which is strict about
 * encodings and line ends, takes longer than parsing them does.
 */
export async function* linesOf(file: LogFile): AsyncGenerator<Line[]> {
  let pieces: Buffer[] = [];
  let size = 0;
  let number = 0;
  function line(last: Buffer, ended: boolean): Line {
    const tooLong = size + last.length > MAX_LINE_BYTES;
    const text = tooLong ? "" : (pieces.length > 0 ? Buffer.concat([...pieces, last]) : last).toString();
    pieces = [];
    size = 0;
    return {
      number: ++number,
      text: text.startsWith("\ufeff") ? text.slice(1) : text,
      ended,
      fault: tooLong ? "too long" : undefined,
    };
  }

  for await (const chunk of utf8Of(file)) {
    const lines: Line[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1)
      lines.push(line(chunk.subarray(start, end), true));
    size += chunk.length - start;
    if (size <= MAX_LINE_BYTES) pieces.push(chunk.subarray(start));
    yield lines;
  }
  if (size > 0) yield [line(Buffer.alloc(0), false)];
}

/** The file's JSON lines, in batches. A last line that is cut off is still being written, and is no damage. */
export async function* recordsOf(file: LogFile, reading: Reading): AsyncGenerator<Fields[]> {
  for await (const lines of linesOf(file)) {
    const records: Fields[] = [];
    for (const { text, ended, fault } of lines) {
      const record = parseFields(text);
      if (record) records.push(record);
      else if (ended && (fault || text.trim() !== "")) reading.damaged();
    }
    yield records;
  }
}

export async function textOf(file: LogFile): Promise<string> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of utf8Of(file)) {
    size += chunk.length;
    if (Math.max(size, file.size) > MAX_DOCUMENT_MB * 2 ** 20)
      throw new UserError("too_large", `It is larger than the limit of ${MAX_DOCUMENT_MB} MB for one JSON document.`);
    pieces.push(chunk);
  }
  return withoutPreamble(Buffer.concat(pieces).toString());
}
