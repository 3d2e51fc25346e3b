import { EPISODE_PROBES } from "@/lib/core/episode";
import { valueLabel } from "@/lib/core/labels";
import type { RunFields, StoredCall } from "@/lib/core/run-record";
import type { Outcome } from "@/lib/core/trial";
import { binLength } from "@/lib/import/formats/fields/condition";
import { line } from "@/lib/scoring/scorers/line";
import type { Called } from "../caller";
import type { Play } from "./schedule";
import type { Key } from "./task";

/** Why a turn has no answer. `overflow` is a full window, and `claimed` an early claim that the task is complete. */
export interface Unanswered {
  kind: string;
  message: string;
}

export const CLAIMED: Unanswered = { kind: "claimed", message: "the model had said that the task was complete" };

export interface Turn {
  turn: number;
  rank: number;
  /** Every call since the last turn's first attempt: that turn's retries, any summary, notes or report, and this turn's. */
  calls: StoredCall[];
  /** What those that this sitting made count against the budget. */
  charged: number;
  /** The last call that this sitting made. */
  called: Called | null;
  /** The context's size: as it was sent, or as it last was. */
  tokens: number;
  unanswered: Unanswered | null;
}

/** Each probe's outcome for one reply. */
export function outcomesOf({ asked }: Key, answer: string, truncated: boolean) {
  return EPISODE_PROBES.map(({ probe, label }) => ({
    label,
    outcome: line.score({ ...asked[probe], answer, truncated, probe }).outcome,
  }));
}

/** One of three whole shares, which add up to the total. */
const shareOf = (total: number, index: number) => Math.floor((total + index) / EPISODE_PROBES.length);

/** A turn's three trials. The first holds its calls, and each bears a third of their tokens and cost. */
export function turnRecords({ id, model, recipe, round }: Play, key: Key, result: Turn) {
  const { turn, calls, called, tokens, unanswered } = result;
  const answer = unanswered ? undefined : calls.at(-1);
  const answered = { answer: answer?.reply ?? null, truncated: answer?.cut ?? false };
  const outcomes = outcomesOf(key, answered.answer ?? "", answered.truncated);
  const sum = (each: (call: StoredCall) => number) => calls.reduce((total, call) => total + each(call), 0);
  const costKnown = model.price !== undefined && calls.every(({ cost }) => cost !== null);
  const reply = called && "reply" in called.ending ? called.ending.reply : null;

  return EPISODE_PROBES.map(({ probe }, index) => {
    const unscorable: Outcome = unanswered === CLAIMED ? "fail" : "error";
    const outcome = unanswered ? unscorable : (outcomes[index]?.outcome ?? "unscored");
    const own: RunFields = {
      rotmap_run: 1,
      // Sorts by turn, so that one range of slots is a play.
      slot: `${id}${String(turn).padStart(3, "0")}${index}`,
      round,
      try: result.rank,
      anchor: false,
      model: model.name,
      probe,
      outcome,
      cost: costKnown ? sum(({ cost }) => cost ?? 0) / EPISODE_PROBES.length : null,
      charged: result.charged / EPISODE_PROBES.length,
      failure: unanswered?.kind ?? null,
      context_hash: answer?.hash ?? "",
      measured: answer?.input ?? tokens,
      model_version: reply?.modelVersion ?? null,
      collected_at: (called?.finishedAt ?? new Date()).toISOString(),
      play: id,
      turn,
      turns: recipe.turns,
      calls: index === 0 ? calls : undefined,
    };
    return {
      ...own,
      length: binLength(tokens),
      variant: model.variant ?? null,
      item: recipe.item,
      seed: recipe.contentSeed,
      strategy: recipe.strategy,
      on_error: recipe.onError,
      baseline: recipe.baseline,
      episode_size: `${recipe.turns} turns of ${valueLabel("length", String(recipe.turnTokens))}`,
      ...key.asked[probe],
      ...answered,
      scorer: answer ? line.name : null,
      error: outcome === "error" ? (unanswered?.message ?? null) : null,
      simulated: model.provider === "simulated",
      recipe,
      context_tokens: tokens,
      provider: model.provider,
      model_id: model.id,
      temperature: model.temperature,
      reasoning_effort: model.reasoningEffort,
      max_output_tokens: model.maxOutputTokens,
      window: model.window,
      // The server gave no count, so the tokens are by ours.
      uncounted: reply?.usage === null || undefined,
      latency: answer ? (called?.latency ?? null) : null,
      input_tokens: shareOf(
        sum(({ input }) => input),
        index,
      ),
      output_tokens: shareOf(
        sum(({ output }) => output),
        index,
      ),
    };
  });
}

export type TurnRecord = ReturnType<typeof turnRecords>[number];
