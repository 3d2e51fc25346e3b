import { interpolateOranges, interpolateOrRd, interpolatePurples } from "d3-scale-chromatic";
import { costPerPass } from "@/lib/core/cell";
import { formatDollars, formatScore, formatSeconds, percent, points } from "@/lib/core/format";
import type { Colouring } from "@/lib/core/view";
import type { MapCell } from "./heatmap";
import { isUsage, levelOf, type Range, type UsageColouring } from "./usage";

export type Theme = "light" | "dark";

export interface Paint {
  fill: string;
  ink: string;
}

type Rgb = number[];

// Blue against orange stays apart under every common colour blindness, and lightness alone orders the oranges.
const THEMES = {
  light: { page: [255, 255, 255], calm: [203, 223, 243], gain: [33, 102, 172], quietInk: "#525d6d" },
  dark: { page: [17, 19, 23], calm: [27, 54, 84], gain: [110, 175, 240], quietInk: "#a6b2c3" },
};

const parse = (css: string): Rgb => (css.match(/\d+/g) ?? []).map(Number);
const mix = (from: Rgb, to: Rgb, share: number) => from.map((value, i) => value + ((to[i] ?? value) - value) * share);
const hex = (rgb: Rgb) => `#${rgb.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;

/** WCAG's relative luminance. Black and white text have equal contrast at 0.179. */
function luminance(rgb: Rgb): number {
  const [red = 0, green = 0, blue = 0] = rgb.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function painted(rgb: Rgb): Paint {
  return { fill: hex(rgb), ink: luminance(rgb) > 0.179 ? "#000000" : "#ffffff" };
}

/** The colour of a shortfall from 100%. It rises fastest near 0, where most cells are. */
function heat(shortfall: number, theme: Theme): Rgb {
  const level = shortfall ** 0.75;
  if (theme === "light") return parse(interpolateOrRd(0.14 + 0.72 * level));
  return mix(THEMES.dark.page, parse(interpolateOranges(0.78 - 0.3 * level)), 0.28 + 0.72 * level);
}

/** Colour fades as the bounds widen, so that 2 of 2 is nearly blank beside 120 of 120. */
export function paintShare(share: number, width: number, theme: Theme): Paint {
  const { page, calm, quietInk } = THEMES[theme];
  if (share === 1) return { fill: hex(mix(page, calm, 0.25 + 0.75 * (1 - width) ** 2.5)), ink: quietInk };
  return painted(mix(page, heat(1 - share, theme), 1 - 0.6 * width ** 2));
}

export function paintChange(change: number, theme: Theme): Paint {
  const { page, calm, gain, quietInk } = THEMES[theme];
  if (change === 0) return { fill: hex(mix(page, calm, 0.14)), ink: quietInk };
  return painted(change < 0 ? heat(-change, theme) : mix(page, gain, 0.25 + 0.75 * change ** 0.75));
}

/** A cost or a latency, from the least at 0 to the most at 1. It has a hue of its own, as dear is not wrong. */
export function paintLevel(level: number, theme: Theme): Paint {
  if (theme === "light") return painted(parse(interpolatePurples(0.12 + 0.78 * level)));
  return painted(mix(THEMES.dark.page, [190, 165, 255], 0.14 + 0.81 * level));
}

/** Null where the cell has nothing to colour by. `range` is the scale of a cost or a latency. */
export function paintCell(cell: MapCell, colouring: Colouring, theme: Theme, range: Range | null = null): Paint | null {
  if (isUsage(colouring)) {
    const level = levelOf(cell, colouring, range);
    return level === null ? null : paintLevel(level, theme);
  }
  const { estimate, change, score } = cell;
  if (!estimate) return null;
  switch (colouring) {
    case "accuracy":
      return paintShare(estimate.accuracy, estimate.upper - estimate.lower, theme);
    case "lower":
      return paintShare(estimate.lower, 0, theme);
    case "score":
      return score && paintShare((score.mean - score.min) / (score.max - score.min), 0, theme);
    case "change":
      return typeof change === "number" ? paintChange(change, theme) : null;
  }
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact" });

const shortCount = (count: number) => compact.format(count).replace("K", "k");

/** A bound in few digits. Where rounding would reach 0 or 100, it keeps a decimal and rounds outwards. */
function shortBound(share: number, outwards: (value: number) => number): string {
  const text = percent(share, 0);
  return text.includes(".") ? String(outwards(share * 1000) / 10) : text;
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

/** What is written in a cell: its figure, then its bounds, then n. */
export function cellText(cell: MapCell, colouring: Colouring) {
  if (isUsage(colouring)) return { ...usageText(cell, colouring), stressed: false };
  const { estimate, change, n, errors, unscored, score } = cell;
  if (!estimate) {
    const below = errors === 0 ? "unscored" : unscored > 0 ? "no score" : errors === 1 ? "error" : "errors";
    return { figure: shortCount(errors + unscored), n: "", below, stressed: false };
  }
  if (colouring === "score" && score) {
    return {
      figure: formatScore(score),
      n: `n ${shortCount(score.graded)}`,
      below: `of ${score.max}`,
      stressed: score.mean < score.max,
    };
  }
  if (colouring === "score") return { figure: "–", n: "", below: "no score", stressed: false };
  const figure = colouring === "change" && change ? points(change, 0) : percent(estimate.accuracy, 0);
  const bounds = `${shortBound(estimate.lower, Math.floor)}–${shortBound(estimate.upper, Math.ceil)}`;
  return {
    figure,
    n: `n ${shortCount(n)}`,
    below: bounds,
    stressed: colouring === "change" ? Boolean(change) : estimate.accuracy < 1,
  };
}
