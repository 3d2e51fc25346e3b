import { groupBy } from "@/lib/core/group";
import { type Field, FIELDS } from "@/lib/import/formats/fields/fields";
import type { Question } from "@/lib/import/formats/question";
import type { FileReport } from "@/lib/import/report";

/** Files that are read the same way, or left out for the same reason. */
export interface FileGroup {
  key: string;
  first: FileReport;
  files: FileReport[];
}

const STATUS_ORDER: FileReport["status"][] = ["failed", "imported", "previewed", "duplicate", "skipped"];

function likeness({ status, format, mapping, reason, invalid, relation, question, transcripts }: FileReport): string {
  if (status === "skipped" || status === "duplicate") return status;
  if (transcripts) return JSON.stringify([status, format, reason]);
  // Words in brackets quote a value from the file's own path or header.
  const columns = Object.entries(mapping).map(([field, from]) => [field, from.startsWith("(") ? null : from]);
  // A question quotes its file's own figures, and the reason for bad rows names a line.
  const cause = question?.choices ?? (status === "failed" && invalid === 0 ? reason : null);
  return JSON.stringify([status, format, columns, cause, relation?.kind]);
}

export function groupFiles(files: FileReport[]): FileGroup[] {
  return [...groupBy(files, likeness)]
    .flatMap(([key, members]) => (members[0] ? [{ key, first: members[0], files: members }] : []))
    .sort((a, b) => STATUS_ORDER.indexOf(a.first.status) - STATUS_ORDER.indexOf(b.first.status));
}

export const total = (files: FileReport[], count: "rows" | "added" | "remapped" | "invalid") =>
  files.reduce((sum, file) => sum + file[count], 0);

export const distinct = <T>(values: T[]) => [...new Set(values)];

/** The fields that an answer to one of these questions would settle. */
export function fieldsAskedIn(questions: Question[]): Field[] {
  const names = questions
    .flatMap(({ choices }) => choices)
    .flatMap(({ options, blanks }) => [
      ...Object.keys({ ...options.map, ...options.set }),
      ...blanks.map(({ field }) => field),
    ]);
  return FIELDS.filter((field) => names.includes(field));
}
