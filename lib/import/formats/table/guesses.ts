import type { Json } from "@/lib/core/trial";
import { plainName } from "../columns";
import { isOverridden } from "../engine/overrides";
import type { Sources } from "../engine/sources";
import { type Field, fieldEntries, type Fields, isTellingName } from "../fields/fields";
import { type JsonObject, valueAt } from "../json/object";
import { type Choice, mapping, type Note, type Question } from "../question";
import type { ReadOptions } from "../types";
import { findLookalikes } from "./names";
import type { Column, Range, Survey } from "./survey";

/** Adjusts one row's fields, once its sources, `--map` and `--set` have filled them. */
type Step = (fields: Fields, record: JsonObject) => void;

/** How a table will be read, as it is worked out: each guess adds to it a note or a question. */
export class Guesses {
  readonly columns = new Map<Field, Column>();
  /** Inferred values that every row gets, such as a unit. */
  readonly constants: Fields = {};
  /** The fields that are worked out from several columns, or from other fields. */
  readonly derived: Sources = {};
  readonly steps: Step[] = [];
  readonly notes: Note[] = [];
  readonly questions: Question[] = [];
  private readonly taken = new Set<Column>();

  constructor(
    readonly survey: Survey,
    readonly options: ReadOptions,
    /** What the file's path gives, where no column does. */
    readonly path: Fields = {},
  ) {
    for (const [field, name] of fieldEntries(options.map)) {
      const column =
        survey.columns.find((own) => own.path === name) ??
        survey.columns.find((own) => plainName(own.path) === plainName(name));
      if (column) this.use(field, column);
    }
  }

  /** No option, part of the path or earlier guess has settled it. */
  isOpen(field: Field): boolean {
    if (isOverridden(this.options, field) || this.path[field] !== undefined) return false;
    return !this.columns.has(field) && !(field in this.constants);
  }

  /** An answer to one of the questions so far may settle it. */
  isAsked(field: Field): boolean {
    return this.questions.some(({ choices }) =>
      choices.some(({ options }) => field in { ...options.map, ...options.set }),
    );
  }

  /** A field's value, where it is the same for every row. */
  constant(field: Field): Json {
    const [only, another] = this.columns.get(field)?.values ?? [];
    const inPath = isOverridden(this.options, field) ? undefined : this.path[field];
    return this.options.set[field] ?? inPath ?? this.constants[field] ?? (another === undefined ? only : null) ?? null;
  }

  /** Every column has a native name, or is nothing like a field, so those names mean what the native format says. */
  get native(): boolean {
    const paths = this.survey.columns.map((column) => column.path);
    const names = new Set(paths.map(plainName));
    const others = paths.filter((path) => !isTellingName(plainName(path)));
    return names.has("model") && findLookalikes((field) => names.has(field), others).size === 0;
  }

  get passMark(): number | null {
    return this.options.passMark ?? null;
  }

  cell(record: JsonObject, column: Column): Json {
    return valueAt(column.outer ? this.survey.envelope : record, column.path) ?? null;
  }

  get unused(): Column[] {
    return this.survey.columns.filter((column) => !this.taken.has(column));
  }

  /** The unused columns that have one of the names, by the order of the names. */
  named(names: readonly RegExp[]): Column[] {
    const found = [...new Set(names.flatMap((name) => this.unused.filter((column) => column.is(name))))];
    return [...found.filter((column) => !column.outer), ...found.filter((column) => column.outer)];
  }

  take(column: Column): void {
    this.taken.add(column);
  }

  use(field: Field, column: Column): void {
    this.columns.set(field, column);
    this.take(column);
  }

  guess(field: Field, names: readonly RegExp[], fits: (column: Column) => boolean): void {
    const column = this.isOpen(field) ? this.named(names).find(fits) : undefined;
    if (column) this.use(field, column);
  }

  infer(values: Fields, note: Note): void {
    Object.assign(this.constants, values);
    this.notes.push(note);
  }

  range(column: Column): Range {
    return this.constant("decimal_mark") === "comma" ? column.ranges.comma : column.ranges.point;
  }
}

export function eachColumn(field: Field, columns: Column[]): Choice[] {
  return columns.map((column) => mapping(field, column.path));
}
