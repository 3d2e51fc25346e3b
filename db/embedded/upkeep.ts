import type { Sql } from "postgres";
import { log } from "@/lib/core/log";
import type { Database } from "../connection";

// PGlite has neither autovacuum nor a checkpointer. Without the first, deleted space is never reused. Without the
// second, its log, and the recovery after a crash, grow until it is closed.

const EVERY_MS = 30_000;
const CHECKPOINT_AFTER_BYTES = 128 * 2 ** 20;

/** Vacuums each table with as many dead rows as would start autovacuum, one at a time so that pages get their turn. */
async function vacuum(client: Sql): Promise<void> {
  // A statement's counts reach the statistics when it is over, and unless forced at most once a second.
  await client`select pg_stat_force_next_flush()`;
  const tables = await client<{ name: string }[]>`
    select relname as name from pg_stat_user_tables
    where schemaname = 'public' and n_dead_tup > 50 + 0.2 * n_live_tup order by relname`;
  for (const { name } of tables) await client`vacuum ${client(name)}`;
}

async function checkpoint(client: Sql): Promise<void> {
  const due = await client`
    select from pg_control_checkpoint() where pg_current_wal_lsn() - redo_lsn > ${CHECKPOINT_AFTER_BYTES}`;
  if (due.length > 0) await client`checkpoint`;
}

/** Does the upkeep from time to time, and when asked. A failure is logged, and left for the next round. */
export function keepUp(client: Sql, undisturbed: Database["undisturbed"]) {
  let round = Promise.resolve();
  function now(): Promise<void> {
    round = round
      .then(() => undisturbed(() => vacuum(client).then(() => checkpoint(client))))
      .catch((error: unknown) => log("warn", "The database's upkeep failed", { error }));
    return round;
  }
  const timer = setInterval(() => void now(), EVERY_MS).unref();
  return {
    now,
    stop(): Promise<void> {
      clearInterval(timer);
      return round;
    },
  };
}
