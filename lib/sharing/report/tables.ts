import type { Cell, Estimate } from "@/lib/core/cell";
import {
  compareCoordinates,
  compareValues,
  type Coordinates,
  coordinatesKey,
  type Dimension,
  isOwnFactor,
  MISSING,
  pickCoordinates,
} from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { pooled } from "@/lib/findings/series";

export type Accuracy = Pick<Cell, "passed" | "n" | "errors" | "unscored"> & { estimate: Estimate | null };

/** Models against probes or lengths, with the needle present. A null is a cell that was not run. */
export interface AccuracyTable {
  across: "probe" | "length";
  /** Which of the paper's sets the probes are, if any. */
  set: string | null;
  at: Coordinates;
  columns: string[];
  rows: { model: string; cells: (Accuracy | null)[]; overall: Accuracy }[];
}

const PAPER_SETS = { easy: ["A", "B", "C"], hard: ["A2", "B2", "C2"], deep: ["A3"] };

export function accuracyOf(cells: readonly Accuracy[]): Accuracy {
  const sum = (name: "errors" | "unscored") => cells.reduce((total, cell) => total + cell[name], 0);
  const scored = pooled(cells);
  return { ...scored, errors: sum("errors"), unscored: sum("unscored"), estimate: estimateOf(scored) };
}

/** The cells of each combination of `by`, in display order. */
export function splitBy(cells: readonly Cell[], by: readonly Dimension[]): { at: Coordinates; cells: Cell[] }[] {
  return [...groupBy(cells, ({ at }) => coordinatesKey(at, by)).values()]
    .map((own) => ({ at: pickCoordinates(own[0]?.at ?? {}, by), cells: own }))
    .sort((a, b) => compareCoordinates(by, a.at, b.at));
}

const ownFactorsOf = ([first]: Cell[]) => Object.keys(first?.at ?? {}).filter(isOwnFactor);

function tableOf(cells: Cell[], across: AccuracyTable["across"], at: Coordinates, set: string | null): AccuracyTable {
  const valueOf = (cell: Cell) => cell.at[across] ?? MISSING;
  const columns = [...new Set(cells.map(valueOf))].sort((a, b) => compareValues(across, a, b));
  const rows = splitBy(cells, ["model"]).map((row) => {
    const byColumn = groupBy(row.cells, valueOf);
    const own = columns.map((column) => byColumn.get(column)).map((parts) => (parts ? accuracyOf(parts) : null));
    return { model: row.at.model ?? MISSING, cells: own, overall: accuracyOf(row.cells) };
  });
  return { across, set, at, columns, rows };
}

/** The paper's tables 2 and 3. `probes` are the whole study's: a team's own "A" beside its "recall" is in no set. */
export function probeTables(cells: Cell[], probes: string[]): AccuracyTable[] {
  const papers = Object.values(PAPER_SETS).flat();
  const sets: [string | null, string[]][] = probes.every((probe) => papers.includes(probe))
    ? Object.entries(PAPER_SETS)
    : [[null, probes]];
  return sets.flatMap(([set, members]) =>
    splitBy(
      cells.filter(({ at }) => members.includes(at.probe ?? MISSING)),
      ["variant", ...ownFactorsOf(cells)],
    ).map((group) => tableOf(group.cells, "probe", group.at, set)),
  );
}

/** The paper's table 4, for each probe that has a failure. */
export function lengthTables(cells: Cell[]): AccuracyTable[] {
  const measured = cells.filter(({ at }) => at.length !== MISSING);
  return splitBy(measured, ["probe", "variant", "unit", ...ownFactorsOf(cells)])
    .filter((group) => group.cells.some(({ passed, n }) => passed < n))
    .map((group) => tableOf(group.cells, "length", group.at, null));
}

/** Three decimals, as in the paper. Only all or none prints as 1.000 or 0.000; a near miss gains digits. */
export function decimals(share: number): string {
  let places = 3;
  while (share > 0 && share < 1 && places < 12 && Number.isInteger(Number(share.toFixed(places)))) places++;
  return share.toFixed(places);
}
