import { and, gte, lt, sql, type SQL } from "drizzle-orm";
import { idAtShare } from "@/lib/core/ids";
import { OUTCOMES, VERDICTS } from "@/lib/core/trial";
import type { Db } from "../connection";
import { trialStates } from "../schema/states";
import { trials } from "../schema/trials";
import { among } from "./bulk";
import { stateTrial } from "./scope";

/** A server has other connections, so only memory limits a step there. */
const SERVER_STEP_TRIALS = 20_000;

export const stepTrials = (db: Db) => db.stepTrials ?? SERVER_STEP_TRIALS;

interface Sized {
  trials: number;
}

export const trialsIn = (parts: Sized[]) => parts.reduce((sum, part) => sum + part.trials, 0);

/** Cuts parts into batches of at most `most` trials. A larger part is a batch by itself. */
export function* batchesOf<Part extends Sized>(parts: Part[], most: number): Generator<Part[]> {
  let batch: Part[] = [];
  let size = 0;
  for (const part of parts) {
    if (batch.length > 0 && size + part.trials > most) {
      yield batch;
      batch = [];
      size = 0;
    }
    batch.push(part);
    size += part.trials;
  }
  if (batch.length > 0) yield batch;
}

/** Tests that share out a condition's trial states evenly, since an id is a hash. */
function idRanges(count: number): (SQL | undefined)[] {
  if (count <= 1) return [undefined];
  // The index has the outcomes before the id, so they are named for it to find the range.
  const anyOutcome = VERDICTS.map((verdict) => among(trialStates[verdict], OUTCOMES));
  return Array.from({ length: count }, (_, index) =>
    and(
      ...anyOutcome,
      index > 0 ? gte(trialStates.trialId, idAtShare(index / count)) : undefined,
      index + 1 < count ? lt(trialStates.trialId, idAtShare((index + 1) / count)) : undefined,
    ),
  );
}

/**
 * To follow a `from` item that names a condition: the states that `where` picks, each with its trial. `offset 0` makes
 * the planner look them up, where a join could scan the whole study for each step.
 */
export const lookedUpTrials = (where: SQL | undefined) => sql`
  lateral (select * from ${trialStates} where ${where} offset 0) as ${trialStates},
  lateral (select * from ${trials} where ${stateTrial} offset 0) as ${trials}`;

/** Compiling a step's statement would take longer than running it. */
function step<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(async (tx) => {
    await tx.execute(sql`select set_config('jit', 'off', true), set_config('enable_seqscan', 'off', true)`);
    return read(tx);
  });
}

/**
 * Reads the trials of some parts of a study, so that no statement grows with the study. Small parts are read together,
 * and a large one in pieces: `piece` is then a test that `read` must apply to `trial_states`. Each yield holds all the
 * rows of its parts.
 */
export async function* readInSteps<Part extends Sized, Row>(
  db: Db,
  all: Part[],
  read: (tx: Db, parts: Part[], piece: SQL | undefined) => Promise<Row[]>,
): AsyncGenerator<{ parts: Part[]; rows: Row[] }> {
  const most = stepTrials(db);
  for (const parts of batchesOf(all, most)) {
    const rows: Row[] = [];
    for (const piece of idRanges(Math.ceil(trialsIn(parts) / most)))
      for (const row of await step(db, (tx) => read(tx, parts, piece))) rows.push(row);
    yield { parts, rows };
  }
}
