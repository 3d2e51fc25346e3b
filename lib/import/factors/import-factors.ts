import { type Condition, MISSING } from "@/lib/core/condition";
import { isUserError, UserError } from "@/lib/core/errors";
import type { OwnFactor } from "@/lib/core/factors";
import { contentId } from "@/lib/core/ids";
import type { Json, Trial } from "@/lib/core/trial";
import { leafPaths } from "../formats/columns";
import { ownValues } from "../formats/engine/overrides";
import { canonicalJson } from "../formats/json/canonical";
import { isObject } from "../formats/json/object";
import { printable, quoted } from "../formats/problem";
import { openSource } from "../formats/registry";
import type { OpenedFile, ReadOptions, Row, SourceFile } from "../formats/types";
import { type Settled, type Setup, valuesByName, withConditions, withSettings } from "./settings";
import {
  type ColumnFactor,
  FEWER_VALUES,
  hasColumn,
  parseFactors,
  ValueCount,
  valueIn,
  valuesIn,
  withFactors,
} from "./values";

/** The own factors that `--factor` and `--set` ask for. */
export function askedFactors(options: ReadOptions & { factors?: string[] }): OwnFactor[] {
  const columns = parseFactors(options.factors ?? []);
  const set = Object.keys(ownValues(options.set));
  const both = columns.find(({ name }) => set.includes(name));
  if (both) throw new UserError("invalid", `Both --factor and --set give ${both.name}. Use one of them.`);
  return withFactors([], [...columns, ...set.map((name) => ({ name, column: null }))]);
}

const NAMED_COLUMNS = 30;

/** Refuses a column that no row of any file has. It reads only as far as the first row that has it. */
export async function checkColumns(files: SourceFile[], options: ReadOptions, factors: ColumnFactor[]): Promise<void> {
  let unseen = factors;
  let first: Json | undefined;
  for (const file of files) {
    if (unseen.length === 0) return;
    try {
      const opened = await openSource(file, options);
      for await (const row of "rows" in opened ? opened.rows() : []) {
        if ("problem" in row) continue;
        first ??= row.trial.record;
        unseen = unseen.filter(({ column }) => valueIn(row.trial.record, column) === undefined);
        if (unseen.length === 0) return;
      }
    } catch (error) {
      // A file that cannot be read says so when its turn comes.
      if (!isUserError(error)) throw error;
    }
  }
  const [missing] = unseen;
  if (!missing || !isObject(first)) return;
  const columns = leafPaths(first);
  const listed = columns.slice(0, NAMED_COLUMNS).join(", ") + (columns.length > NAMED_COLUMNS ? " and more" : "");
  throw new UserError(
    "invalid",
    `No row has a value in the column ${quoted(missing.column)}, which --factor names. The first row has ${printable(listed)}.`,
  );
}

/** The own factors of one command: how its rows get their values, and which factors the study has as its files go in. */
export class ImportFactors {
  /** The study's factors, with those asked for and the settings found to differ so far. */
  listed: OwnFactor[];
  readonly notes: string[] = [];
  /** The columns that this command reads a factor from, where the study reads it from another. */
  readonly overrides: ColumnFactor[];
  private readonly columns: ColumnFactor[];
  /** Factors that the stored trials would get first, if this were not a preview. */
  private readonly pending: string[];
  private count: ValueCount;

  /** `setups` are those of the study's counted trials. */
  constructor(
    before: OwnFactor[],
    readonly asked: OwnFactor[],
    private setups: Setup[],
    isPreview: boolean,
  ) {
    const columnOf = (name: string) => before.find((own) => own.name === name)?.column ?? null;
    const given = asked.filter(hasColumn);
    const values = valuesByName(setups);
    this.listed = withFactors(before, asked);
    this.overrides = given.filter(({ name, column }) => (columnOf(name) ?? column) !== column);
    this.columns = [...this.listed.filter(hasColumn), ...this.overrides];
    this.pending = isPreview ? given.map(({ name }) => name).filter((name) => columnOf(name) === null) : [];
    this.count = new ValueCount(
      this.listed.map(({ name }) => [name, values.get(name) ?? []]),
      (name) =>
        before.some((own) => own.name === name)
          ? `Remove it with \`rotmap factor remove ${name}\`, or import into another study.`
          : FEWER_VALUES,
    );
  }

  /** What a reader must know, so as not to take a factor's column for the variant as well. */
  get readOptions(): Pick<ReadOptions, "factorColumns" | "variants"> {
    if (this.columns.length === 0) return {};
    return {
      factorColumns: this.columns.map(({ column }) => column),
      variants: [...new Set(this.setups.map(({ at }) => at.variant ?? MISSING))],
    };
  }

  /** The file, with its trials' own factors filled in. `--set` wins over a column, and a column over a logged setting. */
  read(opened: OpenedFile, options: Pick<ReadOptions, "set">): OpenedFile {
    if (this.listed.length === 0) return opened;
    const own = ownValues(options.set);
    const apart = Object.keys(own).length > 0 && canonicalJson(own);
    const { columns } = this;
    const count = this.count.copy();
    const keepCount = () => (this.count = count);
    async function* rows(): AsyncGenerator<Row> {
      for await (const row of opened.rows()) {
        if (!("problem" in row)) {
          const { trial } = row;
          trial.condition = { ...trial.condition, ...valuesIn(trial.record, columns), ...own };
          // Tries under different values are not tries at the same thing.
          if (apart && trial.slot) trial.slot = { ...trial.slot, key: contentId(`${trial.slot.key} ${apart}`, 26) };
          count.add(trial.condition);
        }
        yield row;
      }
      keepCount();
    }
    return { ...opened, rows };
  }

  /** Follows the study's factors as a file is published. */
  settle({ factors, notes }: Settled): void {
    this.listed = factors;
    this.notes.push(...notes);
  }

  /** The same in a preview, for a file with these conditions. */
  foresee(conditions: Condition[]): void {
    this.setups = withConditions(this.setups, conditions);
    this.settle(withSettings(this.listed, this.setups));
  }

  /** The values of each own factor, in a preview's files and in the study. */
  foreseenValues(): Record<string, string[]> {
    const valuesOf = (name: string) => [...new Set(this.setups.map(({ at }) => at[name] ?? MISSING))];
    return Object.fromEntries(this.listed.map(({ name }) => [name, valuesOf(name)]));
  }

  /** A trial as the study would have stored it, by which it is compared with those that are stored. */
  asStored(trial: Trial): Trial {
    if (this.pending.length === 0) return trial;
    const condition = { ...trial.condition };
    for (const name of this.pending) condition[name] = undefined;
    return { ...trial, condition };
  }
}
