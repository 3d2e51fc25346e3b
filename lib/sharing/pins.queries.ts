import { and, asc, count, desc, eq, gt, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { conditionScope, inRuns, isScored, runLabel, stateValue, total } from "@/db/ledger/scope";
import { pins } from "@/db/schema/pins";
import { rollupChanges } from "@/db/schema/states";
import { changes } from "@/db/schema/studies";
import { conditions } from "@/db/schema/trials";
import type { CellQuery } from "@/lib/heatmap/counts.queries";
import type { Move, PinSummary } from "./pin";

const { id, query, note, author, sequence, createdAt } = pins;
const summary = { id, query, note, author, sequence, createdAt };

export async function insertPin(db: Db, pin: typeof pins.$inferInsert): Promise<void> {
  await db.insert(pins).values(pin);
}

export async function findPin(db: Db, studyId: number, pinId: string) {
  const [pin] = await db
    .select({ ...summary, split: pins.split, pinned: pins.numbers })
    .from(pins)
    .where(and(eq(pins.studyId, studyId), eq(id, pinId)));
  return pin && { ...pin, createdAt: pin.createdAt.toISOString() };
}

export async function removePin(db: Db, studyId: number, pinId: string): Promise<void> {
  await db.delete(pins).where(and(eq(pins.studyId, studyId), eq(id, pinId)));
}

export async function recentPins(db: Db, studyId: number, limit: number): Promise<PinSummary[]> {
  const rows = await db
    .select(summary)
    .from(pins)
    .where(eq(pins.studyId, studyId))
    .orderBy(desc(createdAt), desc(id))
    .limit(limit);
  return rows.map((pin) => ({ ...pin, createdAt: pin.createdAt.toISOString() }));
}

/** The changes after `sequence` that moved a count in one of the query's cells, oldest first. See `canTraceMoves`. */
export async function movesSince(db: Db, studyId: number, sequence: number, query: CellQuery): Promise<Move[]> {
  const outcome = rollupChanges[query.verdict];
  const groups = query.by.map((name) =>
    name === "run" ? runLabel(rollupChanges.studyId, rollupChanges.runId) : stateValue(name),
  );
  const { run } = query.filters;
  const moved = db
    .select({
      step: sql<number>`${rollupChanges.sequence}`.as("step"),
      // A factor's value holds no control character, so a line break can part them.
      cell: sql<string>`array_to_string(array[${sql.join(groups, sql`, `)}]::text[], chr(10))`.as("cell"),
      n: total(rollupChanges.trials, isScored(outcome)).as("n"),
      passed: total(rollupChanges.trials, eq(outcome, "pass")).as("passed"),
      errors: total(rollupChanges.trials, eq(outcome, "error")).as("errors"),
      unscored: total(rollupChanges.trials, eq(outcome, "unscored")).as("unscored"),
    })
    .from(rollupChanges)
    .innerJoin(
      conditions,
      and(eq(conditions.studyId, rollupChanges.studyId), eq(conditions.id, rollupChanges.conditionId)),
    )
    .where(
      and(
        conditionScope(studyId, query.filters),
        run && inRuns(studyId, rollupChanges.runId, run),
        gt(rollupChanges.sequence, sequence),
      ),
    )
    .groupBy(rollupChanges.sequence, sql`cell`)
    .as("moved");
  const rows = await db
    .select({
      sequence: changes.sequence,
      kind: changes.kind,
      summary: changes.summary,
      author: changes.author,
      createdAt: changes.createdAt,
      shift: {
        n: total(moved.n),
        passed: total(moved.passed),
        errors: total(moved.errors),
        unscored: total(moved.unscored),
      },
      cellsMoved: count(),
      cells: sql<string[]>`(array_agg(${moved.cell} order by ${moved.cell}))[1:3]`,
    })
    .from(changes)
    .innerJoin(moved, eq(changes.sequence, moved.step))
    .where(
      and(
        eq(changes.studyId, studyId),
        sql`(${moved.n}, ${moved.passed}, ${moved.errors}, ${moved.unscored}) <> (0, 0, 0, 0)`,
      ),
    )
    .groupBy(changes.studyId, changes.sequence)
    .orderBy(asc(changes.sequence));
  return rows.map((row) => ({
    ...row,
    createdAt: row.createdAt.toISOString(),
    cells: row.cells.map((cell) => Object.fromEntries(query.by.map((name, index) => [name, cell.split("\n")[index]]))),
  }));
}
