import type { Json } from "@/lib/core/trial";
import { plainName } from "../columns";
import { type Field, type Fields, isField } from "../fields/fields";
import { isOverridden, type Overrides } from "../fields/options";
import { findLookalikes } from "../native/lookalikes";
import type { Column, Range } from "./column";
import type { Survey } from "./survey";

/** Adjusts one row's fields, once its columns and the flags have filled them. */
export type Step = (fields: Fields, cell: (column: Column) => Json) => void;

/** How a table will be read, as it is worked out: each guess adds to it a note or a question. */
export class Plan {
  readonly columns = new Map<Field, Column>();
  /** Inferred values that every row gets, such as a unit. */
  readonly constants: Fields = {};
  /** For the fields that steps fill: where from. */
  readonly derived: Record<string, string> = {};
  readonly steps: Step[] = [];
  readonly notes: string[] = [];
  readonly questions: string[] = [];
  private readonly taken = new Set<Column>();

  constructor(
    readonly survey: Survey,
    readonly overrides: Overrides,
    readonly passMark: number | null = null,
  ) {
    for (const [field, path] of overrides.map) {
      const column =
        survey.columns.find((own) => own.path === path) ??
        survey.columns.find((own) => plainName(own.path) === plainName(path));
      if (column) this.use(field, column);
    }
  }

  /** Neither a flag nor an earlier guess has settled it. */
  isOpen(field: Field): boolean {
    return !isOverridden(this.overrides, field) && !this.columns.has(field) && !(field in this.constants);
  }

  /** A field's value, where it is the same for every row. */
  constant(field: Field): Json {
    const [only, another] = this.columns.get(field)?.values ?? [];
    return this.overrides.set[field] ?? this.constants[field] ?? (another === undefined ? only : null) ?? null;
  }

  /** Every column has a native name, or is nothing like a field, so those names mean what the native format says. */
  get native(): boolean {
    const paths = this.survey.columns.map((column) => column.path);
    const names = new Set(paths.map(plainName));
    const others = paths.filter((path) => !isField(plainName(path)));
    return names.has("model") && findLookalikes((field) => names.has(field), others).size === 0;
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

  infer(values: Fields, note: string): void {
    Object.assign(this.constants, values);
    this.notes.push(note);
  }

  range(column: Column): Range {
    return this.constant("decimal_mark") === "comma" ? column.ranges.comma : column.ranges.point;
  }
}

export function eitherFlag(field: Field, columns: Column[]): string {
  return columns.map((column) => `--map ${field}=${column.typed}`).join(" or ");
}
