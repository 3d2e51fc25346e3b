import { z } from "zod";
import { EPISODE_PROBES } from "@/lib/core/episode";
import { groupBy } from "@/lib/core/group";
import { callSchema, type RunFields, runFieldsSchema, slotKey } from "@/lib/core/run-record";
import type { Outcomes } from "@/lib/core/trial";
import { MAX_LENGTH } from "../context/recipe";
import { episodeRecipeSchema } from "./recipe";

/** What the pages read back of a turn's record. */
export const turnFieldsSchema = runFieldsSchema
  .extend({
    play: z.string(),
    turn: z.int().min(1),
    probe: z.enum(EPISODE_PROBES.map(({ probe }) => probe)),
    recipe: episodeRecipeSchema,
    variant: z.string().nullish(),
    window: z.number().optional(),
    error: z.string().nullable(),
    simulated: z.boolean(),
  })
  .refine(({ turn, recipe }) => turn <= recipe.turns && recipe.turns * recipe.turnTokens <= MAX_LENGTH);
export type TurnFields = z.infer<typeof turnFieldsSchema>;

export interface TurnTrial extends TurnFields {
  id: string;
  outcomes: Outcomes;
}

/** Names a play in one round of a study, as in its page's address. Its trials' slots start with this. */
export const playKey = (fields: TurnFields) => slotKey({ ...fields, slot: fields.play });

export const isPlayKey = (text: string) => /^(?:[0-9a-z]{1,32}-)?[0-9a-z]{20}$/.test(text);

const storedTurnSchema = z.object({
  turn: z.int(),
  /** The highest try at it. */
  rank: z.number(),
  /** Its probes that need no other try. */
  settled: z.array(z.string()),
  calls: z.array(callSchema),
});
export type StoredTurn = z.infer<typeof storedTurnSchema>;

/** What a study holds of one play: one episode, played by one model under one strategy. */
export const storedPlaySchema = z.object({
  play: z.string(),
  round: z.string().optional(),
  finished: z.boolean(),
  /** Its trials that did not fit the model's window. */
  tooLong: z.int(),
  /** Empty once it is finished, as nothing is then replayed. */
  turns: z.array(storedTurnSchema),
});
export type StoredPlay = z.infer<typeof storedPlaySchema>;

/** An error is tried again, unless the context cannot fit the model. */
export const isDone = ({ outcome, failure }: RunFields) => outcome !== "error" || failure === "overflow";

/** The turns of one play, each from the latest tries at it. */
export function storedTurns(records: RunFields[]): StoredTurn[] {
  return [...groupBy(records, ({ turn = 0 }) => turn)].map(([turn, tries]) => {
    const latest = [...new Map(tries.toSorted((a, b) => a.try - b.try).map((each) => [each.slot, each])).values()];
    return {
      turn,
      rank: Math.max(...latest.map((each) => each.try)),
      settled: latest.filter(isDone).map(({ probe = "" }) => probe),
      calls: latest.flatMap(({ calls = [] }) => calls),
    };
  });
}

export function storedPlays(records: RunFields[]): StoredPlay[] {
  return [...groupBy(records, ({ play = "", round = "" }) => `${play} ${round}`).values()].map((own) => {
    const { play = "", round, turns: planned } = own[0] ?? {};
    const turns = storedTurns(own);
    const finished = turns.filter(({ settled }) => settled.length === EPISODE_PROBES.length).length === planned;
    const tooLong = own.filter(({ failure }) => failure === "overflow").length;
    return { play, round, finished, tooLong, turns: finished ? [] : turns };
  });
}
