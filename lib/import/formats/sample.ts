import { inMemory, readHead, startsWith } from "./containers/bytes";
import { csvTable } from "./containers/csv";
import { jsonTable } from "./containers/json-table";
import { PARQUET_SIGNATURE, parquetTable } from "./containers/parquet";
import { firstReads, recordsIn, type Table } from "./containers/table";
import { decodeHead, encodingOf } from "./containers/text";
import { workbookTable } from "./containers/workbook";
import { ZIP_SIGNATURE } from "./containers/zip";
import { describeBytes, describeName, HEAD_BYTES } from "./describe";
import type { JsonObject } from "./json/object";
import type { SourceFile } from "./types";

export { hasJsonLinesName } from "./containers/json-table";

/** A file smaller than this is opened once, and then read from memory. */
const SMALL_BYTES = 16_384;

/** The start of a file, read once for every format to look at. */
export interface Sample {
  head: Buffer;
  /** `head` as text, leniently decoded: for telling what a file is, never for its data. */
  text: string;
  /** The file's records, when it is a table of any kind. */
  table: Table | null;
  /** The first of them. */
  records: JsonObject[];
  /** The first reason why one of them could not be read. */
  problem?: string;
}

async function tableOf(file: SourceFile, head: Buffer, text: string): Promise<Table | null> {
  if (describeName(file.path)) return null;
  // An Inspect log is a zip too, and can be large. Its own format opens it.
  if (startsWith(head, ZIP_SIGNATURE)) return /\.eval$/i.test(file.path) ? null : workbookTable(file);
  if (startsWith(head, PARQUET_SIGNATURE)) return parquetTable(file);
  if (describeBytes(head, text)) return null;
  const table = (await jsonTable(file, text)) ?? (await csvTable(file, text));
  if (table && (await encodingOf(file)) === "windows-1252") {
    table.notes.unshift(
      "The file is not UTF-8, and was read as Windows-1252. Unless its text is Western European, save it as UTF-8.",
    );
  }
  return table;
}

export async function readSample(source: SourceFile): Promise<Sample> {
  const start = await readHead(source, SMALL_BYTES);
  const file = start.length < SMALL_BYTES ? inMemory(source, start) : source;
  const head = start.subarray(0, HEAD_BYTES);
  const text = decodeHead(head, await encodingOf(file)).trimStart();
  const table = await tableOf(file, head, text);
  const reads = table ? await firstReads(table.records()) : [];
  return { head, text, table, records: recordsIn(reads), problem: reads.find((read) => "problem" in read)?.problem };
}
