import { costPerPass } from "@/lib/core/cell";
import {
  formatAccuracy,
  formatDollars,
  formatScore,
  formatSeconds,
  meanScoreText,
  percent,
  plural,
  points,
} from "@/lib/core/format";
import type { Colouring } from "@/lib/core/view";
import { type Look, meetsTarget, shareOf } from "./colour";
import type { Detail } from "./grid-layout";
import type { MapCell } from "./heatmap";
import { isUsage, type UsageColouring, USAGES } from "./usage";

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

const shortCount = (count: number) => compact.format(count).replace("K", "k");

/** A bound in few digits. Where rounding would reach 0 or 100, it keeps a decimal and rounds outwards. */
function shortBound(share: number, outwards: (value: number) => number): string {
  const text = percent(share, 0);
  return text.includes(".") ? String(outwards(share * 1000) / 10) : text;
}

/** A whole percent, with decimals where rounding would carry it across the target. */
function shortAccuracy(share: number, target: number): string {
  const texts = [0, 1, 2, 3].map((digits) => percent(share, digits));
  return texts.find((text) => Number(text) >= target === meetsTarget(share, target)) ?? percent(share, 4);
}

function usageText(cell: MapCell, colouring: UsageColouring) {
  const { spend, latency, passed, n } = cell;
  if (colouring === "latency" && latency) {
    return { figure: formatSeconds(latency.median), below: "median", n: `n ${shortCount(latency.timed)}` };
  }
  if (colouring === "latency" || spend?.missing !== 0) return { figure: "–", below: "unknown", n: "" };
  const each = costPerPass(cell);
  const figure = each === null ? "–" : formatDollars(each, spend.estimated);
  return { figure, below: `${shortCount(passed)} right`, n: `n ${shortCount(n)}` };
}

function wordsOf(cell: MapCell, { color, target }: Look) {
  if (isUsage(color)) return usageText(cell, color);
  const { estimate, change, n, errors, unscored, score } = cell;
  if (!estimate) {
    const below = errors === 0 ? "unscored" : unscored > 0 ? "no score" : errors === 1 ? "error" : "errors";
    return { figure: unscored === 0 ? "err" : "–", below: shortCount(errors + unscored), n: below };
  }
  if (color === "score") {
    if (!score) return { figure: "–", below: "no score", n: "" };
    return { figure: formatScore(score), below: `of ${score.max}`, n: `n ${shortCount(score.graded)}` };
  }
  return {
    figure: color === "change" && change ? points(change, 0) : shortAccuracy(estimate.accuracy, target),
    below: `${shortBound(estimate.lower, Math.floor)}–${shortBound(estimate.upper, Math.ceil)}`,
    n: `n ${shortCount(n)}`,
  };
}

/** What is written in a cell: its figure and, where there is room, two lines under it. */
export function cellText(cell: MapCell, look: Look) {
  const words = wordsOf(cell, look);
  const share = shareOf(cell, look.color);
  return {
    ...words,
    figure: cell.lacks ? `${words.figure}*` : words.figure,
    stressed: look.color === "change" ? Boolean(cell.change) : share !== null && !meetsTarget(share, look.target),
  };
}

/** A mean score, a cost and a latency have no bounds. */
export const drawsInterval = (color: Colouring) => color !== "score" && !isUsage(color);

/** A figure with no interval under it needs its n. */
export function detailOf({ color, bounds }: Look): Detail {
  if (bounds === "printed") return "always";
  return drawsInterval(color) ? "where-room" : "unless-dense";
}

export const isPartlyScored = (cell: MapCell) => cell.estimate !== null && cell.errors + cell.unscored > 0;

/** All that a cell says, for its tooltip and for a screen reader. */
export function describeCell(cell: MapCell, color: Colouring): string {
  return [
    formatAccuracy(cell),
    cell.score && `mean score ${meanScoreText(cell.score)}`,
    isUsage(color) && (USAGES[color].describe(cell) ?? `${color} unknown`),
    cell.change && `${points(cell.change)} points against the other verdict`,
    cell.flagged > 0 && plural(cell.flagged, "flagged answer"),
    cell.lacks && "not comparable, as the models have different probes",
  ]
    .filter(Boolean)
    .join("; ");
}
