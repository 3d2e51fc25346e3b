import type { Cell } from "@/lib/core/cell";
import { compareValues, type Coordinates, coordinatesKey, type Dimension, MISSING } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { type Namer, namerOf } from "@/lib/core/labels";

type Counted = Pick<Cell, "at" | "n">;

/** For each model, the probes that it lacks and another has. Null where all have the same. */
function gapsAmong(parts: Counted[]): Map<string, string[]> | null {
  const probesOf = (some: Counted[]) => new Set(some.map(({ at }) => at.probe ?? MISSING));
  const all = [...probesOf(parts)];
  const gaps = [...groupBy(parts, ({ at }) => at.model ?? MISSING)].map(([model, own]): [string, string[]] => {
    const held = probesOf(own);
    return [model, all.filter((probe) => !held.has(probe))];
  });
  return gaps.some(([, lacks]) => lacks.length > 0) ? new Map(gaps) : null;
}

/**
 * Gives `lacks` to each cell that pools other probes than the models beside it. `parts` are the same trials, split by
 * probe as well. A cell with no other model at its place is judged by what the models have in the whole view.
 */
export function markUnlikeProbes<C extends Cell>(cells: C[], parts: Counted[], by: readonly Dimension[]): C[] {
  const others = by.filter((name) => name !== "model");
  const placeOf = (at: Coordinates) => coordinatesKey(at, others);
  const scored = parts.filter(({ n }) => n > 0);
  const overall = gapsAmong(scored);
  const gaps = new Map(
    [...groupBy(scored, ({ at }) => placeOf(at))].map(([place, here]) => [
      place,
      new Set(here.map(({ at }) => at.model)).size > 1 ? gapsAmong(here) : overall,
    ]),
  );
  return cells.map((cell) => {
    const lacks = gaps.get(placeOf(cell.at))?.get(cell.at.model ?? MISSING);
    return lacks && cell.n > 0 ? { ...cell, lacks } : cell;
  });
}

const MOST_NAMED = 4;

const few = (words: string[], joiner: string) =>
  [...words.slice(0, MOST_NAMED), ...(words.length > MOST_NAMED ? [`${words.length - MOST_NAMED} more`] : [])].join(
    joiner,
  );

/** One sentence if any of the cells is marked, and else none. */
export function unlikeProbesNotices(cells: (Cell | null)[], { label }: Namer = namerOf([], {})): string[] {
  const lacking = cells.flatMap((cell) => (cell?.lacks?.length ? [cell] : []));
  if (!cells.some((cell) => cell?.lacks)) return [];
  const gaps = [...groupBy(lacking, ({ at }) => at.model ?? MISSING)].map(([model, own]) => {
    const probes = [...new Set(own.flatMap(({ lacks = [] }) => lacks))].sort((a, b) => compareValues("probe", a, b));
    return `${label("model", model)} lacks ${few(
      probes.map((probe) => label("probe", probe)),
      ", ",
    )}`;
  });
  const where = gaps.length > 0 ? ` In some or all cells, ${few(gaps, "; ")}.` : "";
  return [
    `Not comparable: these numbers pool different probes for different models.${where} Split or filter by probe.`,
  ];
}
