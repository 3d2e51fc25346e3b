import type { MigrationMeta } from "drizzle-orm/migrator";
import type { PgDatabase } from "drizzle-orm/pg-core";
import type { PostgresJsDatabase, PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";

/**
 * What a query runs on: the database or a transaction. The embedded database has one connection, so inside a
 * transaction every query must use that transaction, or it waits for itself.
 */
export type Db = PgDatabase<PostgresJsQueryResultHKT> & {
  /** Where a study's writers queue, so that they hold no connection while they wait. A transaction has none. */
  turns?: Locks;
  /** Set where a long transaction would keep everyone else waiting. */
  stepped?: { run: Stepper; undisturbed: Database["undisturbed"] };
  /** Set there too: the most trials that one statement of a long read may take. */
  stepTrials?: number;
};

/** Runs `step` on the items, some at a time, and then `last`. Others see all their writes or none. */
export type Stepper = <Item, T>(
  items: Item[],
  step: (tx: Db, items: Item[]) => Promise<void>,
  last: (tx: Db) => Promise<T>,
) => Promise<T>;

export type DatabaseKind = "embedded" | "server";

/** Throws if the lock is no longer held, as after a restart of Postgres, when another process may have taken it. */
export type CheckLock = () => Promise<void>;

/** Named locks for long work. They are not transactions, are not re-entrant, and die with their process. */
export interface Locks {
  /** Runs `work` once nobody else, in any process, holds `key`. */
  exclusive: <T>(key: string, work: (check: CheckLock) => Promise<T>) => Promise<T>;
  /** Runs `work` only if `key` is free now, and says whether it did. */
  tryExclusive: (key: string, work: () => Promise<unknown>) => Promise<boolean>;
}

export interface Database extends Locks {
  db: PostgresJsDatabase;
  kind: DatabaseKind;
  /** Those that it has been through, oldest first. A restore takes an older backup through them too. */
  migrations: MigrationMeta[];
  /** Why it cannot be reached now, or null. This does not wait behind other queries. */
  outage: () => Promise<string | null>;
  /** Why it is not fit for use, or null: it is asked, and a full disk counts though it can still be read. */
  trouble: () => Promise<string | null>;
  /** Makes the space of deleted rows reusable now. A server sees to that by itself. */
  reclaim: () => Promise<void>;
  /** Runs `work` while the embedded database has no upkeep, change in steps, restore or copy under way. */
  undisturbed: <T>(work: () => Promise<T>) => Promise<T>;
  /** Runs a long read that keeps nobody waiting: on a copy of the embedded database, if the disk has room for one. */
  aside: <T>(read: (db: Db) => Promise<T>) => Promise<T>;
  close: () => Promise<void>;
}
