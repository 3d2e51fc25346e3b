import type { Cell, Level } from "@/lib/core/cell";
import { compareValues, type Coordinates, MISSING, numberIn } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { valueLabel } from "@/lib/core/labels";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import type { Curve, CurveKind, CurveLine, Drawn } from "./curve";
import { armOf, lengthScale } from "./series";

/** More lines than this, each with its bounds, cannot be told apart in a small chart. */
const MOST_LINES = 5;

/** An arm looks the same in every chart. */
const ARM_LOOKS = { front: 0, mid: 1, end: "stressed" } as const;

interface Axis extends Pick<Curve, "axis" | "ticks"> {
  along: CurveKind;
  scale: Map<string, number>;
}

const valueOf = (cell: Cell, dimension: CurveKind) => cell.at[dimension] ?? MISSING;

function valuesOf(cells: Cell[], dimension: CurveKind): string[] {
  return [...new Set(cells.map((cell) => valueOf(cell, dimension)))].sort((a, b) => compareValues(dimension, a, b));
}

function axisOf(cells: Cell[], along: CurveKind): Axis {
  const values = valuesOf(cells, along);
  const depths = along === "position" && values.every((value) => numberIn(value) !== null);
  const scale =
    along === "length"
      ? lengthScale(values)
      : new Map(values.map((value, rank) => [value, depths ? Number(value) : rank]));
  const unit = cells[0]?.at.unit;
  const spacing = values.every((value) => numberIn(value)) ? "log scale" : "evenly spaced";
  const names = {
    length: `Length${unit && unit !== "label" ? ` in ${unit}` : ""}, ${spacing}`,
    position: depths ? "Depth of the needle" : "Position of the needle",
    composition: "Composition",
  };
  const ticks = [...scale].map(([value, x]) => ({ x, label: valueLabel(along, value) }));
  return { along, scale, ticks, axis: names[along] };
}

interface LineSource extends Pick<CurveLine, "name" | "look"> {
  cells: Cell[];
  at?: Coordinates;
  positions?: string[];
}

function draw({ along, scale, ...axis }: Axis, plans: LineSource[], level: Level): Curve {
  const lines = plans.map(({ name, look, cells, at, positions }) => {
    const groups = groupBy(cells, (cell) => valueOf(cell, along));
    const points = [...scale].flatMap(([value, x]) => {
      const sum = (count: "n" | "passed" | "errors" | "unscored") =>
        (groups.get(value) ?? []).reduce((total, cell) => total + cell[count], 0);
      const counts = { n: sum("n"), passed: sum("passed"), errors: sum("errors"), unscored: sum("unscored") };
      const estimate = estimateOf(counts, level);
      return estimate ? [{ x, ...counts, estimate, at: { ...at, [along]: value }, positions }] : [];
    });
    return { name, look, points };
  });
  return { ...axis, lines: lines.filter(({ points }) => points.length > 0) };
}

function lineFor(cells: Cell[], dimension: CurveKind, value: string, look: LineSource["look"]): LineSource {
  const own = cells.filter((cell) => valueOf(cell, dimension) === value);
  return { name: valueLabel(dimension, value), look, cells: own, at: { [dimension]: value } };
}

function positionLines(cells: Cell[]): LineSource[] {
  const positions = valuesOf(cells, "position");
  // A lone line with no position needs no name.
  if (positions.length === 1 && positions[0] === "na")
    return [{ ...lineFor(cells, "position", "na", "stressed"), name: "" }];
  if (positions.length > MOST_LINES) {
    return [...groupBy(positions, armOf)].map(([arm, own]) => ({
      name: arm ?? "no position",
      look: arm ? ARM_LOOKS[arm] : 2,
      cells: cells.filter((cell) => own.includes(valueOf(cell, "position"))),
      positions: own,
    }));
  }
  const arms = positions.map(armOf);
  const onePerArm = new Set(arms).size === arms.length;
  return positions.map((position, index) => {
    const arm = armOf(position);
    if (position === "na")
      return { ...lineFor(cells, "position", position, onePerArm ? 2 : index), name: "no position" };
    return lineFor(cells, "position", position, arm && (onePerArm || arm === "end") ? ARM_LOOKS[arm] : index);
  });
}

function againstPosition(all: Cell[], level: Level): Drawn {
  const cells = all.filter((cell) => armOf(valueOf(cell, "position")));
  if (cells.length === 0) return { missing: "These trials give no position for the needle." };
  const lengths = valuesOf(
    cells.filter(({ n }) => n > 0),
    "length",
  );
  const extremes = lengths.filter((_, index) => lengths.length > 1 && (index === 0 || index === lengths.length - 1));
  const plans = extremes.map((length, index) => lineFor(cells, "length", length, index));
  return draw(axisOf(cells, "position"), [...plans, { name: "all lengths", look: "stressed", cells }], level);
}

function byComposition(cells: Cell[], level: Level, known: string[]): Drawn {
  const compositions = valuesOf(cells, "composition");
  if (compositions.every((value) => value === MISSING)) return { missing: "These trials give no composition." };
  if (compositions.length > MOST_LINES) {
    return draw(axisOf(cells, "composition"), [{ name: "all lengths", look: "stressed", cells }], level);
  }
  const looks =
    known.length <= MOST_LINES && compositions.every((value) => known.includes(value)) ? known : compositions;
  const plans = compositions.map((value) => lineFor(cells, "composition", value, looks.indexOf(value)));
  return draw(axisOf(cells, "length"), plans, level);
}

/**
 * One series' curve, from its cells split by length, position and composition.
 * Given all the study's `compositions`, each looks the same in every chart.
 */
export function curveOf(kind: CurveKind, cells: Cell[], level: Level, compositions: string[] = []): Drawn {
  if (cells.every(({ n }) => n === 0)) return { missing: "No trial passed or failed." };
  if (kind === "position") return againstPosition(cells, level);
  if (kind === "composition") return byComposition(cells, level, compositions);
  return draw(axisOf(cells, "length"), positionLines(cells), level);
}
