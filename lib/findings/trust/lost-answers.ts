import { MISSING } from "@/lib/core/condition";
import { formatCount, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { mantelTrend } from "@/lib/core/stats/trend";
import type { Verdict } from "@/lib/core/trial";
import { formatP, lengthLabel } from "../sentences";
import { countAsOne, lengthScale, seriesKey } from "../series";
import type { Phrase, SeriesKey } from "../types";
import { adjustAmong, CHECK_ALPHA, type Result } from "./types";

/** A smaller rise over the shortest length could make up little of a drop at the default margin of 5 points. */
export const LEAST_RISE = 0.02;
/** With fewer, the trend test's normal approximation cannot be believed. */
export const LEAST_LOST = 3;

/** A series' trials at one length. An error is not counted again as empty. */
export interface Losses {
  at: SeriesKey;
  length: string;
  trials: number;
  errors: number;
  empty: number;
}

const lost = ({ errors, empty }: Losses) => errors + empty;
const rate = (point: Losses) => lost(point) / point.trials;

function measure(at: SeriesKey, all: Losses[]) {
  const scale = lengthScale(all.map(({ length }) => length).filter((length) => length !== MISSING));
  const points = [...scale.keys()].flatMap((length) => all.filter((point) => point.length === length));
  const trend = mantelTrend([
    points.map((point) => ({ x: scale.get(point.length) ?? 0, passed: lost(point), n: point.trials })),
  ]);
  return { at, points, trend, total: points.reduce((sum, point) => sum + lost(point), 0) };
}

function describe({ at, length, errors, empty, trials }: Losses, verdict: Verdict): Phrase {
  const answers = { verdict, cell: { ...at, length } };
  const parts: Phrase = [];
  if (errors > 0) parts.push({ text: plural(errors, "error"), answers: { ...answers, outcome: ["error"] } });
  if (errors > 0 && empty > 0) parts.push(" and ");
  if (empty > 0) parts.push({ text: plural(empty, "empty answer"), answers: { ...answers, only: ["empty"] } });
  return [...(parts.length > 0 ? parts : ["none"]), ` in ${plural(trials, "trial")} at ${lengthLabel(at, length)}`];
}

export function checkLostAnswers(losses: Losses[], verdict: Verdict): Result[] {
  const series = [...groupBy(losses, ({ at }) => seriesKey(at)).values()].flatMap((own) =>
    own[0] ? [measure(own[0].at, own)] : [],
  );
  const adjusted = adjustAmong(series.map(({ trend }) => trend?.p));
  return series.map(({ at, points: [shortest, ...longer], trend, total }, index): Result => {
    const worst = longer.toReversed().sort((a, b) => rate(b) - rate(a))[0];
    if (!shortest || !worst || countAsOne([shortest, ...longer].map(({ length }) => length)))
      return { at, status: "unchecked", phrase: ["It has fewer than two lengths."] };
    if (total === 0) return { at, status: "clear", phrase: ["No error or empty answer was logged."] };
    const p = adjusted[index] ?? 1;
    const rises = (trend?.z ?? 0) > 0 && p < CHECK_ALPHA;
    if (!rises || total < LEAST_LOST || rate(worst) - rate(shortest) < LEAST_RISE) {
      const phrase = [`Errors and empty answers: ${formatCount(total)}, not shown to gather at long lengths.`];
      return { at, status: "clear", phrase };
    }
    const effects = [
      worst.empty > 0 && " Empty answers that count as failures imitate rot.",
      worst.errors > 0 && " Errors are not counted, so the accuracy there rests on the calls that got through.",
    ].filter(Boolean);
    const phrase = [
      "Answers go missing at long lengths: ",
      ...describe(worst, verdict),
      ", against ",
      ...describe(shortest, verdict),
      ` (adjusted p ${formatP(p)}).${effects.join("")}`,
    ];
    return { at, status: "concern", phrase };
  });
}
