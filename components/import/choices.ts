import { FIELDS } from "@/lib/import/formats/fields/fields";
import type { Mapping } from "@/lib/import/mapping";
import type { ImportOptions } from "@/lib/import/report";

/** `path` is a column that is typed, not picked. A `path` or `fixed` with no text yet changes nothing. */
export interface FieldChoice {
  kind: "column" | "path" | "fixed" | "unread";
  text: string;
}

/** What the user has said about how to read the files. Whatever is left out is detected. */
export interface Choices {
  /** By field; a saved mapping can also fix one of a study's own factors. */
  fields: Partial<Record<string, FieldChoice>>;
  /** The columns to make factors of. */
  factors: string[];
  format: string;
  passMark: string;
  emptyAsError: boolean;
  skipInvalid: boolean;
  run: string;
  commit: string;
  note: string;
  replace: boolean;
  keepText: boolean;
}

export const NO_CHOICES: Choices = {
  fields: {},
  factors: [],
  format: "",
  passMark: "",
  emptyAsError: false,
  skipInvalid: false,
  run: "",
  commit: "",
  note: "",
  replace: false,
  keepText: false,
};

export const RUN_TEXTS = ["run", "commit", "note"] as const;

/** The fields in their order, and then any other names that this has. */
const withFields = (named: object) => new Set([...FIELDS, ...Object.keys(named)]);

export function mappingOf({ fields, factors, format, passMark, emptyAsError }: Choices): Mapping {
  const mapping: Mapping = { map: {}, set: {}, emptyAsError };
  for (const field of withFields(fields)) {
    const choice = fields[field];
    if (choice?.kind === "unread") mapping.set[field] = "";
    else if (choice?.text) mapping[choice.kind === "fixed" ? "set" : "map"][field] = choice.text;
  }
  if (factors.length > 0) mapping.factors = factors;
  if (format !== "") mapping.format = format;
  if (passMark !== "") mapping.passMark = Number(passMark);
  return mapping;
}

export function choicesOf({
  map,
  set,
  factors = [],
  format = "",
  passMark,
  emptyAsError,
}: Mapping): Pick<Choices, "fields" | "factors" | "format" | "passMark" | "emptyAsError"> {
  const fields: Choices["fields"] = {};
  for (const field of withFields(set)) {
    const column = map[field];
    const value = set[field];
    if (column !== undefined) fields[field] = { kind: "column", text: column };
    else if (value !== undefined) fields[field] = { kind: value === "" ? "unread" : "fixed", text: value };
  }
  return { fields, factors, format, passMark: passMark?.toString() ?? "", emptyAsError };
}

export function optionsOf(choices: Choices, dryRun: boolean): ImportOptions {
  const options: ImportOptions = { ...mappingOf(choices), skipInvalid: choices.skipInvalid, dryRun };
  // A preview does not depend on the commit or the note, and typing them should not send the files again.
  for (const name of dryRun ? (["run"] as const) : RUN_TEXTS) {
    const text = choices[name].trim();
    if (text !== "") options[name] = text;
  }
  if (choices.replace) options.replace = true;
  if (choices.keepText) options.keepText = true;
  return options;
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
    ...(options.factors ?? []).flatMap((column) => ["--factor", column]),
    ...(options.passMark === undefined ? [] : ["--pass-mark", String(options.passMark)]),
    ...(options.emptyAsError ? ["--empty-as-error"] : []),
    ...RUN_TEXTS.flatMap((name) => (options[name] === undefined ? [] : [`--${name}`, options[name]])),
    ...(options.replace ? ["--replace"] : []),
    ...(options.keepText ? ["--keep-text"] : []),
    ...(options.skipInvalid ? ["--skip-invalid"] : []),
  ];
  return `rotmap import ${words.map(shellWord).join(" ")}`;
}

/** A new study's name, made from that of a file or folder. Joining an existing study is left to the user. */
export function slugFrom(name: string, taken: string[]): string {
  const stem = name.replace(/(\.(csv|tsv|xlsx|jsonl?|ndjson|eval|parquet|txt|gz|zip|zst|db))+$/i, "").toLowerCase();
  const words = stem
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g) ?? ["results"];
  const base = words.join("-").slice(0, 56);
  let slug = base;
  for (let count = 2; taken.includes(slug); count++) slug = `${base}-${count}`;
  return slug;
}
