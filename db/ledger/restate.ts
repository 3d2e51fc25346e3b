import { isDeepStrictEqual } from "node:util";
import { and, desc, eq, sql } from "drizzle-orm";
import { alias } from "drizzle-orm/pg-core";
import type { Grading } from "@/lib/core/grading";
import { costsFor } from "@/lib/core/price-list";
import { deriveState } from "@/lib/core/state";
import { flags } from "../schema/flags";
import { imports, importTrials } from "../schema/imports";
import { trialStates } from "../schema/states";
import { conditions, decisions, trials } from "../schema/trials";
import { among, chunks, insertMany } from "./bulk";
import { gradingOf } from "./grading";
import type { Step } from "./record-change";
import { visible } from "./scope";
import { scoreOf } from "./stored-trial";

const CHUNK = 2000;

const STATE_COLUMNS =
  "reading import_id condition_id run_id item seed latency logged rescored reviewed excluded flag rule unsure empty credit cost estimated";
const OVERWRITE = sql.raw(STATE_COLUMNS.replace(/\w+/g, "$& = excluded.$&,").slice(0, -1));

function loadInputs({ tx, studyId }: Step, ids: string[]) {
  const latest = tx
    .select({ importId: importTrials.importId, reading: importTrials.reading, runId: importTrials.runId })
    .from(importTrials)
    .innerJoin(imports, and(eq(imports.studyId, studyId), eq(imports.id, importTrials.importId)))
    .where(
      and(
        eq(importTrials.studyId, studyId),
        eq(importTrials.trialId, trialStates.trialId),
        eq(imports.status, "published"),
      ),
    )
    .orderBy(desc(imports.publishedAt))
    .limit(1)
    .as("latest");
  const decision = tx
    .select({ outcome: decisions.outcome, rule: decisions.rule, unsure: decisions.unsure, credit: decisions.credit })
    .from(decisions)
    .where(and(eq(decisions.studyId, studyId), eq(decisions.trialId, trials.id), eq(decisions.reading, trials.reading)))
    .orderBy(desc(decisions.number))
    .limit(1)
    .as("decision");
  const rival = alias(trials, "rival");
  const superseded = sql<boolean>`${trials.slot} is not null and exists (
    select from ${trials} rival
    join ${importTrials} holder
      on (holder.study_id, holder.trial_id, holder.reading) = (${rival.studyId}, ${rival.id}, ${rival.reading})
    join ${imports} source on (source.study_id, source.id) = (holder.study_id, holder.import_id)
    where ${rival.studyId} = ${studyId} and ${rival.slot} = ${trials.slot} and source.status = 'published'
      and ${rival.id} <> ${trials.id} and (${rival.slotRank}, ${rival.id}) > (${trials.slotRank}, ${trials.id}))`;
  const { conditionId, reading, outcome, score, scoreMin, scoreMax, empty, anchor, item, seed } = trials;
  const { cost, latency, inputTokens, outputTokens } = trials;
  return tx
    .select({
      before: trialStates,
      wasVisible: sql<boolean>`${visible(studyId)}`,
      publishedBy: latest.importId,
      runId: latest.runId,
      trial: { conditionId, reading, outcome, score, scoreMin, scoreMax, empty, anchor, item, seed },
      usage: { cost, latency, inputTokens, outputTokens },
      model: conditions.model,
      simulated: conditions.simulated,
      collectedAt: trials.collectedAt,
      decision: { outcome: decision.outcome, rule: decision.rule, unsure: decision.unsure, credit: decision.credit },
      superseded,
    })
    .from(trialStates)
    .leftJoinLateral(latest, sql`true`)
    .innerJoin(
      trials,
      and(
        eq(trials.studyId, studyId),
        eq(trials.id, trialStates.trialId),
        eq(trials.reading, sql`coalesce(${latest.reading}, ${trialStates.reading})`),
      ),
    )
    .innerJoin(conditions, and(eq(conditions.studyId, studyId), eq(conditions.id, trials.conditionId)))
    .leftJoinLateral(decision, sql`true`)
    .where(and(eq(trialStates.studyId, studyId), among(trialStates.trialId, ids)));
}

async function restateChunk(change: Step, ids: string[], grading: Grading): Promise<void> {
  const { tx, studyId, tally } = change;
  const flagsByTrial = new Map<string, Pick<typeof flags.$inferSelect, "state" | "changedAt" | "proposed">[]>();
  const raised = await tx
    .select({ trialId: flags.trialId, state: flags.state, changedAt: flags.changedAt, proposed: flags.proposed })
    .from(flags)
    .where(and(eq(flags.studyId, studyId), among(flags.trialId, ids)));
  for (const flag of raised) flagsByTrial.set(flag.trialId, [...(flagsByTrial.get(flag.trialId) ?? []), flag]);

  const inputs = await loadInputs(change, ids);
  const costOf = await costsFor(
    inputs.map(({ usage }) => usage),
    grading.prices,
  );
  const states = inputs.flatMap(
    ({ before, wasVisible, publishedBy, runId, trial, usage, model, simulated, collectedAt, decision, superseded }) => {
      const after = {
        studyId,
        trialId: before.trialId,
        reading: trial.reading,
        importId: publishedBy ?? before.importId,
        conditionId: trial.conditionId,
        runId: runId ?? before.runId,
        item: trial.item,
        seed: trial.seed,
        latency: usage.latency,
        ...costOf({ ...usage, model, simulated, collectedAt: collectedAt?.getTime() ?? null }),
        ...deriveState(
          {
            ...trial,
            score: scoreOf(trial),
            superseded,
            decision: decision && { ...decision, credit: decision.credit ?? undefined },
            flags: flagsByTrial.get(before.trialId) ?? [],
          },
          grading,
        ),
      };
      if (wasVisible) tally.add(before, -1);
      if (publishedBy !== null) tally.add(after, 1);
      return isDeepStrictEqual(after, before) ? [] : after;
    },
  );
  if (states.length === 0) return;
  await tx.execute(sql`${insertMany(trialStates, states)} on conflict (study_id, trial_id) do update set ${OVERWRITE}`);
}

/**
 * Derives these trials' states again from their imports, decisions and flags, and tallies the difference. `coming` are
 * settings that the change has yet to store.
 */
export async function restate(change: Step, trialIds: readonly string[], coming?: Grading): Promise<void> {
  if (trialIds.length === 0) return;
  const grading = coming ?? (await gradingOf(change.tx, change.studyId));
  for (const ids of chunks([...new Set(trialIds)], CHUNK)) await restateChunk(change, ids, grading);
}
