import { compareValues, MISSING, pickCoordinates, rankOf } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { type Namer, seriesLabel, valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import { type Filters, keptBy } from "@/lib/core/view";
import { compareSeries, pooled } from "../series";
import type { BrokenControl } from "../trust/controls";
import { fewOf, pointAt, usualLength } from "./figures";
import { summarySentence } from "./sentence";
import type { Limit, ModelCurve, ModelRow, Point, Summary } from "./types";

function missAt(point: Point, target: number): Limit | null {
  const { length, estimate } = point;
  const probes = point.probes.filter((score) => score.estimate.upper < target).map(({ probe }) => probe);
  if (probes.length > 0 || estimate.upper < target) return { length, reason: "below", probes };
  return estimate.lower < target ? { length, reason: "underpowered", probes } : null;
}

function safety(curve: Point[], target: number): Pick<ModelRow, "safeLength" | "limit" | "firstBelow"> {
  const misses = curve.map((point) => missAt(point, target));
  const first = misses.findIndex((miss) => miss !== null);
  const length = curve[(first < 0 ? curve.length : first) - 1]?.length ?? MISSING;
  return {
    safeLength: length === MISSING ? null : length,
    limit: misses[first] ?? null,
    firstBelow: misses.find((miss) => miss?.reason === "below") ?? null,
  };
}

const probesKey = ({ probes }: ModelCurve) => probes.join("\n");

function inOrder(rows: ModelRow[]): ModelRow[] {
  const length = usualLength(rows);
  const reach = ({ safeLength }: ModelRow) => (safeLength === null ? -1 : rankOf("length", safeLength));
  const assured = (row: ModelRow) => pointAt(row, length)?.estimate.lower ?? -1;
  return rows.toSorted(
    (a, b) =>
      compareValues("unit", a.at.unit, b.at.unit) ||
      b.probes.length - a.probes.length ||
      compareValues("probe", probesKey(a), probesKey(b)) ||
      reach(b) - reach(a) ||
      assured(b) - assured(a) ||
      compareSeries(a.at, b.at),
  );
}

/** Where a probe's share of the trials differs by more than this, two pooled accuracies measure different things. */
const MIX_TOLERANCE = 0.2;

function mixesDiffer(rows: ModelRow[]): boolean {
  return (rows[0]?.probes ?? []).some((probe) => {
    const shares = rows
      .filter(({ curve }) => curve.length > 0)
      .map(({ curve }) => {
        const own = curve.flatMap((point) => point.probes.filter((score) => score.probe === probe));
        return pooled(own).n / pooled(curve).n;
      });
    return Math.max(...shares) - Math.min(...shares) > MIX_TOLERANCE;
  });
}

/** Why the rows cannot be ranked. */
function differences(rows: ModelRow[]): string[] {
  const groups = [...groupBy(rows, probesKey).values()];
  return [
    groups.length > 1 && "The models were not all given the same probes, so compare only those that were.",
    groups.some(mixesDiffer) && "Some models had far more trials of one probe than others did: compare probe by probe.",
    new Set(rows.map(({ at }) => at.unit)).size > 1 && "Lengths are in different units, which cannot be compared.",
  ].filter((text) => text !== false);
}

function omissions(rows: ModelRow[], unscored: string[]): string[] {
  const gapped = rows.filter(({ curve, lengthsLeftOut }) => curve.length > 0 && lengthsLeftOut.length > 0);
  const lengths = [...new Set(gapped.flatMap(({ lengthsLeftOut }) => lengthsLeftOut))]
    .sort((a, b) => compareValues("length", a, b))
    .map((length) => valueLabel("length", length));
  const names = (some: ModelRow[]) => fewOf(some.map(({ name }) => name));
  const apart = rows.filter(({ curve }) => curve.length === 0);
  return [
    gapped.length > 0 &&
      `Lengths at which a probe has no scored trial are left out (${fewOf(lengths)}) for ${names(gapped)}.`,
    apart.length > 0 && `The probes of ${names(apart)} share no length, so they cannot be pooled. Choose one probe.`,
    unscored.length > 0 && `Left out, with no scored trial in this view: ${fewOf(unscored)}.`,
  ].filter((text) => text !== false);
}

export interface Setting extends Pick<Summary, "target" | "verdict" | "simulated"> {
  filters: Filters;
  namer: Namer;
  /** Every model of the study, so that none goes missing without a word. */
  models: string[];
  broken: BrokenControl[];
}

/** The summary for a reader's target. Filters choose among the rows, and change no test. */
export function summarise(curves: ModelCurve[], setting: Setting): Summary {
  const { target, verdict, simulated, filters, namer } = setting;
  const probes = [...new Set(curves.flatMap((curve) => curve.probes))]
    .sort((a, b) => compareValues("probe", a, b))
    .map((probe) => ({ probe, name: namer.title("probe", probe) ?? namer.label("probe", probe) }));
  const kept = curves.filter(({ at }) => keptBy(filters, at));
  const telling = Object.keys(kept[0]?.at ?? {}).filter(
    (name) => name === "model" || new Set(kept.map(({ at }) => at[name])).size > 1,
  );
  const rows = inOrder(
    kept.map((model) => ({
      ...model,
      ...safety(model.curve, target),
      name: displayLine(seriesLabel(namer.named(pickCoordinates(model.at, telling)))),
      missingProbes: probes.map(({ probe }) => probe).filter((probe) => !model.probes.includes(probe)),
    })),
  );
  const unscored = setting.models
    .filter((model) => keptBy(filters, { model }) && !rows.some(({ at }) => at.model === model))
    .map((model) => namer.label("model", model));
  const unlike = differences(rows);
  const known = { target, verdict, simulated, rows, probes, comparable: unlike.length === 0 };
  return {
    ...known,
    sentence: summarySentence(known, setting.broken),
    cautions: [...unlike, ...omissions(rows, unscored)],
  };
}
