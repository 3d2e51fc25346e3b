import { readJsonLines, type RecordLine } from "../json/json-lines";
import { isObject, type JsonObject } from "../json/object";
import { quoted } from "../problem";
import type { SourceFile } from "../types";
import { readJsonValues } from "./json-document";
import { longListTable } from "./json-list";
import { findNested, type Nested } from "./nested";
import { firstReads, recordsIn, type Table, withinLimit } from "./table";

/** A larger document is parsed again for each reading, so that a folder of them is not held all at once. */
const KEPT_BYTES = 2 ** 20;

/** An array, or an object whose first member is on the next line. */
const DOCUMENT = /^(\[\s*([{\]]|$)|\{[ \t]*[\r\n])/;

export function hasJsonLinesName(file: SourceFile): boolean {
  return /\.(jsonl|ndjson)$/i.test(file.path);
}

/** `text` is the start of the file, trimmed. */
export async function jsonTable(file: SourceFile, text: string): Promise<Table | null> {
  if (DOCUMENT.test(text)) return documentTable(file, text);
  const lines: Table = { kind: "jsonl", envelope: {}, notes: [], records: () => readJsonLines(file) };
  const reads = await firstReads(lines.records());
  const records = recordsIn(reads).length;
  // A lone line of JSON in a README does not make it JSON Lines.
  const mostly = records > 0 && records * 2 >= reads.length;
  if (!text.startsWith("{")) return mostly || (records > 0 && hasJsonLinesName(file)) ? lines : null;
  if (mostly && (hasJsonLinesName(file) || (await hasSecond(lines, reads)))) return lines;
  // A whole first line settles it, however many later ones are bad.
  if (hasJsonLinesName(file) && recordsIn(reads.slice(0, 1)).length > 0) return lines;
  const document = await documentTable(file, text);
  if (!hasJsonLinesName(file)) return document;
  return recordsIn(await firstReads(document.records())).length > records ? document : lines;
}

async function hasSecond(table: Table, reads: RecordLine[]): Promise<boolean> {
  return reads.length > 1 || (await firstTwo(table.records())).length > 1;
}

function firstTwo(reads: AsyncIterable<RecordLine>): Promise<RecordLine[]> {
  return firstReads(reads, 2, Infinity);
}

/** The file's object, when that is all that it holds. */
async function onlyObject(file: SourceFile): Promise<{ record: JsonObject; size: number } | null> {
  const [first, second] = await firstTwo(readJsonValues(file));
  return first && !second && "record" in first ? first : null;
}

/** A value may be as large as a document while it is searched for records, but not where it is one itself. */
async function* ownRecords(file: SourceFile): AsyncGenerator<RecordLine> {
  for await (const read of readJsonValues(file)) yield withinLimit(read);
}

async function documentTable(file: SourceFile, text: string): Promise<Table> {
  const values: Table = { kind: "json", envelope: {}, notes: [], records: () => ownRecords(file) };
  if (!text.startsWith("{")) return values;
  const long = file.size > KEPT_BYTES ? await longListTable(file) : null;
  if (long) return long;
  const only = await onlyObject(file);
  const nested = only && findNested(only.record);
  if (!nested) return values;
  const { envelope, recordsAt, notes } = nested;
  return {
    kind: "json",
    envelope,
    recordsAt,
    notes,
    records: nestedRecords(file, only.size > KEPT_BYTES ? null : nested),
  };
}

function nestedRecords(file: SourceFile, kept: Nested | null): Table["records"] {
  return async function* () {
    const nested = kept ?? findNested((await onlyObject(file))?.record ?? {});
    for (const [at, item] of (nested?.items ?? []).entries()) {
      if (isObject(item)) yield withinLimit({ line: at + 1, record: item, size: JSON.stringify(item).length });
      else yield { line: at + 1, problem: `the value is ${quoted(item)}, not a JSON object` };
    }
  };
}
