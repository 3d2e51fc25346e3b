import type { Cell } from "@/lib/core/cell";
import { compareValues, type Coordinates, type Dimension, MISSING } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { clopperPearson } from "@/lib/core/stats/clopper-pearson";
import { adjustTogether, conclude, measureSeries } from "../analyse";
import { groupByCondition, type Observation, pooled, seriesKey } from "../series";
import type { Finding, FindingKind } from "../types";
import type { Decline, ModelCurve, ModelScore, Point, ProbeScore } from "./types";

const getsWorse = (finding: FindingKind | null) => finding === "rot" || finding === "declines";
const rowKey = (at: Coordinates) => seriesKey({ ...at, probe: MISSING });
const lengthOf = ({ at }: Cell) => at.length ?? MISSING;
const probeOf = ({ at }: Cell) => at.probe ?? MISSING;

function distinct(dimension: Dimension, values: string[]): string[] {
  return [...new Set(values)].sort((a, b) => compareValues(dimension, a, b));
}

function pooledSpend(scores: ModelScore[]): ModelScore["spend"] {
  if (scores.every(({ spend }) => !spend)) return undefined;
  return {
    dollars: scores.reduce((sum, { spend }) => sum + (spend?.dollars ?? 0), 0),
    missing: scores.reduce((sum, { spend, n, unscored }) => sum + (spend?.missing ?? n + unscored), 0),
    estimated: scores.some(({ spend }) => spend?.estimated),
  };
}

function pointOf(length: string, probes: ProbeScore[]): Point {
  const { passed, n } = pooled(probes);
  return {
    length,
    n,
    passed,
    errors: probes.reduce((sum, { errors }) => sum + errors, 0),
    unscored: probes.reduce((sum, { unscored }) => sum + unscored, 0),
    spend: pooledSpend(probes),
    estimate: { accuracy: passed / n, ...clopperPearson(passed, n) },
    probes,
  };
}

/** A length that only some probes reached is left out, or an easy probe would pass for the model there. */
function sharedCurve(cells: Cell[], probes: string[]): Pick<ModelCurve, "curve" | "lengthsLeftOut"> {
  const byLength = groupBy(cells, lengthOf);
  const curve: Point[] = [];
  const lengthsLeftOut: string[] = [];
  for (const length of distinct("length", [...byLength.keys()])) {
    const scores = (byLength.get(length) ?? []).flatMap((cell) => {
      const { n, passed, errors, unscored, spend, estimate } = cell;
      return estimate ? [{ probe: probeOf(cell), n, passed, errors, unscored, spend, estimate }] : [];
    });
    if (scores.length === probes.length) curve.push(pointOf(length, scores));
    else lengthsLeftOut.push(length);
  }
  return { curve, lengthsLeftOut };
}

function fallOf({ lengths, fall }: Finding): Decline["fall"] {
  const from = lengths[0]?.estimate.accuracy;
  const to = lengths.find(({ length }) => length === fall?.length)?.estimate.accuracy;
  return from !== undefined && to !== undefined && to < from ? { from, to } : null;
}

function declineOf(whole: Finding, parts: Finding[]): Decline | null {
  const falling = parts.filter(({ finding }) => getsWorse(finding));
  const probes = distinct(
    "probe",
    falling.map(({ at }) => at.probe),
  );
  if (falling[0] && falling.length === 1) return { probes: parts.length > 1 ? probes : [], fall: fallOf(falling[0]) };
  if (getsWorse(whole.finding)) return { probes: [], fall: fallOf(whole) };
  return falling.length > 0 ? { probes, fall: null } : null;
}

export interface Measured {
  /** The needle-present trials, split by series and length. */
  cells: Cell[];
  observations: readonly Observation[];
  /** Each probe's own finding. */
  series: Finding[];
}

/** Each model's chosen probes as one series. With no choice, it takes all that the model has. */
export function measureModels({ cells, observations, series }: Measured, chosen?: string[]): ModelCurve[] {
  const observationsByRow = groupByCondition(observations, rowKey);
  const seriesByRow = groupBy(series, ({ at }) => rowKey(at));
  const models = [...groupBy(cells, ({ at }) => rowKey(at))].flatMap(([key, all]) => {
    const scored = all.filter((cell) => cell.n > 0 && (chosen?.includes(probeOf(cell)) ?? true));
    if (!scored[0]) return [];
    const probes = distinct("probe", scored.map(probeOf));
    const own = all.filter((cell) => probes.includes(probeOf(cell)));
    const { curve, lengthsLeftOut } = sharedCurve(own, probes);
    const { probe, length, model = MISSING, variant = MISSING, unit = MISSING, ...factors } = scored[0].at;
    const at = { model, variant, unit, ...factors };
    const shared = new Set(curve.map((point) => point.length));
    const kept = (observationsByRow.get(key) ?? []).filter(
      ({ condition }) => probes.includes(condition.probe) && shared.has(condition.length),
    );
    return {
      known: { at, probes, hasOtherProbes: own.length < all.length, curve, lengthsLeftOut },
      whole: measureSeries({ ...at, probe: MISSING }, kept),
      parts: (seriesByRow.get(key) ?? []).filter((part) => probes.includes(part.at.probe)),
    };
  });
  adjustTogether(models.map(({ whole }) => whole.endTrend));
  adjustTogether(models.map(({ whole }) => whole.pooledTrend));
  return models.map(({ known, whole, parts }) => {
    const concluded = conclude(whole);
    const { finding, endTrend, pooledTrend, drop } = concluded;
    const kinds = [finding, ...parts.map((part) => part.finding)];
    return {
      ...known,
      endTrend,
      pooledTrend,
      drop,
      finding: kinds.includes("rot") ? "rot" : kinds.includes("declines") ? "declines" : finding,
      decline: declineOf(concluded, parts),
    };
  });
}
