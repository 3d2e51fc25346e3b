import { type Field, FIELDS } from "@/lib/import/formats/fields/fields";
import type { Mapping } from "@/lib/import/mapping";
import type { ImportOptions } from "@/lib/import/report";

/** `path` is a column that is typed, not picked. A `path` or `fixed` with no text yet changes nothing. */
export interface FieldChoice {
  kind: "column" | "path" | "fixed" | "unread";
  text: string;
}

/** What the user has said about how to read the files. Whatever is left out is detected. */
export interface Choices {
  fields: Partial<Record<Field, FieldChoice>>;
  format: string;
  passMark: string;
  emptyAsError: boolean;
  skipInvalid: boolean;
}

export const NO_CHOICES: Choices = { fields: {}, format: "", passMark: "", emptyAsError: false, skipInvalid: false };

export function mappingOf({ fields, format, passMark, emptyAsError }: Choices): Mapping {
  const mapping: Mapping = { map: {}, set: {}, emptyAsError };
  for (const field of FIELDS) {
    const choice = fields[field];
    if (choice?.kind === "unread") mapping.set[field] = "";
    else if (choice?.text) mapping[choice.kind === "fixed" ? "set" : "map"][field] = choice.text;
  }
  if (format !== "") mapping.format = format;
  if (passMark !== "") mapping.passMark = Number(passMark);
  return mapping;
}

export function choicesOf({ map, set, format = "", passMark, emptyAsError }: Mapping): Omit<Choices, "skipInvalid"> {
  const fields: Choices["fields"] = {};
  for (const field of FIELDS) {
    const column = map[field];
    const value = set[field];
    if (column !== undefined) fields[field] = { kind: "column", text: column };
    else if (value !== undefined) fields[field] = { kind: value === "" ? "unread" : "fixed", text: value };
  }
  return { fields, format, passMark: passMark?.toString() ?? "", emptyAsError };
}

export function optionsOf(choices: Choices, dryRun: boolean): ImportOptions {
  return { ...mappingOf(choices), skipInvalid: choices.skipInvalid, dryRun };
}

const shellWord = (text: string) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

export function commandLine(paths: string[], study: string, options: ImportOptions): string {
  const assignments = (flag: string, values: Record<string, string>) =>
    Object.entries(values).flatMap(([field, value]) => [flag, `${field}=${value}`]);
  const words = [
    ...paths.map((path) => (path.startsWith("-") ? `./${path}` : path)),
    "--study",
    study,
    ...(options.format === undefined ? [] : ["--format", options.format]),
    ...assignments("--map", options.map),
    ...assignments("--set", options.set),
    ...(options.passMark === undefined ? [] : ["--pass-mark", String(options.passMark)]),
    ...(options.emptyAsError ? ["--empty-as-error"] : []),
    ...(options.skipInvalid ? ["--skip-invalid"] : []),
  ];
  return `rotmap import ${words.map(shellWord).join(" ")}`;
}

/** A new study's name, made from that of a file or folder. Joining an existing study is left to the user. */
export function slugFrom(name: string, taken: string[]): string {
  const stem = name.replace(/(\.(csv|tsv|xlsx|jsonl?|ndjson|eval|txt|gz|zip|zst))+$/i, "").toLowerCase();
  const words = stem
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g) ?? ["results"];
  const base = words.join("-").slice(0, 56);
  let slug = base;
  for (let count = 2; taken.includes(slug); count++) slug = `${base}-${count}`;
  return slug;
}
