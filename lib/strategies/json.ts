import { z } from "zod";
import { MISSING, numberIn } from "@/lib/core/condition";
import { factorsJson } from "@/lib/core/json";
import type { Verdict } from "@/lib/core/trial";
import { SIZE, type Way, type WordedSetUp } from "./types";
import { intervalText, waysTable } from "./words";

const numbered = (value: string) => numberIn(value) ?? value;

/** Trials that say nothing of the two settings have a plan's defaults. */
function setUpJson({ at: { on_error: onError, baseline, [SIZE]: size, ...others } }: WordedSetUp) {
  return {
    ...factorsJson(others),
    onError: onError === undefined || onError === MISSING ? "none" : onError,
    baseline: baseline ? numbered(baseline) : 0,
    episodeSize: size === MISSING ? null : size,
  };
}

function wayJson({ estimate, spent, perEpisode, byTurn, ...way }: Way) {
  return {
    ...way,
    accuracy: estimate?.accuracy ?? null,
    lower: estimate?.lower ?? null,
    upper: estimate?.upper ?? null,
    tokens: spent.tokens,
    cost: spent.cost,
    costEstimated: spent.estimated,
    tokensPerEpisode: perEpisode.tokens,
    costPerEpisode: perEpisode.cost,
    byTurn: byTurn.map(({ from, to, episodes, estimate: bounded }) => ({
      from: numbered(from),
      to: numbered(to),
      episodes,
      ...bounded,
    })),
  };
}

/** What the strategies route answers and `rotmap strategies --json` prints. */
export function strategiesJson(setUps: WordedSetUp[], verdict: Verdict, notices: string[]) {
  const cautions = setUps.flatMap(({ name, cautions: own }) =>
    own.map((text) => (setUps.length > 1 ? `${name}: ${text}` : text)),
  );
  return {
    strategies: setUps.flatMap((setUp) => setUp.ways.map((way) => ({ ...setUpJson(setUp), ...wayJson(way) }))),
    setUps: setUps.map((setUp) => ({
      ...setUpJson(setUp),
      name: setUp.name,
      sentence: setUp.sentence,
      table: waysTable(setUp.ways),
      intervals: setUp.intervals.map((best) => ({ ...best, sentence: intervalText(best) })),
    })),
    verdict,
    simulated: setUps.some(({ simulated }) => simulated),
    notices: [...notices, ...cautions],
  };
}

const known = z.number().nullable();

export const strategiesReplySchema = z.object({
  strategies: z.array(
    z.object({
      model: z.string().nullable(),
      strategy: z.string(),
      onError: z.string(),
      baseline: z.union([z.number(), z.string()]),
      episodes: z.int(),
      unfinished: z.int(),
      accuracy: known,
      tokens: known,
      cost: known,
      difference: z.object({ estimate: z.number(), lower: known, upper: known, p: known }).nullable(),
    }),
  ),
  setUps: z.array(
    z.object({
      name: z.string(),
      sentence: z.string(),
      table: z.array(z.array(z.string())),
      intervals: z.array(z.object({ strategy: z.string(), sentence: z.string() })),
    }),
  ),
  verdict: z.string(),
  simulated: z.boolean(),
  notices: z.array(z.string()),
});
