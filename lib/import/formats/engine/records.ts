import type { Json } from "@/lib/core/trial";
import { plainName } from "../columns";
import { columnsOf } from "../describe";
import { markOf, plainNumber } from "../fields/spellings";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject } from "../json/object";
import { quoted } from "../problem";
import type { Sample } from "../sample";
import { column, fixed, type Source } from "./sources";

/** A table's columns, found whatever the case and spacing of its header. */
export class ColumnNames {
  private readonly names: Map<string, string>;

  constructor(sample: Sample) {
    this.names = new Map(columnsOf(sample).map((name) => [plainName(name), name]));
  }

  has(...names: string[]): boolean {
    return names.every((name) => this.names.has(plainName(name)));
  }

  /** Whether it has no column but these and the row numbers that pandas writes. */
  within(names: string[]): boolean {
    const known = names.map(plainName);
    return [...this.names].every(([plain, name]) => known.includes(plain) || /^(unnamed.*|)$/i.test(name));
  }

  value(record: JsonObject, name: string): Json | undefined {
    return record[this.names.get(plainName(name)) ?? name];
  }

  /** The first of these columns that there is. */
  source(...names: string[]): Source | undefined {
    const found = names.map((name) => this.names.get(plainName(name))).find((name) => name !== undefined);
    return found === undefined ? undefined : column(found);
  }
}

/** Whether the file has all these columns, whatever their case. */
export function hasColumns(sample: Sample, ...names: string[]): boolean {
  return new ColumnNames(sample).has(...names);
}

/** A spreadsheet may have saved the file again with decimal commas, which its first rows show. */
export function decimalMark({ table, records }: Sample): Source | undefined {
  if (table?.kind !== "csv") return undefined;
  const marks = new Set(records.flatMap((record) => Object.values(record).map((value) => markOf(textOrEmpty(value)))));
  const commas = !marks.has("point") && marks.has("comma") && table.separator !== ",";
  return commas ? fixed("comma", "Numbers are read with decimal commas.") : undefined;
}

/** For a pass that only surveys a file: its bad lines are reported when it is read. */
export async function* goodRecords(lines: AsyncIterable<RecordLine> | undefined): AsyncGenerator<JsonObject> {
  for await (const read of lines ?? []) if ("record" in read) yield read.record;
}

/** A list's entries as records, numbered from 1. */
// eslint-disable-next-line @typescript-eslint/require-await -- Every format's records are read asynchronously.
export async function* listedRecords(list: Json[]): AsyncGenerator<RecordLine> {
  for (const [index, record] of list.entries()) {
    const line = index + 1;
    yield isObject(record) ? { line, record, size: 0 } : { line, problem: `${quoted(record)} is not a record` };
  }
}

export function textOf(value: Json | undefined): string | undefined {
  return value === undefined || typeof value === "object" ? undefined : String(value);
}

/** Empty for a value that is missing, a list or an object. */
export function textOrEmpty(value: Json | undefined): string {
  return textOf(value) ?? "";
}

/** Empty for anything but a list. */
export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** Text as it is, and anything else as JSON. */
export function shown(value: Json | undefined): string | undefined {
  if (value === undefined || value === null) return undefined;
  return textOf(value) ?? JSON.stringify(value);
}

/** A count has no decimals, so both "1,000" and "1.000" are a thousand. */
export function numberOf(value: Json | undefined, kind: "count" | "real" = "real"): number | undefined {
  if (typeof value === "number") return value;
  const text = typeof value === "string" ? plainNumber(value, kind === "count" ? "comma" : null, kind) : null;
  return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
