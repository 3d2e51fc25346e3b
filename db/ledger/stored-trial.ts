import { PREVIEW_LENGTH, wordsOf } from "@/lib/core/answer";
import { DIMENSIONS, ownEntries, rankOf } from "@/lib/core/condition";
import type { Decision } from "@/lib/core/decision";
import { contentId } from "@/lib/core/ids";
import { isEmpty } from "@/lib/core/state";
import { goldText, scaleName, type Score, type Trial } from "@/lib/core/trial";
import type { conditions, decisions, trials } from "../schema/trials";

export type ConditionRow = typeof conditions.$inferSelect;
export type TrialRow = typeof trials.$inferSelect;

export function conditionKey({ condition, score, simulated }: Trial): string {
  const builtIn = [DIMENSIONS.map((dimension) => condition[dimension]), score && scaleName(score), simulated];
  // Own factors are hashed only where there are any, so that a condition without them keeps its id in every release.
  const own = ownEntries(condition);
  return JSON.stringify(own.length > 0 ? [...builtIn, own] : builtIn);
}

export const conditionIdOf = (trial: Trial) => contentId(conditionKey(trial), 13);

export function conditionRow(studyId: number, trial: Trial): ConditionRow {
  const { condition, score, simulated } = trial;
  const scale = score && scaleName(score);
  return {
    studyId,
    id: conditionIdOf(trial),
    model: condition.model,
    probe: condition.probe,
    length: condition.length,
    unit: condition.unit,
    position: condition.position,
    mode: condition.mode,
    composition: condition.composition,
    variant: condition.variant,
    factors: Object.fromEntries(ownEntries(condition)),
    scale,
    simulated,
    probeRank: rankOf("probe", condition.probe),
    lengthRank: rankOf("length", condition.length),
    positionRank: rankOf("position", condition.position),
  };
}

/** Names one way of reading a record: it hashes all that was read. A run's label and usage count only where there are any. */
export function readingOf(conditionId: string, trial: Trial): string {
  const { item, seed, outcome, score, scorer, truncated, anchor, slot, measured } = trial;
  const { contextHash, collectedAt, error, answer, question, gold } = trial;
  const read = [
    conditionId,
    item,
    seed,
    outcome,
    score,
    scorer,
    truncated,
    anchor,
    slot,
    measured,
    contextHash,
    collectedAt,
    error,
    answer,
    question,
    gold,
  ];
  const extras = [trial.runLabel, trial.cost, trial.latency, trial.inputTokens, trial.outputTokens];
  return contentId(JSON.stringify(extras.some((value) => value !== null) ? [...read, extras] : read), 8);
}

export function trialRow(studyId: number, conditionId: string, trial: Trial): TrialRow {
  const { id, item, seed, outcome, score, scorer, truncated, anchor, slot, measured, answer, question, gold } = trial;
  const { contextHash, collectedAt, error, record } = trial;
  return {
    studyId,
    id,
    reading: readingOf(conditionId, trial),
    conditionId,
    item,
    seed,
    outcome,
    score: score?.value ?? null,
    scoreMin: score?.min ?? null,
    scoreMax: score?.max ?? null,
    scorer,
    truncated,
    empty: isEmpty(trial),
    anchor,
    slot: slot?.key ?? null,
    slotRank: slot?.rank ?? null,
    measured,
    cost: trial.cost,
    latency: trial.latency,
    inputTokens: trial.inputTokens,
    outputTokens: trial.outputTokens,
    contextHash,
    collectedAt: collectedAt === null ? null : new Date(collectedAt),
    textKey: contentId(answer === null ? "-" : wordsOf(answer).join(" "), 10),
    expected: gold === null ? null : goldText(gold).slice(0, PREVIEW_LENGTH),
    error,
    answer,
    question,
    gold,
    record,
  };
}

export function decisionRow(
  { studyId, id, reading }: Pick<TrialRow, "studyId" | "id" | "reading">,
  number: number,
  decision: Decision,
): typeof decisions.$inferInsert {
  return { studyId, trialId: id, reading, number, ...decision, credit: decision.credit ?? null };
}

export function scoreOf({
  score,
  scoreMin,
  scoreMax,
}: Pick<TrialRow, "score" | "scoreMin" | "scoreMax">): Score | null {
  return score === null || scoreMin === null || scoreMax === null
    ? null
    : { value: score, min: scoreMin, max: scoreMax };
}
