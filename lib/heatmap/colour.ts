import type { Colouring, View } from "@/lib/core/view";
import type { MapCell } from "./heatmap";
import { isUsage, levelOf, type Range } from "./usage";

export type Theme = "light" | "dark";

/** The part of a view that says how its cells are drawn. */
export type Look = Pick<View, "color" | "target" | "bounds">;

export interface Paint {
  fill: string;
  ink: string;
}

type Rgb = number[];

// Blue against orange stays apart under every common colour blindness, and lightness alone orders the oranges.
const THEMES = {
  light: { page: [255, 255, 255], calm: [214, 226, 240], gain: [33, 102, 172], quietInk: "#525d6d" },
  dark: { page: [17, 19, 23], calm: [33, 50, 72], gain: [110, 175, 240], quietInk: "#a6b2c3" },
};

// Stretches of ColorBrewer's OrRd, Oranges and Purples (Cynthia Brewer). A library of all its scales adds 14 KB to the page.
const ORANGE_TO_RED = ["#fdd19e", "#fdad77", "#f57a51", "#de412d", "#b50b07"];
const ORANGES = ["#cb4503", "#ee6816", "#fc9244"];
const PURPLES = ["#eeedf5", "#cacbe3", "#9c98c8", "#7261ab", "#501f8c"];

const parse = (code = ""): Rgb => (code.match(/\w\w/g) ?? []).map((pair) => parseInt(pair, 16));
const mix = (from: Rgb, to: Rgb, share: number) => from.map((value, i) => value + ((to[i] ?? value) - value) * share);
const hex = (rgb: Rgb) => `#${rgb.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;

/** The colour at a level from 0 to 1, along evenly spaced stops. */
function along(stops: string[], level: number): Rgb {
  const place = Math.min(Math.max(level, 0), 1) * (stops.length - 1);
  return mix(parse(stops[Math.floor(place)]), parse(stops[Math.ceil(place)]), place % 1);
}

/** WCAG's relative luminance. Black and white text have equal contrast at 0.179. */
function luminance(rgb: Rgb): number {
  const [red = 0, green = 0, blue = 0] = rgb.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function painted(rgb: Rgb): Paint {
  return { fill: hex(rgb), ink: luminance(rgb) > 0.179 ? "#000000" : "#ffffff" };
}

/** The colour of a shortfall, from 0 to 1. The least already stands out, and it rises fastest there. */
function heat(shortfall: number, theme: Theme): Rgb {
  const level = shortfall ** 0.75;
  if (theme === "light") return along(ORANGE_TO_RED, level);
  return mix(THEMES.dark.page, along(ORANGES, level), 0.38 + 0.62 * level);
}

/** In floating point, 57 of 100 is a hair below 57%. */
const ROUNDING = 1e-9;

export const meetsTarget = (share: number, target: number) => share * 100 >= target - ROUNDING;

/**
 * Quiet at or above the target, which is in percent. Colour fades as the bounds widen, so that 2 of 2 is nearly blank
 * beside 120 of 120.
 */
export function paintShare(share: number, width: number, target: number, theme: Theme): Paint {
  const { page, calm, quietInk } = THEMES[theme];
  if (meetsTarget(share, target)) return { fill: hex(mix(page, calm, 0.3 + 0.7 * (1 - width) ** 2.5)), ink: quietInk };
  return painted(mix(page, heat(1 - (share * 100) / target, theme), 1 - 0.4 * width ** 2));
}

export function paintChange(change: number, theme: Theme): Paint {
  const { page, calm, gain, quietInk } = THEMES[theme];
  if (change === 0) return { fill: hex(mix(page, calm, 0.14)), ink: quietInk };
  return painted(change < 0 ? heat(-change, theme) : mix(page, gain, 0.25 + 0.75 * change ** 0.75));
}

/** A cost or a latency, from the least at 0 to the most at 1. It has a hue of its own, as dear is not wrong. */
export function paintLevel(level: number, theme: Theme): Paint {
  if (theme === "light") return painted(along(PURPLES, level));
  return painted(mix(THEMES.dark.page, [190, 165, 255], 0.14 + 0.81 * level));
}

/** What a colouring holds against the target. Null where the cell has none, or the colouring has no target. */
export function shareOf({ estimate, score }: MapCell, color: Colouring): number | null {
  if (!estimate) return null;
  if (color === "score") return score && (score.mean - score.min) / (score.max - score.min);
  return color === "accuracy" || color === "lower" ? estimate[color] : null;
}

/** Null where the cell has nothing to colour by. `range` is the scale of a cost or a latency. */
export function paintCell(cell: MapCell, { color, target }: Look, theme: Theme, range: Range | null): Paint | null {
  if (isUsage(color)) {
    const level = levelOf(cell, color, range);
    return level === null ? null : paintLevel(level, theme);
  }
  const { estimate, change } = cell;
  if (color === "change") return typeof change === "number" ? paintChange(change, theme) : null;
  const share = shareOf(cell, color);
  if (share === null || !estimate) return null;
  return paintShare(share, color === "accuracy" ? estimate.upper - estimate.lower : 0, target, theme);
}
