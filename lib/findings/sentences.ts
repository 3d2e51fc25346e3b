import { MISSING } from "@/lib/core/condition";
import { formatAccuracy, formatCount, percent, plural } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import type { Verdict } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import type { TrialsNeeded } from "./precision";
import {
  ALPHA,
  type Arm,
  type Finding,
  type FindingKind,
  type ItemModel,
  type Phrase,
  type Scored,
  type SeriesKey,
  type StudyFinding,
} from "./types";

export const KIND_NAMES: Record<FindingKind, string> = {
  rot: "Rot",
  declines: "Gets worse",
  floor: "Fails from the start",
  flat: "Holds",
  dip: "Dips",
  underpowered: "Too few trials",
};

/** A bare "at 0" would read as a score. */
export const lengthLabel = ({ unit }: SeriesKey, length: string) =>
  length === "0" ? "length 0" : coordinatesLabel({ length, unit });

/** "= 0.011" or "< 0.001", to follow a "p". */
export function formatP(p: number): string {
  return p < 0.001 ? "< 0.001" : `= ${p.toFixed(p < 0.1 ? 3 : 2)}`;
}

/** "14 points", or "3.1 points" where a whole number would be too coarse. */
export const pointsText = (share: number) => `${percent(Math.max(0, share), share < 0.1 ? 1 : 0)} points`;

/** With fewer trials than this, a percentage says more than is known. */
const FEW_TRIALS = 10;

function figure(scored: Scored, answers: Partial<View>, digits = 0): Phrase[number] {
  const { passed, n, estimate } = scored;
  const text = n < FEW_TRIALS ? `${passed} of ${n}` : `${percent(estimate.accuracy, digits)}%`;
  return { text, detail: formatAccuracy({ ...scored, errors: 0, unscored: 0 }), answers };
}

/** How much worse a series gets, in words. The strong ones need a fall that is both large and sure. */
export function worsening({ fall, drop }: Pick<Finding, "fall" | "drop">): string {
  if (!fall || !drop) return "gets worse";
  if (fall.estimate >= 0.5 && fall.lower >= 0.25) return "collapses";
  if (fall.estimate >= 0.2 && fall.lower >= 0.1) return "gets much worse";
  return fall.estimate < 0.05 && drop.upper < 0.1 ? "gets slightly worse" : "gets worse";
}

function oneLengthSentence({ at, lengths, total, estimate }: Finding, verdict: Verdict): Phrase {
  if (!estimate) return ["No trial passed or failed, so there is no finding."];
  const shortest = lengthLabel(at, lengths[0]?.length ?? MISSING);
  const longest = lengthLabel(at, lengths.at(-1)?.length ?? MISSING);
  const accuracy = figure({ ...total, estimate }, { verdict, cell: at });
  return lengths.length === 1
    ? ["One length can show no trend: ", accuracy, ` at ${shortest}.`]
    : [`Lengths from ${shortest} to ${longest} count as one, and can show no trend: `, accuracy, " over all."];
}

/** One plain sentence for a series. It does not name the series. */
export function findingSentence(series: Finding, verdict: Verdict): Phrase {
  const { finding, lengths, drop, fall, at } = series;
  const [shortest] = lengths;
  const lowest = lengths.find(({ length }) => length === fall?.length);
  if (!finding || !drop || !fall || !shortest || !lowest) return oneLengthSentence(series, verdict);
  const digits = fall.estimate > 0 && fall.estimate < 0.02 ? 1 : 0;
  const accuracyAt = (point: typeof shortest) => [
    figure(point, { verdict, cell: { ...at, length: point.length } }, digits),
    ` at ${lengthLabel(at, point.length)}`,
  ];
  const from = accuracyAt(shortest);
  const fromTo = ["from ", ...from, " to ", ...accuracyAt(lowest)];
  // The trend is taken within items and positions, and pooling them can hide it.
  const worse =
    fall.estimate > 0
      ? [`It ${worsening(series)} with length, `, ...fromTo]
      : ["Like for like it gets worse with length, though no length is below its ", ...from];
  const bound = { text: pointsText(drop.upper), answers: { verdict, cell: at } };
  switch (finding) {
    case "rot":
      return [...worse, ", even when the fact is next to the question."];
    case "declines":
      return [...worse, series.fallsWhenFar ? ", mostly when the fact is far from the question." : "."];
    case "floor":
      return ["It already fails at the shortest length, with ", ...from, ": check the probe and the scorer."];
    case "flat": {
      const holds = `It holds to ${lengthLabel(at, lengths.at(-1)?.length ?? MISSING)}: `;
      return drop.upper > 0
        ? [holds, "at most ", bound, " below its ", ...from, "."]
        : [holds, "every longer length is above its ", ...from, "."];
    }
    case "dip":
      return ["It dips ", ...fromTo, ", with no trend: a place to look."];
    case "underpowered":
      return ["Too few trials: it could be up to ", bound, ` worse at ${lengthLabel(at, drop.length)}.`];
  }
}

const ARM_PLACES: Record<Arm, string> = { front: "at the front", mid: "in the middle", end: "at the end" };

export function positionSentence({ at, arms, againstEnd }: Finding, verdict: Verdict): Phrase | null {
  const differing = arms.filter(({ arm }) => (againstEnd[arm]?.adjusted ?? 1) < ALPHA);
  if (differing.length === 0) return null;
  const parts = [...differing, ...arms.filter(({ arm }) => arm === "end")].flatMap((own, index) => [
    ", ",
    figure(own, { verdict, cell: at, filters: { position: own.positions } }),
    ` ${index === 0 ? "with the fact " : ""}${ARM_PLACES[own.arm]}`,
  ]);
  return ["Position matters: ", ...parts.slice(1), "."];
}

/** The findings that say something is wrong with a model. */
export function isAlarm(kind: FindingKind | null): boolean {
  return kind === "rot" || kind === "declines" || kind === "floor" || kind === "dip";
}

/** Whether a series is shown with its chart. The others are folded. */
export const isNotable = ({ finding, positionEffect }: Finding) => isAlarm(finding) || positionEffect;

/** With fewer items than this, what is estimated across them is itself noisy, and tends to look too sure. */
export const ROUGH_BELOW = 20;

/** The item model in plain words, for a series that gets worse. */
export function effectSentence({ finding }: Finding, model: ItemModel | null): string | null {
  if (!model || model.slope >= 0 || (finding !== "rot" && finding !== "declines")) return null;
  const cut = (errors: number) => -Math.expm1(model.slope + errors * model.standardError);
  const [least, most] = [cut(1.96), cut(-1.96)];
  const range = least > 0 ? `${percent(least, 0)}% to ${percent(most, 0)}%` : `from nothing to ${percent(most, 0)}%`;
  const rough = model.items < ROUGH_BELOW ? ` That is rough, as it rests on ${model.items} items.` : "";
  return `Each doubling of length cuts the odds of a right answer by about ${percent(cut(0), 0)}% (${range}).${rough}`;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function needSentence(plan: TrialsNeeded | null): string | null {
  return (
    plan &&
    `What it would take: ${plural(plan.trials, "more trial")}, for ${formatCount(plan.perLength)} at each length.`
  );
}

export function totalNeedSentence(plans: TrialsNeeded[]): string {
  const sum = (field: "trials" | "tokens") => plans.reduce((total, plan) => total + (plan[field] ?? 0), 0);
  const tokens = plans.every((plan) => plan.tokens) ? `, about ${compact.format(sum("tokens"))} input tokens` : "";
  return `What it would take: ${plural(sum("trials"), "more trial")}${tokens}.`;
}

const PREDICATES: Record<FindingKind, string> = {
  rot: "shows rot",
  declines: "gets worse",
  floor: "fails from the start",
  flat: "holds",
  dip: "dips",
  underpowered: "has too few trials",
};

const predicate = (kind: FindingKind | null) => (kind ? PREDICATES[kind] : "has no finding");

/** What to say when an alarm comes or goes with the verdict. */
export function verdictSentence({ at, byVerdict }: StudyFinding): Phrase | null {
  const { rescored, reviewed } = byVerdict;
  // A log that gave no outcomes does not disagree with the scorer.
  const logged = byVerdict.logged ?? rescored;
  const said: Phrase = [];
  const matters = (a: FindingKind | null, b: FindingKind | null) => a !== b && (isAlarm(a) || isAlarm(b));
  if (matters(logged, rescored)) {
    const cause = !isAlarm(rescored)
      ? "that is gone: the scorer made it"
      : `it ${predicate(rescored)}: the finding depends on the scorer`;
    said.push(
      `As logged it ${predicate(logged)}. Rescored, ${cause}. `,
      { text: "Read the answers that changed", answers: { cell: at, only: ["changed"] } },
      ". ",
    );
  }
  if (matters(rescored, reviewed)) {
    said.push(
      `Rescored it ${predicate(rescored)}; with `,
      { text: "upheld flags", answers: { cell: at, only: ["flagged"] } },
      ` applied it ${predicate(reviewed)}.`,
    );
  }
  return said.length > 0 ? said : null;
}

/** The answer to "does it get worse?", which never says "no" for a series that could not have shown it. */
export function headline(findings: Finding[]): string {
  const count = (...kinds: FindingKind[]) =>
    findings.filter(({ finding }) => finding && kinds.includes(finding)).length;
  const tested = findings.filter(({ finding }) => finding !== null).length;
  if (tested === 0) return "No model was run on a probe at two lengths, so none can show a trend.";
  const perfect = findings.filter(
    ({ finding, total }) => finding === "underpowered" && total.passed === total.n,
  ).length;
  const parts = [
    { count: count("rot", "declines"), one: "gets worse with length", many: "get worse with length" },
    { count: count("floor"), one: "fails from the start", many: "fail from the start" },
    { count: count("dip"), one: "dips", many: "dip" },
    { count: count("flat"), one: "holds", many: "hold" },
    { count: count("underpowered") - perfect, one: "needs more trials", many: "need more trials" },
    { count: perfect, one: "never failed, though it has few trials", many: "never failed, though each has few trials" },
  ].flatMap((part) => (part.count > 0 ? plural(part.count, part.one, part.many) : []));
  const lead = count("rot", "declines", "floor", "dip") === 0 ? "Nothing is shown to get worse. " : "";
  return `${lead}Of ${plural(tested, "pair")} of model and probe, ${new Intl.ListFormat("en").format(parts)}.`;
}
