import type { Field } from "../fields/fields";
import { namesOf } from "../table/column";
import { CALL_STATUS, NAMES, NOT_A_GRADE } from "../table/names";

/** The fields that change a cell's numbers when their column goes unread. */
const FIELDS_THAT_COUNT = [
  "model",
  "probe",
  "length",
  "position",
  "mode",
  "variant",
  "answer",
  "gold",
  "outcome",
  "score",
  "error",
] as const;

/** For each field that the file lacks, an unread column that seems to hold it. */
export function findLookalikes(has: (field: Field) => boolean, unread: string[]): Map<Field, string> {
  const found = new Map<Field, string>();
  for (const field of FIELDS_THAT_COUNT) {
    const isGrade = field === "outcome" || field === "score";
    const names = field === "error" ? [...NAMES.error, CALL_STATUS] : NAMES[field];
    const fits = (name: string) => names.some((own) => own.test(name)) && !(isGrade && NOT_A_GRADE.test(name));
    // With no gold beside it, `answer` may be the gold of a reply in another column.
    const settled = has(field) && (field !== "answer" || has("gold"));
    const column = settled ? undefined : unread.find((candidate) => namesOf(candidate).some(fits));
    if (column !== undefined) found.set(field, column);
  }
  return found;
}

export function mapFlags(lookalikes: Map<Field, string>): string {
  return [...lookalikes].map(([field, column]) => `--map ${field}=${column}`).join(" ");
}
