import { isUtf8 } from "node:buffer";
import { messageOf, UserError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/trial";
import type { RecordLine } from "../json/json-lines";
import { isObject } from "../json/object";
import { parseJson } from "../json/parse";
import { MAX_DOCUMENT_BYTES, MAX_DOCUMENT_MB, MAX_RECORD_BYTES, MAX_RECORD_MB } from "../limits";
import { printable, quoted, RowProblem } from "../problem";
import type { SourceFile } from "../types";
import { utf8Chunks } from "./text";

const DOCUMENT_TOO_LARGE = `larger than the limit of ${MAX_DOCUMENT_MB} MB for one JSON document: save its records as JSON Lines`;

/** The whole file as one value, with Python's `NaN` as null. Throws a `UserError` if it is anything else. */
export async function readJsonDocument(file: SourceFile): Promise<Json> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of utf8Chunks(file)) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw new UserError("too_large", `It is ${DOCUMENT_TOO_LARGE}.`);
    pieces.push(chunk);
  }
  const parsed = parseBytes(Buffer.concat(pieces));
  if ("problem" in parsed) throw new UserError("unreadable", `It cannot be read: ${parsed.problem}.`);
  return parsed.value;
}

export function parseBytes(bytes: Buffer): { value: Json } | { problem: string } {
  if (!isUtf8(bytes)) return { problem: "the text is not valid UTF-8: save the file as UTF-8" };
  try {
    return { value: parseJson(bytes.toString()) };
  } catch (error) {
    if (error instanceof RowProblem) return { problem: error.message };
    if (!(error instanceof SyntaxError)) throw error;
    return { problem: `the text is cut off, or is not valid JSON (${printable(messageOf(error))})` };
  }
}

const LF = 0x0a;
const CR = 0x0d;
const SPACE = 0x20;
const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_ARRAY = 0x5b;
const CLOSE_ARRAY = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
const MATTERS = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number([LF, CR, QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT].includes(byte)),
);

/**
 * Cuts a stream of bytes into the elements of top-level arrays and the values that stand outside any. Streaming parsers
 * (stream-json, @streamparser/json) cannot do it: they stop for good at the bare `NaN` that Python writes, and name no line.
 */
class Splitter {
  private line = 1;
  private previous = 0;
  private inArray = false;
  private inString = false;
  private escaped = false;
  private depth = 0;
  private value: { line: number; pieces: Buffer[]; size: number } | null = null;
  /** Past a limit nothing more is read: finding the end of the value could take as long as the file. */
  stopped = false;

  *push(bytes: Buffer): Generator<RecordLine> {
    let start = 0;
    for (let at = this.skipPlain(bytes, 0); at < bytes.length; at = this.skipPlain(bytes, at + 1)) {
      const byte = bytes[at] ?? 0;
      if (byte === CR || (byte === LF && this.previous !== CR)) this.line++;
      this.previous = byte;
      if (!this.value) {
        if (this.isBetweenValues(byte)) continue;
        this.value = { line: this.line, pieces: [], size: 0 };
        start = at;
      }
      if (this.endsValue(byte)) yield* this.finish(bytes.subarray(start, byte === COMMA ? at : at + 1));
    }
    if (!this.value) return;
    this.value.pieces.push(bytes.subarray(start));
    this.value.size += bytes.length - start;
    this.stopped = this.value.size > (this.inArray ? MAX_RECORD_BYTES : MAX_DOCUMENT_BYTES);
    if (!this.stopped) return;
    const what = this.inArray ? `longer than the limit of ${MAX_RECORD_MB} MB for one record` : DOCUMENT_TOO_LARGE;
    yield { line: this.value.line, problem: `this and what follows was not read, as the value is ${what}` };
  }

  *end(): Generator<RecordLine> {
    if (this.value) yield* this.finish(Buffer.alloc(0));
    else if (this.inArray) yield { line: this.line, problem: "the file is cut off: its array is never closed" };
  }

  /** The next byte from `start` that can matter. Inside an object or an array, few do. */
  private skipPlain(bytes: Buffer, start: number): number {
    if (this.depth <= 0 || this.escaped) return start;
    let at = start;
    while (at < bytes.length && MATTERS[bytes[at] ?? 0] === 0) at++;
    if (at > start) this.previous = 0;
    return at;
  }

  private isBetweenValues(byte: number): boolean {
    if (byte !== (this.inArray ? CLOSE_ARRAY : OPEN_ARRAY)) return byte <= SPACE || byte === COMMA;
    this.inArray = !this.inArray;
    return true;
  }

  private endsValue(byte: number): boolean {
    if (this.escaped) this.escaped = false;
    else if (this.inString) {
      this.escaped = byte === BACKSLASH;
      this.inString = byte !== QUOTE;
    } else if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) this.depth++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) return --this.depth <= 0;
    else return this.depth === 0 && (byte === COMMA || byte === LF || byte === CR);
    return false;
  }

  private *finish(last: Buffer): Generator<RecordLine> {
    if (!this.value) return;
    const { line, pieces } = this.value;
    // A bare value, such as a number, is ended by the bracket of the array around it.
    const closesArray = this.depth < 0 && this.inArray && last.at(-1) === CLOSE_ARRAY;
    const bytes = Buffer.concat([...pieces.splice(0), closesArray ? last.subarray(0, -1) : last]);
    if (closesArray) this.inArray = false;
    this.value = null;
    this.depth = 0;
    const parsed = parseBytes(bytes);
    if ("problem" in parsed) {
      const span = this.line > line + 1 ? `, up to line ${this.line}` : "";
      yield { line, problem: parsed.problem + span };
    } else if (isObject(parsed.value)) yield { line, record: parsed.value, size: bytes.length };
    else yield { line, problem: `the value is ${quoted(parsed.value)}, not a JSON object` };
  }
}

/** The objects of an array, or objects one after another, however they are indented. Holds one at a time. */
export async function* readJsonValues(file: SourceFile): AsyncGenerator<RecordLine> {
  const splitter = new Splitter();
  for await (const bytes of utf8Chunks(file)) {
    yield* splitter.push(bytes);
    if (splitter.stopped) return;
  }
  yield* splitter.end();
}
