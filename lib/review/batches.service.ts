import { z } from "zod";
import type { Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import type { Cell } from "@/lib/core/cell";
import { coordinatesKey, MISSING } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { BATCH_ACTIONS, mayUphold, NO_RULES, type ReviewRules, SECOND_REVIEWER } from "@/lib/core/flag";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { splittingFactors, type Study } from "@/lib/core/study";
import { type Outcome, OUTCOMES } from "@/lib/core/trial";
import { estimateCells } from "@/lib/heatmap/cells.service";
import { studyValues } from "@/lib/studies/studies.service";
import { requireSummaries } from "@/lib/trials/trials.service";
import { type Batch, batchEffect, type BatchPreview, batchSummary, MAX_BATCH } from "./batch";
import {
  appendEvents,
  flagsOfBatch,
  flagsOnTrials,
  flagsWithIds,
  insertBatch,
  insertFlags,
  listBatches,
  markUndone,
} from "./flags.queries";
import { newFlagId, newFlagSchema } from "./flags.service";

export const batchTargetSchema = z.object({
  action: z.enum(BATCH_ACTIONS),
  proposed: z.enum(OUTCOMES),
  trials: z
    .array(z.string())
    .min(1)
    .max(MAX_BATCH)
    .transform((ids) => [...new Set(ids)]),
});
type BatchTarget = z.infer<typeof batchTargetSchema>;

export const batchSchema = batchTargetSchema.extend(newFlagSchema.shape);

/** Where a second person must uphold a flag, a batch upholds only the open flags of others. */
async function loadEffect(db: Db, study: Study, target: BatchTarget, author: string, rules: ReviewRules) {
  const { action, proposed, trials: ids } = target;
  const trials = await requireSummaries(db, study, ids);
  const plan = batchEffect(action, proposed, ids, await flagsOnTrials(db, study.id, ids));
  if (action !== "uphold" || !rules.secondReviewer) return { trials, ...plan };
  return { trials, raise: [], resolve: plan.resolve.filter((flag) => mayUphold(flag, author, rules)) };
}

/** Flags or resolves many answers in one change. */
export function applyBatch(db: Db, study: Study, request: z.infer<typeof batchSchema>, rules = NO_RULES) {
  const { action, proposed, reason, author } = request;
  return recordChange(db, study.id, async (change) => {
    const { raise, resolve } = await loadEffect(change.tx, study, request, author, rules);
    const batch = { action, proposed, reason, author, flags: raise.length + resolve.length };
    if (batch.flags === 0 && action === "uphold" && rules.secondReviewer)
      throw new UserError("forbidden", `${SECOND_REVIEWER} These answers have no such open flag.`);
    if (batch.flags === 0) throw new UserError("conflict", "There is nothing left to do to these answers.");

    const raised = raise.map((trialId) => ({ id: newFlagId(), trialId, proposed, reason, author }));
    if (raised.length > 0) await insertFlags(change, raised);
    if (action !== "flag") {
      const fresh = await flagsWithIds(
        change.tx,
        study.id,
        raised.map((flag) => flag.id),
      );
      await appendEvents(change, fresh, [{ type: action, author, note: "" }]);
      await appendEvents(change, resolve, [{ type: action, author, note: reason }]);
    }
    await restate(change, request.trials);
    await insertBatch(change, batch);
    return {
      note: { kind: "review", summary: batchSummary(batch), author },
      result: { id: change.sequence, flags: batch.flags },
    };
  });
}

/**
 * Reopens what a batch resolved and rejects what it raised. A flag on which someone has ruled since is `left`,
 * and a batch that has such flags can be undone again once those rulings are taken back.
 */
export function undoBatch(db: Db, study: Study, id: string, author: string) {
  return recordChange(db, study.id, async (change) => {
    const [batch] = /^\d{1,9}$/.test(id) ? await listBatches(change.tx, study.id, Number(id)) : [];
    if (!batch) throw new UserError("not_found", `The study "${study.slug}" has no batch "${id}".`);
    if (batch.undoneBy !== null && batch.undone >= batch.flags)
      throw new UserError("conflict", `${batch.undoneBy} undid this batch already.`);

    const { raised, resolved } = await flagsOfBatch(change, batch.id);
    const undone = [...raised, ...resolved];
    if (undone.length === 0)
      throw new UserError(
        "conflict",
        "Nothing was undone, because people have ruled on this batch’s flags since. Undo or reopen those rulings first.",
      );
    const reopen = { type: "reopen", author, note: "Its batch was undone." } as const;
    const reject = { ...reopen, type: "reject" } as const;
    await appendEvents(change, resolved, [reopen]);
    await appendEvents(
      change,
      raised.filter((flag) => flag.state === "open"),
      [reject],
    );
    await appendEvents(
      change,
      raised.filter((flag) => flag.state !== "open"),
      [{ ...reopen, note: "" }, reject],
    );
    await restate(
      change,
      undone.map((flag) => flag.trialId),
    );
    const inAll = Math.min(batch.flags, batch.undone + undone.length);
    await markUndone(change, batch.id, inAll, author);
    return {
      note: { kind: "review", summary: `Undid a batch: ${batchSummary(batch)}`, author },
      result: { undone: undone.length, left: batch.flags - inAll },
    };
  });
}

const BY = ["model", "probe", "variant", "mode", "unit", "length", "position"] as const;

function count(cell: Cell, outcome: Outcome, step: number): void {
  if (outcome === "error") cell.errors += step;
  else if (outcome === "unscored") cell.unscored += step;
  else cell.n += step;
  if (outcome === "pass") cell.passed += step;
}

/** What a batch would do, and the cells that it would move. It stores nothing. */
export async function previewBatch(
  db: Db,
  study: Study,
  target: BatchTarget,
  author = "",
  rules = NO_RULES,
): Promise<BatchPreview> {
  const { trials, raise, resolve } = await loadEffect(db, study, target, author, rules);
  const touched = new Set(target.action === "reject" ? [] : [...raise, ...resolve.map((flag) => flag.trialId)]);
  const moving = trials.filter(
    ({ id, counted, outcomes }) => touched.has(id) && counted && outcomes.reviewed !== target.proposed,
  );
  const by = [...BY, ...splittingFactors(await studyValues(db, study))];
  const filters = Object.fromEntries(by.map((name) => [name, moving.map((trial) => trial.condition[name] ?? MISSING)]));
  const cells = await estimateCells(db, study, { by, filters, verdict: "reviewed" }, 95);

  const after = new Map(cells.map((cell) => [coordinatesKey(cell.at, by), { ...cell }]));
  const moved = new Set<Cell>();
  for (const { condition, outcomes } of moving) {
    const cell = after.get(coordinatesKey(condition, by));
    if (!cell) continue;
    count(cell, outcomes.reviewed, -1);
    count(cell, target.proposed, 1);
    moved.add(cell);
  }
  const moves = cells.flatMap((before) => {
    const cell = after.get(coordinatesKey(before.at, by));
    return cell && moved.has(cell) ? [{ before, after: { ...cell, estimate: estimateOf(cell) } }] : [];
  });
  return { raised: raise.length, resolved: resolve.length, moves };
}

export function batchesOf(db: Db, study: Study): Promise<Batch[]> {
  return listBatches(db, study.id);
}
