import { printable } from "./problem";
import type { Sample } from "./sample";
import type { SourceFile } from "./types";

export const HEAD_BYTES = 4096;

const LISTED_COLUMNS = 8;
const COLUMN_CHARS = 40;
const CONVERT = "save it as CSV, xlsx or JSON Lines";
const TAR_SIGNATURE_AT = 257;

const SIGNATURES: [start: string, what: string][] = [
  ["\x89PNG", "a PNG image"],
  ["\xff\xd8\xff", "a JPEG image"],
  ["GIF8", "a GIF image"],
  ["%PDF-", "a PDF document"],
  ["\x1f\x8b", "a gzip archive: unpack it first"],
  ["\x28\xb5\x2f\xfd", "a zstd archive: unpack it first"],
  ["PK\x03\x04", "a zip archive that is not an xlsx workbook: unpack it first"],
  ["PK\x05\x06", "an empty zip archive"],
  ["BZh91AY", "a bzip2 archive: unpack it first"],
  ["\xfd7zXZ", "an xz archive: unpack it first"],
  ["7z\xbc\xaf", "a 7-Zip archive: unpack it first"],
  ["Rar!\x1a", "a RAR archive: unpack it first"],
  ["\xd0\xcf\x11\xe0", `an old Office file (.xls) or one with a password: ${CONVERT}`],
  ["ARROW1", `an Arrow file: ${CONVERT}`],
  ["\x93NUMPY", "a NumPy array"],
  ["\x80\x04\x95", `a Python pickle: ${CONVERT}`],
  ["\x80\x05\x95", `a Python pickle: ${CONVERT}`],
  ["\xff\xfe\0\0", "UTF-32 text: save it as UTF-8"],
  ["SQLite format 3", "an SQLite database"],
  ["version https://git-lfs", "a Git LFS pointer, not the data: fetch it with `git lfs pull`"],
];

const EXTENSIONS: [name: RegExp, what: string][] = [
  [/\.(md|markdown)$/i, "a Markdown document"],
  [/(^|\/)(readme|licen[cs]e|copying|notice|changelog)(\.(txt|rst))?$/i, "a README, licence or other notice"],
  [/\.(ods|numbers|xlsb)$/i, `a spreadsheet of another kind: ${CONVERT}`],
  [/\.(docx|pptx|odt|rtf|rst)$/i, "a document"],
  [/\.(ya?ml|toml|cff)$/i, "a settings file"],
  [/\.(py|sh|js|ts|ipynb)$/i, "source code"],
  [/\.(tex|bib)$/i, "LaTeX source"],
  [/\.(html?|xml|svg)$/i, "an HTML, XML or SVG document"],
];

export function columnsOf(sample: Sample): string[] {
  return [...new Set(sample.records.flatMap((record) => Object.keys(record)))];
}

export function listColumns(columns: string[]): string {
  const listed = columns.slice(0, LISTED_COLUMNS).map((column) => printable(column.slice(0, COLUMN_CHARS)));
  return listed.join(", ") + (columns.length > LISTED_COLUMNS ? ", …" : "");
}

/** What a file is, when its first bytes show that it is not text that could hold a table. */
export function describeBytes(head: Buffer, text: string): string | undefined {
  if (text === "" && head.length < HEAD_BYTES) return "an empty file";
  const bytes = head.toString("latin1");
  const known = SIGNATURES.find(([start]) => bytes.startsWith(start));
  if (known) return known[1];
  if (bytes.startsWith("ustar", TAR_SIGNATURE_AT) && bytes.includes("\0")) return "a tar archive: unpack it first";
  // An answer may hold a NUL, but a first line does not.
  return /^[^\r\n]*\0/.test(text) ? "a binary file" : undefined;
}

/** What a file is, when its name shows that it is not a table. */
export function describeName(path: string): string | undefined {
  return EXTENSIONS.find(([name]) => name.test(path))?.[1];
}

/** What a file is, when no format reads it. */
export function describeFile(file: SourceFile, sample: Sample): string {
  const { head, text, table, records, problem } = sample;
  if (records.length > 0) return `a table that no format reads (columns: ${listColumns(columnsOf(sample)) || "none"})`;
  if (table?.kind === "parquet" && !problem) return "a Parquet file with no rows";
  if (problem?.includes("limit of")) return `a file with no record that can be read: ${problem}`;
  if (table?.kind === "csv" || table?.kind === "xlsx") return "a table with a header and no row that fits it";
  const byName = describeName(file.path);
  const byBytes = describeBytes(head, text);
  // Many kinds of document are zips, so there the name says more.
  const known = text.startsWith("PK") ? (byName ?? byBytes) : (byBytes ?? byName);
  if (known) return known;
  if (text.includes("\0")) return "a binary file";
  if (/^[[{]/.test(text)) return "a JSON document that holds no records, or is cut off or not valid JSON";
  return text.startsWith("<") ? "an HTML or XML document" : "text that is not a table";
}
