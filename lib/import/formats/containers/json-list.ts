import type { RecordLine } from "../json/json-lines";
import { isObject } from "../json/object";
import { MAX_DOCUMENT_BYTES, MAX_JSON_OBJECTS } from "../limits";
import type { SourceFile } from "../types";
import { parseBytes } from "./json-document";
import { findNested, type Nested } from "./nested";
import { type Table, withinLimit } from "./table";
import { utf8Chunks } from "./text";

// A document takes several times its size in memory, and a large one is nearly always one long list of records in a
// small envelope. So that list is only located, and its records are parsed one at a time on each reading.

const code = (char: string) => char.charCodeAt(0);
const [SPACE, QUOTE, BACKSLASH, COMMA] = [code(" "), code('"'), code("\\"), code(",")];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [code("["), code("]"), code("{"), code("}")];

/** The byte at which each element starts, and the byte after it, in turn. */
type Bounds = number[];

/** Finds the longest in bytes of a document's lists that are in no other list, and that hold only objects. */
class Locator {
  longest: Bounds = [];
  /** Refused if it is beyond a limit, or if anything follows it. */
  state: "open" | "ended" | "refused" = "open";
  private offset = 0;
  private depth = 0;
  private objects = 0;
  private inString = false;
  private escaped = false;
  private list: { depth: number; bounds: Bounds; commas: number; plain: boolean } | null = null;

  push(bytes: Buffer): void {
    let { inString, escaped } = this;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      if (escaped) escaped = false;
      else if (inString) {
        escaped = byte === BACKSLASH;
        inString = byte !== QUOTE;
      } else if (byte > SPACE) {
        inString = byte === QUOTE;
        this.meet(byte, this.offset + at);
      }
    }
    this.inString = inString;
    this.escaped = escaped;
    this.offset += bytes.length;
    if (this.offset > MAX_DOCUMENT_BYTES || this.objects > MAX_JSON_OBJECTS) this.state = "refused";
  }

  private meet(byte: number, at: number): void {
    if (this.state !== "open") {
      this.state = "refused";
      return;
    }
    if (this.list?.depth === this.depth) this.meetInList(this.list, byte, at);
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      this.depth++;
      this.objects++;
      if (byte === OPEN_ARRAY) this.list ??= { depth: this.depth, bounds: [], commas: 0, plain: true };
    } else if (byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) {
      if (--this.depth === this.list?.depth) this.list.bounds.push(at + 1);
      if (this.depth <= 0) this.state = "ended";
    }
  }

  private meetInList(list: NonNullable<Locator["list"]>, byte: number, at: number): void {
    const expectsObject = list.bounds.length === 2 * list.commas;
    if (byte === OPEN_OBJECT && expectsObject) list.bounds.push(at);
    else if (byte === COMMA && !expectsObject) list.commas++;
    else if (byte === CLOSE_ARRAY) {
      const span = (bounds: Bounds) => (bounds.at(-1) ?? 0) - (bounds[0] ?? 0);
      if (list.plain && !expectsObject && span(list.bounds) > span(this.longest)) this.longest = list.bounds;
      this.list = null;
    } else list.plain = false;
  }
}

/** The file's bytes between each pair of bounds. It stops early if the file has shrunk. */
async function* cut(file: SourceFile, bounds: Bounds): AsyncGenerator<Buffer> {
  let next = 0;
  let offset = 0;
  const pieces: Buffer[] = [];
  for await (const chunk of utf8Chunks(file)) {
    for (; next < bounds.length; next += 2) {
      const [start = 0, end = 0] = bounds.slice(next, next + 2).map((bound) => bound - offset);
      if (start < chunk.length) pieces.push(chunk.subarray(Math.max(0, start), end));
      if (end > chunk.length) break;
      yield Buffer.concat(pieces.splice(0));
    }
    offset += chunk.length;
  }
}

const CHANGED = "the file changed while it was being read";

async function* recordsWithin(file: SourceFile, bounds: Bounds): AsyncGenerator<RecordLine> {
  let line = 0;
  for await (const bytes of cut(file, bounds)) {
    line++;
    const parsed = parseBytes(bytes);
    if ("problem" in parsed) yield { line, problem: parsed.problem };
    else if (isObject(parsed.value)) yield withinLimit({ line, record: parsed.value, size: bytes.length });
    else yield { line, problem: CHANGED };
  }
  if (line < bounds.length / 2) yield { line: line + 1, problem: CHANGED };
}

/** Stands for each record but the first, so that the list keeps its length. */
const STAND_IN = "\0";

/** Null unless the file is one document, and its records are its longest list. It must then be parsed whole. */
export async function longListTable(file: SourceFile): Promise<Table | null> {
  const locator = new Locator();
  let size = 0;
  for await (const chunk of utf8Chunks(file)) {
    locator.push(chunk);
    size += chunk.length;
    if (locator.state === "refused") return null;
  }
  const bounds = locator.longest;
  if (locator.state !== "ended" || bounds.length <= 2) return null;

  const around: Buffer[] = [];
  for await (const bytes of cut(file, [0, bounds[1] ?? 0, bounds.at(-1) ?? 0, size])) around.push(bytes);
  const standIns = Buffer.from(`,${JSON.stringify(STAND_IN)}`.repeat(bounds.length / 2 - 1));
  const parsed = parseBytes(Buffer.concat(around.toSpliced(1, 0, standIns)));
  const nested = "value" in parsed && isObject(parsed.value) ? findNested(parsed.value) : null;
  if (!nested || !isTheList(nested, bounds.length / 2)) return null;
  const { envelope, recordsAt, notes } = nested;
  return { kind: "json", envelope, recordsAt, notes, records: () => recordsWithin(file, bounds) };
}

/** Lists that are joined are longer, and the rows of a data frame may be made of this list's. */
function isTheList({ items, recordsAt }: Nested, length: number): boolean {
  return items.length === length && items.at(-1) === STAND_IN && !recordsAt.includes("*");
}
