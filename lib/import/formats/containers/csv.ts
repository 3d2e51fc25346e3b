import type { SourceFile } from "../types";
import { type Dialect, readCsvRows } from "./csv-rows";
import { firstReads } from "./first-reads";
import { gridRecords, type GridRow } from "./grid";
import { findHeader, type Header } from "./header";
import type { Table } from "./table";

const SEPARATORS = new Map([
  [",", "commas"],
  ["\t", "tabs"],
  [";", "semicolons"],
  ["|", "vertical bars"],
]);

/** Excel's way to name the separator, on a first line of its own. */
const SEP_LINE = /^"?sep=([^\r\n"])"?[,;\t]*[\r\n]/i;

/** A file that is not named as a table must look like one in nearly every row, under names that are not sentences. */
const UNNAMED_FIT = 0.9;
const MAX_NAME_WORDS = 5;

function looksLikeTable({ fit, named, written }: Header): boolean {
  return named >= 2 && fit >= UNNAMED_FIT && written.every((name) => name.split(/\s+/).length <= MAX_NAME_WORDS);
}

/** A separator that splits the header and the rows alike wins, and then the one that gives more columns. */
function merit({ named, fit, line }: Header): number {
  return named < 2 ? 0 : (0.1 + fit) * (1 + Math.log(named)) * (1 + 1 / line);
}

/** `text` is the start of the file, trimmed. */
export async function csvTable(file: SourceFile, text: string): Promise<Table | null> {
  const declared = SEP_LINE.exec(text)?.[1];
  const isNamed = declared !== undefined || /\.(csv|tsv|tab|psv)$/i.test(file.path);

  async function* rows(dialect: Dialect): AsyncGenerator<GridRow> {
    for await (const row of readCsvRows(file, dialect)) if (!declared || row.line > 1) yield row;
  }

  let best: { dialect: Dialect; header: Header } | null = null;
  for (const separator of declared ? [declared] : SEPARATORS.keys()) {
    if (separator !== "," && !text.includes(separator)) continue;
    const dialect = { separator, padded: false };
    let header = findHeader(await firstReads(rows(dialect)));
    if (header?.padded && separator !== "\t") {
      dialect.padded = true;
      header = findHeader(await firstReads(rows(dialect)));
    }
    if (!header || !(isNamed || (separator !== "|" && looksLikeTable(header)))) continue;
    if (!best || merit(header) > merit(best.header)) best = { dialect, header };
  }
  if (!best) return null;
  const { dialect, header } = best;
  const { separator } = dialect;
  if (header.named < 2 && /\s/.test(header.written[0] ?? "")) return null;
  const parted = separator === "," ? [] : [`Cells are separated by ${SEPARATORS.get(separator) ?? "what sep= names"}.`];
  const notes = [...parted, ...header.notes];
  return { kind: "csv", separator, envelope: {}, notes, records: () => gridRecords(rows(dialect), header) };
}
