import type { Json } from "@/lib/core/trial";
import { leavesOf } from "../columns";
import { type Field, FIELDS, type Fields } from "../fields/fields";
import { isOverridden, mappingOf, readOverrides, withPathFactors } from "../fields/options";
import type { RecordLine } from "../json/json-lines";
import { type JsonObject, valueAt } from "../json/object";
import { quoted } from "../problem";
import { readRecords, type RecordFormat } from "../reading";
import type { Opened, ReadOptions, SourceFile } from "../types";

/** Where one field comes from. Its note is printed only when no flag replaces it. */
export interface Source {
  from: string;
  read(record: JsonObject): Json | undefined;
  /** The same for every row and found outside the records, so it goes into ids. */
  constant?: string;
  note?: string;
}

export type Sources = Partial<Record<Field, Source>>;

/** How one tool's file is read, before `--map` and `--set`. */
export interface Plan extends Pick<RecordFormat, "name" | "slot"> {
  records: () => AsyncIterable<RecordLine>;
  first: JsonObject | undefined;
  sources: Sources;
  notes?: string[];
  /** What a flag must settle first. */
  question?: string;
}

const ASK_MODEL =
  "Neither the file nor its path names the model. Import it apart from other models' files, with --set model=NAME.";

export function column(path: string, note?: string): Source {
  return { from: path, read: (record) => valueAt(record, path), note };
}

export function derived(words: string, read: Source["read"], note?: string): Source {
  return { from: `(${words})`, read, note };
}

export function fixed(value: string | number, note?: string): Source {
  return derived(String(value), () => value, note);
}

export function outside(field: Field, value: string | undefined, where: string): Source | undefined {
  if (!value) return undefined;
  return { ...derived(where, () => value, `The ${field} ${quoted(value)} is from ${where}.`), constant: value };
}

export function overrides(options: ReadOptions, field: Field): boolean {
  return field in options.map || field in options.set;
}

/** A flag for one of these makes the format's own reading of the others beside the point. */
const REPLACES: [given: Field, dropped: Field[]][] = [
  ["outcome", ["score", "score_min", "score_max"]],
  ["score", ["outcome"]],
  ["length", ["length_unit"]],
  ["position", ["position_unit"]],
];

export function openPlan(plan: Plan, file: SourceFile, options: ReadOptions): Opened {
  const checked = readOverrides(options);
  // Naming the column that is read anyway must not lose its scale or its conversion.
  const flags = { ...checked, map: checked.map.filter(([field, name]) => plan.sources[field]?.from !== name) };
  const dropped = REPLACES.flatMap(([given, fields]) => (isOverridden(flags, given) ? fields : []));
  const all = FIELDS.flatMap((field) => {
    const source = plan.sources[field];
    return source ? [{ field, source }] : [];
  });
  const used = all.filter(({ field }) => !isOverridden(flags, field) && !dropped.includes(field));
  const mapping = Object.fromEntries(used.map(({ field, source }) => [field, source.from]));
  const question = plan.sources.model || isOverridden(flags, "model") ? plan.question : ASK_MODEL;
  if (question !== undefined) {
    const columns = leavesOf(plan.first ?? {}).map(([name]) => name);
    return { question, columns, mapping: mappingOf(mapping, flags) };
  }

  const notes = [...(plan.notes ?? []), ...used.flatMap(({ source }) => source.note ?? [])];
  const logged = plan.first && plan.sources.model?.read(plan.first);
  if (typeof logged === "string" && "model" in options.set && logged !== options.set.model) {
    notes.push(`--set model replaces this file's own model, ${quoted(logged)}.`);
  }
  const constants = Object.fromEntries(all.map(({ field, source }) => [field, source.constant]));
  const { context } = withPathFactors(flags, constants);
  const format: RecordFormat = {
    ...plan,
    mapping,
    fields(record, overridden) {
      const fields: Fields = {};
      for (const { field, source } of used) fields[field] = source.read(record);
      return { ...fields, ...overridden };
    },
  };
  return { reading: readRecords(format, file, { ...flags, context }, notes) };
}
