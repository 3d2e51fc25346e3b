import type { Estimate } from "@/lib/core/cell";
import { compareValues } from "@/lib/core/condition";
import { EPISODE_PROBES } from "@/lib/core/episode";
import { groupBy } from "@/lib/core/group";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { newcombeDifference, type Proportion } from "@/lib/core/stats/difference";
import { holm } from "@/lib/core/stats/holm";
import { type Mean, meanOf, studentMean } from "@/lib/core/stats/mean";
import { TURN } from "@/lib/core/study";
import { pooled } from "@/lib/findings/series";
import { DEFAULT_MARGIN } from "@/lib/findings/types";
import { type Difference, type Finding, type Play, SIZE } from "./types";

// Turns of one episode are not independent, so every figure here takes the episode as its unit.

/** With fewer, the spread between episodes is too poorly known for any finding. */
const FEWEST_EPISODES = 3;
const ALPHA = 0.05;

/** One way's finished plays, by episode. An episode that was played again in a later run is still one episode. */
export type Episodes = Map<string, Play[]>;

export const episodeKey = ({ item, seed }: Play) => `${item}\n${seed}`;

export const turnsOf = (plays: Play[]) =>
  [...new Set(plays.flatMap(({ turns }) => turns.map(([turn]) => turn)))].sort((a, b) => compareValues(TURN, a, b));

/**
 * Of one set-up's plays, those that count. A play that stopped early lacks its hardest turns, so it would look too good.
 * Another tool's file does not say how many turns were meant, so there a play must reach its episode's last turn.
 */
export function finishedAmong(plays: Play[]): Play[] {
  return [...groupBy(plays, episodeKey).values()].flatMap((episode) => {
    const last = turnsOf(episode.filter(({ id }) => id === null)).at(-1);
    const isWhole = ({ id, at, settled, turns }: Play) =>
      id === null
        ? turns.some(([turn]) => turn === last)
        : settled >= Number.parseInt(at[SIZE] ?? "") * EPISODE_PROBES.length;
    return episode.filter((play) => play.n > 0 && isWhole(play));
  });
}

export const accuracyOf = (parts: Proportion[]) => meanOf(parts.map(({ passed, n }) => passed / n));

/**
 * The mean of some episodes' accuracies, with Student's interval. Episodes that happen to agree would give that no
 * width, so it is never narrower than the exact interval of their answers. One episode bounds nothing.
 */
export function meanAccuracy(episodes: Proportion[][]): Estimate | null {
  const exact = estimateOf(pooled(episodes.flat()));
  if (!exact) return null;
  const { estimate, lower, upper } = studentMean(episodes.map(accuracyOf));
  return {
    accuracy: estimate,
    lower: Math.max(0, Math.min(lower ?? 0, exact.lower)),
    upper: Math.min(1, Math.max(upper ?? 1, exact.upper)),
  };
}

/** Null if any is unknown. */
export function knownSum(values: (number | null)[]): number | null {
  return values.reduce<number | null>((sum, value) => (sum === null || value === null ? null : sum + value), 0);
}

/** The mean over episodes of what a play used. */
export function meanUse(episodes: Play[][], measure: "tokens" | "cost"): number | null {
  const shares = episodes.flatMap((plays) =>
    plays.map(({ [measure]: used }) => (used === null ? null : used / plays.length / episodes.length)),
  );
  return shares.length > 0 ? knownSum(shares) : null;
}

/** An episode's accuracy, had its errors and unscored answers all been right (1) or all wrong (0). */
const supposing = (plays: Play[], right: 0 | 1) =>
  meanOf(
    plays.map(({ passed, n, errors, unscored }) => (passed + right * (errors + unscored)) / (n + errors + unscored)),
  );

interface Paired extends Omit<Difference, "adjusted" | "finding"> {
  /** Stands in for p where the differences do not vary: the sign test's. */
  chance: number;
  negligible: boolean;
}

function paired(ones: Episodes, others: Episodes): Paired | null {
  const pairs = [...ones].flatMap(([key, one]) => {
    const other = others.get(key);
    return other ? { one, other } : [];
  });
  if (pairs.length === 0) return null;
  const [left, right] = [pairs.map(({ one }) => one), pairs.map(({ other }) => other)];
  const mean = studentMean(pairs.map(({ one, other }) => accuracyOf(one) - accuracyOf(other)));
  const best = meanOf(pairs.map(({ one, other }) => supposing(one, 1) - supposing(other, 0)));
  const worst = meanOf(pairs.map(({ one, other }) => supposing(one, 0) - supposing(other, 1)));
  const [tokens, otherTokens] = [meanUse(left, "tokens"), meanUse(right, "tokens")];
  // Bounds of no width exclude nothing, so the answers themselves must be enough.
  const { lower, upper }: Omit<Mean, "p"> =
    mean.p === null ? newcombeDifference(pooled(left.flat()), pooled(right.flat())) : mean;
  return {
    ...mean,
    episodes: pairs.length,
    tokenRatio: tokens && otherTokens ? tokens / otherTokens : null,
    doubt: Math.max(0, best - mean.estimate, mean.estimate - worst),
    unlike: pairs.filter(({ one, other }) => new Set([...one, ...other].map(({ asked }) => asked)).size > 1).length,
    chance: mean.p ?? (mean.estimate === 0 ? 1 : 2 ** (1 - pairs.length)),
    negligible: lower !== null && upper !== null && lower >= -DEFAULT_MARGIN && upper <= DEFAULT_MARGIN,
  };
}

function findingOf({ episodes, estimate, negligible }: Paired, adjusted: number): Finding {
  if (episodes < FEWEST_EPISODES) return "unclear";
  if (adjusted < ALPHA) return estimate > 0 ? "better" : "worse";
  return negligible ? "same" : "unclear";
}

/** Each first side less its second, adjusted together. Null where the two share no episode. */
export function differencesOf(sides: [Episodes, Episodes][]): (Difference | null)[] {
  const all = sides.map(([ones, others]) => paired(ones, others));
  const made = all.filter((each) => each !== null);
  const adjustments = holm(made.map(({ chance }) => chance));
  return all.map((each) => {
    if (!each) return null;
    const adjusted = adjustments[made.indexOf(each)] ?? 1;
    const { chance, negligible, ...difference } = each;
    return { ...difference, adjusted: each.p === null ? null : adjusted, finding: findingOf(each, adjusted) };
  });
}
