import { groupBy } from "@/lib/core/group";
import { type Field, FIELDS } from "@/lib/import/formats/fields/fields";
import type { FileReport } from "@/lib/import/report";

/** Files that are read the same way, or left out for the same reason. */
export interface FileGroup {
  key: string;
  first: FileReport;
  files: FileReport[];
}

const STATUS_ORDER: FileReport["status"][] = ["failed", "imported", "previewed", "duplicate", "skipped"];

function likeness({ status, format, mapping, reason, invalid }: FileReport): string {
  if (status === "skipped" || status === "duplicate") return status;
  // Words in brackets quote a value from the file's own path or header.
  const columns = Object.entries(mapping).map(([field, from]) => [field, from.startsWith("(") ? null : from]);
  // The reason for bad rows names a line, which no two files share.
  return JSON.stringify([status, format, columns, status === "failed" && invalid === 0 ? reason : null]);
}

export function groupFiles(files: FileReport[]): FileGroup[] {
  return [...groupBy(files, likeness)]
    .flatMap(([key, members]) => (members[0] ? [{ key, first: members[0], files: members }] : []))
    .sort((a, b) => STATUS_ORDER.indexOf(a.first.status) - STATUS_ORDER.indexOf(b.first.status));
}

export const total = (files: FileReport[], count: "rows" | "invalid") =>
  files.reduce((sum, file) => sum + file[count], 0);

export const distinct = <T>(values: T[]) => [...new Set(values)];

/** The fields that a message asks about, by naming `--map field=` or `--set field=`. */
export function fieldsAskedIn(message: string): Field[] {
  const names = [...message.matchAll(/--(?:map|set) (\w+)=/g)].map((match) => match[1]);
  return FIELDS.filter((field) => names.includes(field));
}
