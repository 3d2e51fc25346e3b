import { PREVIEW_LENGTH, wordsOf } from "@/lib/core/answer";
import { DIMENSIONS, rankOf } from "@/lib/core/condition";
import type { Decision } from "@/lib/core/decision";
import { contentId } from "@/lib/core/ids";
import { isEmpty } from "@/lib/core/state";
import { goldText, scaleName, type Score, type Trial } from "@/lib/core/trial";
import type { conditions, decisions, trials } from "../schema/trials";

export type ConditionRow = typeof conditions.$inferSelect;
export type TrialRow = typeof trials.$inferSelect;

export function conditionKey({ condition, score, simulated }: Trial): string {
  return JSON.stringify([DIMENSIONS.map((dimension) => condition[dimension]), score && scaleName(score), simulated]);
}

export function conditionRow(studyId: number, trial: Trial): ConditionRow {
  const { condition, score, simulated } = trial;
  const scale = score && scaleName(score);
  return {
    studyId,
    id: contentId(conditionKey(trial), 13),
    ...condition,
    scale,
    simulated,
    probeRank: rankOf("probe", condition.probe),
    lengthRank: rankOf("length", condition.length),
    positionRank: rankOf("position", condition.position),
  };
}

export function trialRow(studyId: number, conditionId: string, trial: Trial): TrialRow {
  const { id, item, seed, outcome, score, scorer, truncated, anchor, slot, measured, answer, question, gold } = trial;
  const { contextHash, collectedAt, error, record } = trial;
  const read = [conditionId, item, seed, outcome, score, scorer, truncated, anchor, slot, measured];
  return {
    studyId,
    id,
    reading: contentId(JSON.stringify([...read, contextHash, collectedAt, error, answer, question, gold]), 8),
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
