import type { Estimate } from "@/lib/core/cell";
import { coordinateEntries, type Coordinates, MISSING } from "@/lib/core/condition";
import { CONTINUOUS } from "@/lib/core/study";
import { formatBounds, formatCount, formatDollars, percent, plural, points, uncounted } from "@/lib/core/format";
import { type Namer, valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import { fewOf } from "@/lib/findings/summary/figures";
import { DEFAULT_MARGIN } from "@/lib/findings/types";
import { findStrategy } from "@/lib/runs/episodes/strategies/registry";
import { titleOf } from "./measure";
import { type BestInterval, type Difference, type SetUp, SIZE, type Usage, type Way, type WordedSetUp } from "./types";

type Compared = Way & { difference: Difference };

/** A strategy's title in the middle of a sentence. A name from another tool's file keeps its case. */
const inline = (strategy: string) => (findStrategy(strategy) ? titleOf(strategy).toLowerCase() : titleOf(strategy));

/** Shares in points, all alike: whole, unless that would lose one of them. */
function inPoints(...shares: number[]): string[] {
  const digits = shares.every((share) => Math.abs(share) >= 0.015) ? 0 : 1;
  return shares.map((share) => `${share < 0 ? "−" : ""}${percent(Math.abs(share), digits)}`);
}

/** "14 points more than one long run [9, 19]". The bounds run the same way as the words. */
function gapText({ estimate, lower, upper, p, episodes }: Difference, other: string): string {
  const bounds = lower === null || upper === null || p === null ? [] : estimate < 0 ? [-upper, -lower] : [lower, upper];
  const [size = "", ...edges] = inPoints(Math.abs(estimate), ...bounds);
  const gap = estimate === 0 ? "the same as" : `${size} points ${estimate > 0 ? "more" : "less"} than`;
  if (edges.length > 0) return `${gap} ${other} [${edges.join(", ")}]`;
  return episodes > 1 ? `${gap} ${other} in each of ${plural(episodes, "episode")}` : `${gap} ${other}`;
}

/** "70% fewer tokens", or null where that is unknown. */
export function savingText({ tokenRatio: ratio }: Difference): string | null {
  if (ratio === null) return null;
  if (ratio >= 2) return `${ratio.toFixed(1)} times the tokens`;
  if (Math.abs(ratio - 1) < 0.005) return "about as many tokens";
  return `${percent(Math.abs(ratio - 1), 0)}% ${ratio < 1 ? "fewer" : "more"} tokens`;
}

function scoredText({ strategy, difference }: Compared): string {
  const saving = savingText(difference);
  return `${titleOf(strategy)} scored ${gapText(difference, "one long run")}${saving ? `, with ${saving}` : ""}.`;
}

const ratioOf = ({ difference }: Compared) => difference.tokenRatio ?? 1;

/** What the episodes show, and the ways that it names. */
function claimOf(compared: Compared[]): { text: string; named: Compared[] } | null {
  const ranked = compared.toSorted((a, b) => b.difference.estimate - a.difference.estimate || ratioOf(a) - ratioOf(b));
  const having = (finding: Difference["finding"]) => ranked.filter(({ difference }) => difference.finding === finding);
  const [best] = having("better");
  const worst = having("worse").at(-1);
  const [cheapest] = having("same").sort((a, b) => ratioOf(a) - ratioOf(b));
  const open = having("unclear").filter(({ difference: { upper, p } }) => p === null || (upper ?? 1) > DEFAULT_MARGIN);
  const [hope] = open.length > 0 ? open : having("unclear");

  if (best) {
    const named = worst ? [best, worst] : [best];
    return { text: named.map(scoredText).join(" "), named };
  }
  const lead = compared.length > 1 && open.length === 0 ? "No strategy beat one long run. " : "";
  if (worst) {
    const rest =
      open.length > 0 ? ` There are too few episodes to judge ${fewOf(open.map((way) => inline(way.strategy)))}.` : "";
    return { text: lead + scoredText(worst) + rest, named: [worst] };
  }
  if (cheapest && open.length === 0) return { text: lead + scoredText(cheapest), named: [cheapest] };
  if (!hope) return null;
  const { episodes, p } = hope.difference;
  const count = p === null && episodes > 1 ? "" : `in ${formatCount(episodes)}, `;
  const gap = gapText(hope.difference, "one long run");
  return { text: `Too few episodes to tell: ${count}${inline(hope.strategy)} scored ${gap}.`, named: [hope] };
}

/** Below this, what errors could change does not show in whole points. */
const LEAST_DOUBT = 0.005;

/** What a manager could repeat. It carries the doubts that would make it untrue on its own. */
function sentenceOf({ ways }: SetUp): string {
  const compared = ways.filter((way): way is Compared => way.difference !== null);
  const reference = ways.filter(({ strategy }) => strategy === CONTINUOUS);
  const claim = claimOf(compared);
  if (!claim) {
    if (reference.length === 0) return "One long run (continuous) was not played, so there is nothing to compare with.";
    if (ways.length === 1) return "There is only one long run, and no strategy to compare with it.";
    return "Too few episodes to tell: none is finished under both one long run and another strategy.";
  }
  const unfinished = [...reference, ...claim.named].reduce((sum, way) => sum + way.unfinished, 0);
  const doubt = Math.max(...claim.named.map(({ difference }) => difference.doubt));
  return [
    claim.text,
    reference.some(({ overflowed }) => overflowed > 0) &&
      "One long run filled the window, and failed the turns that were left.",
    unfinished > 0 && `That leaves out ${plural(unfinished, "unfinished episode")}.`,
    doubt >= LEAST_DOUBT && `Errors and unscored answers could move it by ${inPoints(doubt).join()} points.`,
    claim.named.some(({ difference }) => difference.unlike > 0) && "But the two were not asked the same questions.",
  ]
    .filter(Boolean)
    .join(" ");
}

function cautionsOf({ ways, plays }: SetUp): string[] {
  const where = (count: (way: Way) => number, say: (list: string) => string) => {
    const some = ways.filter((way) => count(way) > 0);
    return some.length === 0
      ? []
      : say(fewOf(some.map((way) => `${formatCount(count(way))} under ${inline(way.strategy)}`)));
  };
  const doubt = ways.reduce((most, { difference }) => Math.max(most, difference?.doubt ?? 0), 0);
  const moved =
    doubt > 1e-9 ? ` Had they been scored, a difference could move by up to ${inPoints(doubt).join()} points.` : "";
  const nameless = plays.some(({ item, seed }) => item === MISSING && seed === MISSING);
  return [
    where(
      ({ unfinished }) => unfinished,
      (list) =>
        `Unfinished episodes are left out: ${list}. If the hard ones are those that stopped, the figures are too kind.`,
    ),
    where(
      ({ errors, unscored }) => errors + unscored,
      (list) => `Errors and unscored answers are not counted: ${list}.${moved}`,
    ),
    where(
      ({ overflowed }) => overflowed,
      (list) => `Answers that could not be asked because the window was full count as failures: ${list}.`,
    ),
    where(
      ({ claimed }) => claimed,
      (list) => `Answers that were left when the model claimed to be done count as failures: ${list}.`,
    ),
    where(
      ({ difference }) => difference?.unlike ?? 0,
      (list) =>
        `Some episodes were not asked the same turns and probes as in one long run, so the difference is not like with like: ${list}.`,
    ),
    nameless ? "Trials with no item count as one episode. Import them with each episode's name as the item." : [],
  ].flat();
}

const ON_ERROR_WORDS = new Map([
  ["none", "leaving mistakes"],
  ["correct", "correcting mistakes"],
  ["rollback", "rolling back mistakes"],
]);

export function settingText(name: string, value: string): string {
  if (name === SIZE && value !== MISSING) return displayLine(value);
  if (name === "baseline" && /^\d+$/.test(value))
    return value === "0" ? "no unused tools" : `${valueLabel("length", value)} of unused tools`;
  const words = name === "on_error" ? ON_ERROR_WORDS.get(value) : undefined;
  return words ?? displayLine(value === MISSING ? valueLabel(name, value) : `${name} ${value}`);
}

/** A set-up is named by its model, and by whatever else differs among those shown. */
export function worded(setUps: SetUp[], { label }: Namer): WordedSetUp[] {
  const first = setUps[0]?.at ?? {};
  const differing = Object.keys(first).filter((name) => setUps.some(({ at }) => at[name] !== first[name]));
  const nameOf = (at: Coordinates) => [
    displayLine(label("model", at.model ?? MISSING)),
    ...coordinateEntries(at).flatMap(([name, value]) =>
      name !== "model" && differing.includes(name) ? settingText(name, value) : [],
    ),
  ];
  return setUps.map((setUp) => ({
    ...setUp,
    key: Object.values(setUp.at).filter(Boolean).join("/"),
    name: nameOf(setUp.at).join(" · "),
    sentence: sentenceOf(setUp),
    cautions: cautionsOf(setUp),
  }));
}

export function intervalText({ strategy, runnerUp, difference, rivals, cheapest }: BestInterval): string {
  if (rivals.length === 0) return `${titleOf(strategy)} is best: it scored ${gapText(difference, inline(runnerUp))}.`;
  const lead = `${titleOf(strategy)} scored ${gapText(difference, inline(runnerUp))}`;
  const verdict =
    difference.finding === "same" ? "so the interval hardly matters" : "but the episodes are too few to name a best";
  return `${lead}, ${verdict}.${cheapest === null ? "" : ` Of the closest, ${inline(cheapest)} uses the fewest tokens.`}`;
}

export const estimateText = (estimate: Estimate) => `${percent(estimate.accuracy)}% ${formatBounds(estimate)}`;

/** "+14.2 [+9.1, +19.3]", in points. */
export function differenceText({ estimate, lower, upper }: Difference): string {
  return points(estimate) + (lower === null || upper === null ? "" : ` [${points(lower)}, ${points(upper)}]`);
}

export const FINDING_WORDS: Record<Difference["finding"], string> = {
  better: "better",
  worse: "worse",
  same: `within ${DEFAULT_MARGIN * 100} points`,
  unclear: "too few episodes",
};

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export const tokensText = (tokens: number | null) =>
  tokens === null ? "unknown" : compact.format(tokens).replace("K", "k");
export const costText = ({ cost, estimated }: Usage) => (cost === null ? "unknown" : formatDollars(cost, estimated));

/** "2 unfinished, 3 errors": what stands beside a way's episodes. */
export function besideText(way: Way): string {
  return [
    way.unfinished > 0 && `${formatCount(way.unfinished)} unfinished`,
    uncounted(way),
    way.overflowed > 0 && "filled the window",
    way.claimed > 0 && "claimed to be done early",
  ]
    .filter(Boolean)
    .join(", ");
}

/** A column that would say nothing of this set-up is left out. */
export const columnsOf = (ways: Way[]) => ({
  tokens: ways.some(({ perEpisode }) => perEpisode.tokens !== null),
  cost: ways.some(({ perEpisode }) => perEpisode.cost !== null),
});

/** The table in plain words, its header first. */
export function waysTable(ways: Way[]): string[][] {
  const { tokens, cost } = columnsOf(ways);
  const header = ["Strategy", "Episodes", "Accuracy", "Points against one long run", "Tokens each", "Cost each"];
  const rows = ways.map((way) => [
    displayLine(way.strategy),
    [formatCount(way.episodes), besideText(way)].filter(Boolean).join(", and "),
    way.estimate ? estimateText(way.estimate) : "–",
    way.difference ? `${differenceText(way.difference)}, ${FINDING_WORDS[way.difference.finding]}` : "–",
    tokensText(way.perEpisode.tokens),
    costText(way.perEpisode),
  ]);
  const shown = [true, true, true, true, tokens, cost];
  return [header, ...rows].map((cells) => cells.filter((_, column) => shown[column]));
}

export const NO_EPISODES =
  "Play some with rotmap run --preset strategies, or import your own with --factor strategy --factor turn.";
