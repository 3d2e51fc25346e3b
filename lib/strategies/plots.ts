import { formatDollars, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { compareValues } from "@/lib/core/condition";
import { CONTINUOUS, TURN } from "@/lib/core/study";
import { logTicks, type Plot } from "@/lib/findings/line-chart";
import type { Stretch, Way } from "./types";
import { estimateText, tokensText } from "./words";

/** More could not be told apart. */
const MOST_LINES = 8;

/** One long run and the most accurate of the others, in the table's order. */
export function drawnWays(ways: Way[]): Way[] {
  const rank = ({ strategy, estimate }: Way) => (strategy === CONTINUOUS ? 2 : (estimate?.accuracy ?? 0));
  const scored = ways.filter(({ estimate }) => estimate);
  const chosen = scored.toSorted((a, b) => rank(b) - rank(a)).slice(0, MOST_LINES);
  return scored.filter((way) => chosen.includes(way));
}

const stretchText = ({ from, to }: Stretch) => (from === to ? from : `${from}–${to}`);

/** Null where the trials give no turns. */
export function turnPlot(ways: Way[]): Plot | null {
  const stretches = ways.flatMap(({ byTurn }) => byTurn).sort((a, b) => compareValues(TURN, a.from, b.from));
  const labels = [...groupBy(stretches, stretchText).keys()];
  if (labels.length === 0) return null;
  return {
    title: "Turn",
    ticks: labels.map((label, x) => ({ x, label })),
    lines: ways.map(({ title, byTurn }, place) => ({
      name: title,
      place,
      points: byTurn.map((stretch) => ({
        x: labels.indexOf(stretchText(stretch)),
        estimate: stretch.estimate,
        hint: `${title}, turn ${stretchText(stretch)}: ${estimateText(stretch.estimate)} in ${plural(stretch.episodes, "episode")}`,
      })),
    })),
  };
}

const MEASURES = [
  { measure: "cost", title: "Cost of an episode", text: (dollars: number) => formatDollars(dollars) },
  { measure: "tokens", title: "Tokens in an episode", text: tokensText },
] as const;

/** Against dollars where every way's are known, or else tokens. Null where neither is. */
export function costPlot(ways: Way[]): Plot | null {
  const axis = MEASURES.find(({ measure }) => ways.every(({ perEpisode }) => perEpisode[measure]));
  if (!axis || ways.length === 0) return null;
  const lines = ways.map(({ title, estimate, episodes, perEpisode }, place) => {
    const used = perEpisode[axis.measure] ?? 1;
    const hint =
      estimate && `${title}: ${estimateText(estimate)} in ${plural(episodes, "episode")}, ${axis.text(used)} each`;
    return { name: title, place, points: hint ? [{ x: Math.log10(used), estimate, hint }] : [] };
  });
  const xs = lines.flatMap(({ points }) => points.map(({ x }) => x));
  return { title: `${axis.title}, with every call`, ticks: logTicks(xs, axis.text), lines, exact: true };
}
