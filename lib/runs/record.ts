import { PAPER_PROBES } from "@/lib/core/condition";
import type { RunFields } from "@/lib/core/run-record";
import type { Carried } from "@/lib/import/formats/types";
import { findScorer, scoreTrial } from "@/lib/scoring/registry";
import type { Called } from "./caller";
import { type Recipe, versionOf } from "./context/recipe";
import type { Context } from "./context/types";
import type { TurnRecord } from "./episodes/record";
import type { PlannedModel } from "./model";
import { whyNoAnswer } from "./providers/reasoning";
import { usageOf } from "./providers/types";
import type { Task } from "./schedule";

export interface Result extends Called {
  task: Task;
  context: Context;
}

/** Null for the judge, which scores a trial only once it is stored. */
function scorerOf({ probe }: Recipe, { own }: Context): string | null {
  if (own) return findScorer(own.scorer)?.name ?? null;
  // Chains of four and more hops are not the paper's.
  return PAPER_PROBES.get(probe)?.scorer ?? "nonce";
}

export const variantOf = ({ variant }: PlannedModel, evidence: Recipe["evidence"]) =>
  [variant, evidence === "spread" && "spread"].filter(Boolean).join(", ") || null;

/** A trial as it is stored. It holds the recipe and not the prompt, and nothing of the endpoint or its key. */
export function runRecord({ task, context, ending, attempts, cost, charged, latency, finishedAt }: Result) {
  const { model, recipe } = task;
  const reply = "reply" in ending ? ending.reply : null;
  const failure = "failure" in ending ? ending.failure : null;
  const error = failure?.message ?? (reply && whyNoAnswer(reply, model.maxOutputTokens));
  const usage = usageOf(ending);
  const answered = {
    question: context.question,
    answer: reply?.answer ?? null,
    truncated: reply?.cut ?? false,
    gold: context.gold,
    scorer: scorerOf(recipe, context),
  };
  const outcome =
    error === null ? (scoreTrial({ ...answered, outcome: "unscored" }, recipe.probe)?.outcome ?? "unscored") : "error";
  const own: RunFields = {
    rotmap_run: 1,
    slot: task.slot,
    round: task.round,
    try: task.rank,
    anchor: task.anchor,
    model: model.name,
    material: recipe.material && versionOf(recipe.material),
    outcome,
    cost,
    charged: cost === null && charged > 0 ? charged : undefined,
    failure: failure?.kind ?? null,
    context_hash: context.hash,
    measured: usage?.inputTokens ?? context.tokens,
    model_version: reply?.modelVersion ?? null,
    collected_at: finishedAt.toISOString(),
  };
  return {
    ...own,
    probe: recipe.probe,
    length: recipe.length,
    position: recipe.position,
    mode: recipe.mode,
    composition: context.own ? null : recipe.composition,
    variant: variantOf(model, recipe.evidence),
    item: recipe.item,
    seed: recipe.contentSeed,
    ...answered,
    error,
    simulated: model.provider === "simulated",
    recipe,
    context_tokens: context.tokens,
    context_characters: context.characters,
    provider: model.provider,
    model_id: model.id,
    sampling_seed: model.sendSeed === false ? null : task.samplingSeed,
    attempts,
    temperature: model.temperature,
    reasoning_effort: model.reasoningEffort,
    max_output_tokens: model.maxOutputTokens,
    latency: reply ? latency : null,
    input_tokens: usage?.inputTokens ?? null,
    output_tokens: usage?.outputTokens ?? null,
  };
}

/** `texts` are what its context was built from. The study keeps them apart from the trial. */
export type RunRecord = (ReturnType<typeof runRecord> & Carried) | TurnRecord;

/** Gives the records of one sitting, of which only the first to use a text carries it. */
export function recorder(): (result: Result) => RunRecord {
  const carried = new Set<string>();
  return (result) => {
    const texts = result.context.own?.texts.filter((text) => !carried.has(text)) ?? [];
    for (const text of texts) carried.add(text);
    return { ...runRecord(result), ...(texts.length > 0 && { texts }) };
  };
}
