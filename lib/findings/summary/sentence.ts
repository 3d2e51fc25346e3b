import { MISSING } from "@/lib/core/condition";
import { percent, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import type { BrokenControl } from "../trust/controls";
import { fewOf, lengthText, pointAt, probeName, targetText } from "./figures";
import type { ModelRow, Summary } from "./types";

type Known = Omit<Summary, "sentence" | "cautions">;

/** What can be said of a row. Rows of which the same is said share a clause. */
interface Claim {
  /** Good news first, then bad, then none. */
  order: number;
  verb: [one: string, many: string];
  rest: string;
}

const IS: Claim["verb"] = ["is", "are"];
const HAS: Claim["verb"] = ["has", "have"];
const HOLDS = 0;

/** Past these, nobody could repeat the sentence, so it counts the rows instead. */
const MOST_CLAUSES = 4;
const MOST_LETTERS = 320;

/** " on counting", where only some of the row's probes are meant. */
function onProbes(summary: Known, row: ModelRow, probes: string[]): string {
  if (probes.length === 0 || probes.length === row.probes.length) return "";
  return ` on ${fewOf(probes.map((probe) => probeName(summary, probe)))}`;
}

/** How far a row that gets worse is safe. A bare "safe up to" its longest length would seem to deny the fall. */
function safeDespite(summary: Known, { at, curve, safeLength, limit }: ModelRow): string {
  if (safeLength === null || safeLength === "0") return "";
  const reach = lengthText({ length: safeLength, unit: at.unit });
  if (!limit) return `, yet still above ${targetText(summary.target)} up to ${reach}`;
  return safeLength === curve[0]?.length ? ` (shown to be safe only at ${reach})` : ` (safe up to ${reach})`;
}

function claimOf(summary: Known, row: ModelRow): Claim {
  const { at, curve, finding, decline, safeLength, limit, firstBelow } = row;
  const target = targetText(summary.target);
  const text = (length: string) => lengthText({ length, unit: at.unit });
  const [shortest] = curve;
  if (!shortest && !decline) return { order: 5, verb: HAS, rest: "no length that all probes share" };

  let below = "";
  if (firstBelow) {
    const { length, probes } = firstBelow;
    const even = length === shortest?.length && curve.length > 1 ? " even" : "";
    const where = length === MISSING ? "" : `${even} at ${text(length)}`;
    const whole = (pointAt(row, length)?.estimate.upper ?? 1) < summary.target;
    below = `below ${target}${whole ? "" : onProbes(summary, row, probes)}${where}`;
  }
  if (decline) {
    const { probes, fall } = decline;
    const size = fall ? `, from ${percent(fall.from, 0)}% to ${percent(fall.to, 0)}%` : "";
    const rest = `worse with length${onProbes(summary, row, probes)}${size}${safeDespite(summary, row)}`;
    return { order: 2, verb: ["gets", "get"], rest };
  }
  if (shortest && curve.length === 1 && !limit) {
    const rest = safeLength === null ? target : `${target} at ${text(safeLength)}`;
    return { order: 1, verb: ["meets", "meet"], rest };
  }
  if (safeLength !== null) {
    if (!limit && finding === "flat") return { order: HOLDS, verb: ["holds", "hold"], rest: `to ${text(safeLength)}` };
    const rest = `above ${target} up to ${text(safeLength)}${below && ` (${below})`}`;
    return { order: 1, verb: ["stays", "stay"], rest };
  }
  return below
    ? { order: 3, verb: IS, rest: below }
    : { order: 4, verb: HAS, rest: `too few trials to show ${target}` };
}

/** The largest drop from the shortest length that the rows' trials leave possible. */
function withinText(rows: ModelRow[]): string {
  const points = 100 * Math.max(...rows.map(({ drop }) => drop?.upper ?? 0));
  return points <= 1 ? ", within 1 point" : `, within about ${plural(Math.round(points), "point")}`;
}

function clauses(summary: Known): string[] {
  const claims = summary.rows.map((row) => ({ row, ...claimOf(summary, row) }));
  const groups = groupBy(
    claims.toSorted((a, b) => a.order - b.order),
    ({ verb, rest }) => `${verb[0]} ${rest}`,
  );
  return [...groups.values()].flatMap((group) => {
    if (!group[0]) return [];
    const { order, verb, rest } = group[0];
    const rows = group.map(({ row }) => row);
    const names = fewOf(rows.map(({ name }) => name));
    return `${names} ${verb[rows.length > 1 ? 1 : 0]} ${rest}${order === HOLDS ? withinText(rows) : ""}.`;
  });
}

/** How far the rows stay safe. Names are given only where the rows can be ranked. */
function reachRemark({ rows, target, comparable }: Known): string {
  const goal = targetText(target);
  const spans = rows.some(({ curve }) => curve.length > 1);
  const safe = rows.filter(({ curve: [shortest], safeLength, limit }) =>
    spans ? safeLength !== null && safeLength !== shortest?.length : shortest && !limit,
  );
  const [best] = safe;
  if (spans && comparable && best?.safeLength) {
    const longest = safe.filter(({ safeLength }) => safeLength === best.safeLength);
    const names = longest.map(({ name }) => name);
    const lead = longest.every(({ decline }) => decline) ? "Even so, " : "";
    const reach = lengthText({ length: best.safeLength, unit: best.at.unit });
    return `${lead}${fewOf(names)} ${names.length > 1 ? "are" : "is"} safe the longest: above ${goal} up to ${reach}.`;
  }
  const claim = spans ? `stay above ${goal} past the shortest length` : `meet ${goal}`;
  const unsure = rows.filter(
    (row) => !safe.includes(row) && row.limit?.reason === "underpowered" && !row.firstBelow && !row.decline,
  ).length;
  const who = best ? plural(safe.length, "is", "are") : "None is";
  return `${who} shown to ${claim}${unsure > 0 ? `, and ${plural(unsure, "has", "have")} too few trials to tell` : ""}.`;
}

/** Of many rows, how many get worse and how far any is safe. */
function overview(summary: Known): string[] {
  const { rows } = summary;
  const models = new Set(rows.map(({ at }) => at.model)).size;
  const all = plural(rows.length, models === rows.length ? "model" : "model setting");
  const declines = rows.flatMap(({ decline }) => decline ?? []);
  if (declines.length === 0) return [`Of ${all}, none is shown to get worse with length.`, reachRemark(summary)];
  const falls = declines.flatMap(({ fall }) => fall ?? []);
  const [worst] = falls.toSorted((a, b) => b.from - b.to - (a.from - a.to));
  const lead = declines.length > 1 ? "the worst " : "";
  const size = worst ? `, ${lead}from ${percent(worst.from, 0)}% to ${percent(worst.to, 0)}%` : "";
  return [`Of ${all}, ${plural(declines.length, "gets", "get")} worse with length${size}.`, reachRemark(summary)];
}

function lengthRemark(rows: ModelRow[]): string[] {
  if (rows.some(({ finding, curve }) => finding !== null || curve.length === 0)) return [];
  if (rows.every(({ at }) => at.unit === MISSING)) return ["The trials give no lengths."];
  const one = rows.every(({ curve }) => curve.length === 1);
  return [one ? "One length can show no trend." : "The lengths are too close to show a trend."];
}

function controlRemarks({ rows }: Known, broken: BrokenControl[]): string[] {
  const affected = (status: BrokenControl["status"]) =>
    rows
      .filter(({ at, probes }) =>
        broken.some(
          (control) =>
            control.status === status && control.at.model === at.model && probes.includes(control.at.probe ?? MISSING),
        ),
      )
      .map(({ name }) => name);
  const leaks = affected("leaks");
  const fails = affected("fails");
  return [
    leaks.length > 0 &&
      `But the no-needle control leaks for ${fewOf(leaks)}, so a pass need not mean that the fact was read.`,
    fails.length > 0 && `The counterfactual control fails for ${fewOf(fails)}: a correction is not reliably followed.`,
  ].filter((text) => text !== false);
}

/** What a manager could repeat. It carries the doubts that would make it untrue on its own. */
export function summarySentence(summary: Known, broken: BrokenControl[]): string {
  if (summary.rows.length === 0) return "No trial with the needle present has been scored.";
  const each = clauses(summary);
  const tooLong = each.length > MOST_CLAUSES || (each.length > 2 && each.join(" ").length > MOST_LETTERS);
  return [
    ...(summary.simulated ? ["Simulated data."] : []),
    ...(tooLong ? overview(summary) : each),
    ...lengthRemark(summary.rows),
    ...controlRemarks(summary, broken),
  ].join(" ");
}
