import { stringify } from "csv-stringify/sync";
import { VERDICTS } from "@/lib/core/trial";
import { type ExportRow, exportRowSchema } from "./row";

/** What starts a formula (OWASP, "CSV Injection"), with the full-width forms, after any apostrophes. */
const FORMULA = /^'*[=+\-@\t\r\n＝＋－＠]/;

/** Text that already looks escaped gets an apostrophe too, so dropping the first one always gives the text back. */
export function escapeFormula(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}

const COLUMNS = exportRowSchema.keyof().options;

function cell(value: ExportRow[keyof ExportRow]): string | number | null {
  if (value === null || typeof value === "number") return value;
  return typeof value === "string" ? escapeFormula(value) : JSON.stringify(value);
}

export const CSV_HEADER = stringify(
  [COLUMNS.flatMap((column): readonly string[] => (column === "outcomes" ? VERDICTS : [column]))],
  { record_delimiter: "windows" },
);

export function csvLines(rows: ExportRow[]): string {
  const cells = rows.map((row) =>
    COLUMNS.flatMap((column) =>
      column === "outcomes" ? VERDICTS.map((verdict) => row.outcomes[verdict]) : [cell(row[column])],
    ),
  );
  // Quoting all text tells an empty answer from a missing one, and keeps it whole where a spreadsheet splits at ";".
  return stringify(cells, { record_delimiter: "windows", quoted_string: true });
}
