import { costPerPass, totalCost } from "@/lib/core/cell";
import { compareValues, MISSING } from "@/lib/core/condition";
import { formatAccuracy, formatDollars } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { valueLabel } from "@/lib/core/labels";
import type { Verdict } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import type { Limit, ModelCurve, ModelRow, ModelScore, Point, ProbeScore, Summary } from "./types";

// What the page, the command, the chart and the report read off a summary's rows. It runs in a browser too.

export const listOf = (words: string[]) => new Intl.ListFormat("en-GB").format(words);

const MOST_NAMED = 3;
const MOST_LACKS_NAMED = 8;

/** "a, b and c", or "a, b and 5 more". */
export function fewOf(words: string[]): string {
  if (words.length <= MOST_NAMED) return listOf(words);
  return listOf([...words.slice(0, MOST_NAMED - 1), `${words.length - MOST_NAMED + 1} more`]);
}

/** "90%" or "99.5%", exactly as the reader set it. */
export const targetText = (target: number) => `${Number((target * 100).toFixed(4))}%`;

export interface Length {
  length: string;
  unit: string;
}

/** "150k tokens", or a named length as it is. */
export function lengthText({ length, unit }: Length): string {
  return valueLabel("length", length) + (unit === MISSING || unit === "label" ? "" : ` ${unit}`);
}

export function probeName({ probes }: Pick<Summary, "probes">, probe: string): string {
  return probes.find((each) => each.probe === probe)?.name ?? probe;
}

/** Every length of the rows, shortest first. */
export function lengthsOf(rows: ModelCurve[]): string[] {
  const lengths = new Set(rows.flatMap(({ curve }) => curve.map(({ length }) => length)));
  return [...lengths].sort((a, b) => compareValues("length", a, b));
}

export const pointAt = ({ curve }: ModelCurve, length: string) => curve.find((point) => point.length === length);

/** The length to compare at until the reader chooses: past the shortest, the longest that most rows have. */
export function usualLength(rows: ModelCurve[]): string {
  const having = groupBy(
    rows.flatMap(({ curve }) => curve),
    ({ length }) => length,
  );
  const count = (length: string) => having.get(length)?.length ?? 0;
  const all = lengthsOf(rows);
  const lengths = all.length > 1 ? all.slice(1) : all;
  const most = lengths.reduce((highest, length) => Math.max(highest, count(length)), 0);
  const enough = Math.min(most, Math.floor(rows.length / 2) + 1);
  return lengths.findLast((length) => count(length) >= enough) ?? MISSING;
}

/** Null where there is one probe, or none has a failure. */
export function weakestProbe({ probes }: Point): ProbeScore | null {
  const [weakest] = probes.toSorted(
    (a, b) => a.estimate.accuracy - b.estimate.accuracy || a.estimate.upper - b.estimate.upper,
  );
  return weakest && probes.length > 1 && weakest.passed < weakest.n ? weakest : null;
}

/** The answers that a figure counts, and no others. Pass it through `linkedView` to keep to the reader's runs. */
export function answersOf(row: ModelCurve, verdict: Verdict, length: string, probe?: string): Partial<View> {
  const point = pointAt(row, length);
  const score = probe === undefined ? point : point?.probes.find((each) => each.probe === probe);
  return {
    verdict,
    cell: { ...row.at, length, ...(probe !== undefined && { probe }) },
    filters: probe === undefined && row.hasOtherProbes ? { probe: row.probes } : {},
    outcome: score && score.errors + score.unscored > 0 ? ["pass", "fail"] : [],
  };
}

/** "20k tokens" and what ends it there, or why there is no safe length. */
export function safeText(summary: Summary, row: ModelRow): { value: string; why: string } {
  const { at, curve, safeLength, limit, firstBelow } = row;
  const target = targetText(summary.target);
  if (curve.length === 0) return { value: "Unknown", why: "its probes share no length" };
  const where = ({ length }: Limit) => (length === MISSING ? "" : ` at ${valueLabel("length", length)}`);
  const below = (miss: Limit) => {
    const some = miss.probes.length > 0 && miss.probes.length < row.probes.length;
    const names = miss.probes.map((probe) => probeName(summary, probe));
    return `below ${target}${where(miss)}${some ? ` on ${fewOf(names)}` : ""}`;
  };
  const value = safeLength === null ? null : lengthText({ length: safeLength, unit: at.unit });
  if (!limit) {
    if (!value) return { value: `Meets ${target}`, why: "no length given" };
    return { value, why: curve.length > 1 ? "longest tested" : "only length tested" };
  }
  if (limit.reason === "below") return { value: value ?? "None", why: below(limit) };
  const unsure = `too few trials to show ${target}${where(limit)}`;
  return { value: value ?? "Not shown", why: firstBelow ? `${unsure}; ${below(firstBelow)}` : unsure };
}

export function costText(score: ModelScore): string {
  const each = costPerPass(score);
  if (each !== null) return formatDollars(each, score.spend?.estimated);
  return totalCost(score) === null ? "unknown" : "no right answer";
}

/** "7 of 7", or "4 of 7, lacks retrieval and edit log". */
export function probesText(summary: Summary, { probes, missingProbes }: ModelRow): { value: string; why: string } {
  const lacks = missingProbes.map((probe) => probeName(summary, probe));
  return {
    value: `${probes.length} of ${summary.probes.length}`,
    why: lacks.length > 0 ? `lacks ${lacks.length > MOST_LACKS_NAMED ? fewOf(lacks) : listOf(lacks)}` : "",
  };
}

/** A column that would say nothing of this study is left out. */
export function columnsOf({ rows, probes }: Summary) {
  return {
    weakest: rows.some((row) => row.probes.length > 1),
    cost: rows.some(({ curve }) => curve.some((point) => totalCost(point) !== null)),
    probes: probes.length > 1,
  };
}

export const accuracyHeading = (length: string) =>
  length === MISSING ? "Accuracy" : `At ${valueLabel("length", length)}`;

/** The table in plain words, its header first. */
export function summaryTable(summary: Summary, length = usualLength(summary.rows)): string[][] {
  const columns = columnsOf(summary);
  const shown = [true, true, true, columns.weakest, columns.cost, columns.probes];
  const joined = ({ value, why }: { value: string; why: string }) => (why ? `${value}, ${why}` : value);
  const header = ["Model", "Safe up to", accuracyHeading(length), "Weakest probe", "Cost per right answer", "Probes"];
  const rows = summary.rows.map((row) => {
    const point = pointAt(row, length);
    const weakest = point && weakestProbe(point);
    const noWeakest = point && point.probes.length > 1 ? "none" : "–";
    return [
      row.name,
      joined(safeText(summary, row)),
      point ? formatAccuracy(point) : absenceText(row, length),
      weakest ? `${probeName(summary, weakest.probe)}, ${formatAccuracy(weakest)}` : noWeakest,
      point ? costText(point) : "–",
      joined(probesText(summary, row)),
    ];
  });
  return [header, ...rows].map((cells) => cells.filter((_, column) => shown[column]));
}

/** Why a row has no point at a length. */
export function absenceText({ lengthsLeftOut, probes }: ModelCurve, length: string): string {
  if (!lengthsLeftOut.includes(length)) return "not tested";
  return probes.length > 1 ? "not scored on every probe" : "no scored trial";
}
