import { contentId, sha256 } from "@/lib/core/ids";
import type { Json, Trial } from "@/lib/core/trial";
import { columnValue, plainName } from "../columns";
import { columnsOf } from "../describe";
import { type Field, FIELDS, type Fields } from "../fields/fields";
import { isOverridden, mappingOf, readOverrides, withPathFactors } from "../fields/options";
import { Occurrences } from "../ids/occurrences";
import type { JsonObject } from "../json/object";
import { quoted } from "../problem";
import { readRecords, type RecordFormat } from "../reading";
import type { Sample } from "../sample";
import type { Opened, ReadOptions, SourceFile } from "../types";

const SLOT_CHARS = 24;

/** How one file of a benchmark is read. `--map` and `--set` win over its path, and its path over its rows. */
export interface Plan {
  name: string;
  /** The benchmark, as its authors spell it. */
  title: string;
  /** The fields that are a column as it stands. */
  columns: Partial<Record<Field, string>>;
  path: Fields;
  /** The fields that are worked out. `known` holds all the others. */
  derive(record: JsonObject, known: Fields): Fields;
  /** Where those come from, for the mapping. */
  derived: Partial<Record<Field, string>>;
  /** What was inferred about a field. It is left unsaid when a flag gives that field. */
  notes: Partial<Record<Field, string | false>>;
  /** For a benchmark that writes its trials twice: what tells a trial apart, beyond its factors and its answer. */
  twin?: { rank: number; identity(record: JsonObject, trial: Trial): Json };
  /** In place of the table's. */
  records?: RecordFormat["records"];
}

/** Whether the file has all these columns, whatever their case. */
export function hasColumns(sample: Sample, ...names: string[]): boolean {
  const columns = new Set(columnsOf(sample).map(plainName));
  return names.every((name) => columns.has(plainName(name)));
}

/** A value as text; empty for one that is missing, a list or an object. */
export function textOf(value: Json | undefined): string {
  return value === undefined || typeof value === "object" ? "" : String(value);
}

function slotter({ name, twin }: Plan): RecordFormat["slot"] {
  if (!twin) return undefined;
  const occurrences = new Occurrences();
  return (record, trial) => {
    const { model, probe, length, variant } = trial.condition;
    // One twin may have its answer trimmed, or be saved again by a spreadsheet.
    const answer = (trial.answer ?? "").replace(/[^\p{L}\p{N}]/gu, "");
    const key = JSON.stringify([name, model, probe, length, variant, trial.seed, twin.identity(record, trial), answer]);
    return { key: contentId(`${key}${occurrences.next(sha256(key))}`, SLOT_CHARS), rank: twin.rank };
  };
}

export function openPlan(plan: Plan, file: SourceFile, sample: Sample, options: ReadOptions): Opened {
  const { table } = sample;
  if (!table) return { skipped: `not a table, so it cannot be read as ${plan.title} results` };
  const flags = readOverrides(options);
  // A model that the rows name is surer than one in the path.
  const modelColumn = plan.columns.model ?? (hasColumns(sample, "model") ? "model" : undefined);
  const path = modelColumn ? { ...plan.path, model: null } : plan.path;
  const columns = { ...plan.columns, ...(modelColumn ? { model: modelColumn } : {}) };
  const overrides = withPathFactors(flags, path);
  const mapping = { ...columns, ...plan.derived };
  if (!modelColumn && !isOverridden(overrides, "model")) {
    const question = `These are ${plan.title} results, but neither the file nor its path names the model. Add --set model=NAME.`;
    return { question, columns: columnsOf(sample), mapping: mappingOf(mapping, overrides) };
  }

  function fields(record: JsonObject, overridden: Fields): Fields {
    const own: Fields = {};
    for (const field of FIELDS) {
      const column = columns[field];
      if (column !== undefined) own[field] = columnValue(record, column);
    }
    const derived = plan.derive(record, { ...own, ...overridden });
    // The benchmark's unit says nothing of a position that a flag gives.
    if ("position" in overridden) delete derived.position_unit;
    return { ...own, ...derived, ...overridden };
  }

  const fromPath = (overrides.fromPath ?? []).map((field) => `${field} ${quoted(path[field] ?? null)}`);
  const notes = [
    ...table.notes,
    ...(fromPath.length > 0 ? [`The path gives ${fromPath.join(", ")}. Use --set FIELD=VALUE to correct one.`] : []),
    ...FIELDS.flatMap((field) => (!isOverridden(flags, field) && plan.notes[field]) || []),
  ];
  const format: RecordFormat = {
    name: plan.name,
    records(source) {
      // Occurrences are counted afresh on each pass over the file.
      format.slot = slotter(plan);
      return plan.records?.(source) ?? table.records();
    },
    fields,
    mapping,
  };
  return { reading: readRecords(format, file, overrides, notes) };
}
