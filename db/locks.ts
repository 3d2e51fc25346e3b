import postgres from "postgres";
import { UserError } from "@/lib/core/errors";
import type { Locks } from "./connection";
import { RECONNECT } from "./server";

const unguarded: Locks = {
  exclusive: (_key, work) => work(() => Promise.resolve()),
  tryExclusive: (_key, work) => work().then(() => true),
};

/** Queues this process's callers by key, first come first served. Only the head of a queue asks `outer`. */
export function queuedLocks(outer: Locks = unguarded): Locks {
  const tails = new Map<string, Promise<unknown>>();

  async function enqueue<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (tails.get(key) ?? Promise.resolve()).then(work);
    const tail = result.catch(() => undefined);
    tails.set(key, tail);
    try {
      return await result;
    } finally {
      if (tails.get(key) === tail) tails.delete(key);
    }
  }

  return {
    exclusive: (key, work) => enqueue(key, () => outer.exclusive(key, work)),
    tryExclusive: async (key, work) => !tails.has(key) && enqueue(key, () => outer.tryExclusive(key, work)),
  };
}

/** Session advisory locks. Each has a connection outside the pool, so that holders cannot starve their own queries. */
export function advisoryLocks(url: string): Locks {
  async function inSession<T>(action: (session: postgres.Sql) => Promise<T>): Promise<T> {
    const session = postgres(url, { max: 1, idle_timeout: 0, max_lifetime: null, fetch_types: false, ...RECONNECT });
    try {
      // The server's own limits would end a long wait, or drop the lock in the middle of the work.
      await session`set statement_timeout = 0; set lock_timeout = 0; set idle_session_timeout = 0`.simple();
      return await action(session);
    } finally {
      // Closing frees the lock too, but only some time after we have returned.
      await session`select pg_advisory_unlock_all()`.catch(() => undefined);
      await session.end({ timeout: 1 });
    }
  }

  return {
    exclusive: (key, work) =>
      inSession(async (session) => {
        await session`select pg_advisory_lock(hashtextextended(${`rotmap:${key}`}, 0))`;
        return work(async () => {
          const held = await session`select from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()`;
          if (held.length === 0)
            throw new UserError("unavailable", "The connection to the database was lost. Try again.");
        });
      }),
    tryExclusive: (key, work) =>
      inSession(async (session) => {
        const taken = await session`select where pg_try_advisory_lock(hashtextextended(${`rotmap:${key}`}, 0))`;
        if (taken.length === 0) return false;
        await work();
        return true;
      }),
  };
}
