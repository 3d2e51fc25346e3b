import type { Cell, Level } from "./cell";
import { coordinateEntries, type Coordinates, type Dimension, entriesOf, isOwnFactor } from "./condition";
import { LATEST_RUN } from "./run";
import { DEFAULT_VERDICT, type Outcome, type Verdict } from "./trial";

export const COLOURINGS = ["accuracy", "lower", "change", "score", "cost", "latency"] as const;
export type Colouring = (typeof COLOURINGS)[number];

/** Whether a cell prints its bounds and n even where that takes more room. */
export const BOUNDS = ["drawn", "printed"] as const;

export const SORTS = ["outcome", "model", "probe", "length", "position", "item", "measured"] as const;
export type Sort = (typeof SORTS)[number];

/** Marks that a list can be narrowed to. `changed`: the logged and rescored outcomes differ. */
export const MARKS = ["flagged", "changed", "unsure", "empty"] as const;
export type Mark = (typeof MARKS)[number];

/** A trial matches when, for each dimension named, it has one of the values. */
export type Filters = Partial<Record<Dimension, string[]>>;

export const DEFAULT_PAGE_SIZE = 50;
export const MAX_PAGE_SIZE = 1000;

/** All that a URL can say: which trials, how to count and draw them, and which of them to list. */
export interface View {
  filters: Filters;
  verdict: Verdict;
  level: Level;
  /** The accuracy that the reader needs, in percent. */
  target: number;
  /** Null leaves the choice to the study's shape. */
  rows: Dimension[] | null;
  columns: Dimension[] | null;
  by: Dimension[] | null;
  /** Own factors that findings, and the usual axes, pool instead of keeping apart. */
  pool: Dimension[];
  color: Colouring;
  bounds: (typeof BOUNDS)[number];
  /** The verdict that `color=change` compares with. */
  against: Verdict;
  cell: Coordinates | null;
  /** Under the view's verdict; the next three are under their own. */
  outcome: Outcome[];
  logged: Outcome[];
  rescored: Outcome[];
  reviewed: Outcome[];
  /** Deciding rules, and the keys of groups of like answers. */
  rule: string[];
  text: string[];
  only: Mark[];
  q: string;
  sort: Sort;
  order: "asc" | "desc";
  limit: number;
  cursor: string | null;
}

export const DEFAULT_VIEW: View = {
  filters: {},
  verdict: DEFAULT_VERDICT,
  level: 95,
  target: 90,
  rows: null,
  columns: null,
  by: null,
  pool: [],
  color: "accuracy",
  bounds: "drawn",
  against: "logged",
  cell: null,
  outcome: [],
  logged: [],
  rescored: [],
  reviewed: [],
  rule: [],
  text: [],
  only: [],
  q: "",
  sort: "outcome",
  order: "asc",
  limit: DEFAULT_PAGE_SIZE,
  cursor: null,
};

/** The filters that apply: the view's own, narrowed to its cell, with the needle present unless it says otherwise. */
export function scopeOf({ filters, cell }: Pick<View, "filters" | "cell">): Filters {
  const scope = { ...filters };
  for (const [dimension, value] of coordinateEntries(cell ?? {})) {
    // Which run is the latest is not known here, and a cell that names a run is of that run.
    const allowed = dimension === "run" && filters.run?.includes(LATEST_RUN) ? undefined : filters[dimension];
    scope[dimension] = (allowed?.includes(value) ?? true) ? [value] : [];
  }
  scope.mode ??= ["present"];
  return scope;
}

/** The values of a dimension that a view names. */
export function namedIn({ filters, cell }: Pick<View, "filters" | "cell">, dimension: Dimension): string[] {
  return (filters[dimension] ?? []).concat(cell?.[dimension] ?? []);
}

/** The same trials, with nothing that only narrows, sorts or pages a list of them. */
export function withoutList(view: View): View {
  const { filters, verdict, level, target, rows, columns, by, pool, color, bounds, against, cell } = view;
  return { ...DEFAULT_VIEW, filters, verdict, level, target, rows, columns, by, pool, color, bounds, against, cell };
}

/** What carries over from one page of a study to another. */
export function carried(view: View): View {
  return { ...withoutList(view), cell: null };
}

export interface Axes {
  rows: Dimension[];
  columns: Dimension[];
}

/** What a view showed at one step of the study's sequence. */
export interface Numbers {
  cells: Cell[];
  /** One for each mode, since controls are never pooled. */
  totals: Cell[];
  simulated: boolean;
}

/** How a pin counts. It is settled when the pin is made, so that its cells stay comparable as the study grows. */
export interface Split {
  by: Dimension[];
  axes: Axes;
  filters: Filters;
}

/** The view with `LATEST_RUN` spelled as the run that it stands for now. `runs` are the study's, oldest first. */
export function withLatestRun(view: View, runs: readonly string[]): View {
  const spelled = (label: string) => (label === LATEST_RUN ? (runs.at(-1) ?? label) : label);
  const { filters, cell } = view;
  return {
    ...view,
    filters: filters.run ? { ...filters, run: [...new Set(filters.run.map(spelled))] } : filters,
    cell: cell?.run === undefined ? cell : { ...cell, run: spelled(cell.run) },
  };
}

/** A series is one model, probe, variant, length unit and value of each own factor, with the needle present. */
export const SERIES_DIMENSIONS = ["model", "probe", "variant", "unit"] as const;

export const namesSeries = (name: Dimension) => isOwnFactor(name) || SERIES_DIMENSIONS.some((own) => own === name);

/** Whether the filters keep a series. Those on other dimensions do not apply to it. */
export function keptBy(filters: Filters, at: Coordinates): boolean {
  return coordinateEntries(at).every(([name, value]) => !namesSeries(name) || (filters[name]?.includes(value) ?? true));
}

export function pickFilters(filters: Filters, keep: (name: Dimension) => boolean): Filters {
  return Object.fromEntries(entriesOf(filters).filter(([name]) => keep(name)));
}
