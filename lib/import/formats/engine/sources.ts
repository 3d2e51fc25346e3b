import type { Json } from "@/lib/core/trial";
import { columnValue } from "../columns";
import type { Field, Fields } from "../fields/fields";
import { type JsonObject, valueAt } from "../json/object";
import { quoted } from "../problem";
import type { Note } from "../question";
import type { ReadOptions } from "../types";
import { isOverridden } from "./overrides";

/** Where one field of a file's trials comes from, unless `--map` or `--set` gives it. */
export interface Source {
  /** What the file's mapping says: a column, or else words in brackets. Without it, the field is not listed there. */
  from?: string;
  /** `known` holds what `--map` and `--set` give, and the fields whose sources are declared before this one. */
  read: (record: JsonObject, known: Fields) => Json | undefined;
  /** The same for every row and found outside the records. A factor that has one goes into ids. */
  constant?: Json;
  /** The same for every row, as a setting of its tool. A factor that has one tells files apart, but is in no id. */
  setting?: Json;
  /** What was inferred. It is left unsaid when `--map` or `--set` gives the field. */
  note?: Note | false;
}

export type Sources = Partial<Record<Field, Source>>;

/** The value at a dotted path. */
export function column(path: string, note?: Source["note"]): Source {
  return { from: path, read: (record) => valueAt(record, path), note };
}

/** A column whose header may have another case, or other spaces. */
export function looseColumn(name: string, note?: Source["note"]): Source {
  return { from: name, read: (record) => columnValue(record, name), note };
}

export function derived(words: string, read: Source["read"], note?: Source["note"]): Source {
  return { from: `(${words})`, read, note };
}

export function fixed(value: string | number, note?: Source["note"]): Source {
  return derived(String(value), () => value, note);
}

/** The same source, with each of its values changed. */
export function converted(source: Source, convert: (value: Json | undefined) => Json | undefined): Source {
  return { ...source, read: (record, known) => convert(source.read(record, known)) };
}

/** A value that a log's header, its name or a companion file may give for all its rows. */
export function outside(field: Field, value: string | undefined, where: string): Source | undefined {
  if (!value) return undefined;
  return { ...derived(where, () => value, `The ${field} ${quoted(value)} is from ${where}.`), constant: value };
}

/** A value that the file's path may give. The note is printed whether or not it does. */
export function fromPath(value: Json | undefined, note?: Source["note"]): Source {
  if (value === undefined || value === null) return { read: () => undefined, note };
  return { ...derived(`${quoted(value)}, from the path`, () => value, note), constant: value };
}

/** Whether the sources or the options say which model answered. */
export function namesModel(sources: Sources, options: ReadOptions): boolean {
  return sources.model?.from !== undefined || isOverridden(options, "model");
}
