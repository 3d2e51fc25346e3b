import { sql } from "drizzle-orm";
import { OUTAGE, UserError } from "@/lib/core/errors";
import type { Db, Stepper } from "../connection";

// A long transaction would keep the only connection from everyone else. So it is cut into steps, each a transaction
// that is prepared (https://www.postgresql.org/docs/current/sql-prepare-transaction.html): its writes are kept but
// unseen, and the connection is free. worker.js commits them together once the last is prepared, or else rolls them
// back, and does the same when it starts after a crash.

/** With the last step, this is `max_prepared_transactions` in worker.js. */
const MOST_STEPS = 249;
/** About as long as a page takes. */
const STEP_ITEMS = 500;

/** The driver ends each transaction itself, so it is left a new one to end. */
const prepare = (name: number | "last") => sql.raw(`prepare transaction '${name}'; begin`);

/**
 * `settle` tells the worker to decide when the transaction under way ends. The steps' rows stay locked until then, and
 * one session that waits for a lock waits for ever, so whatever could want them must be kept away meanwhile.
 */
export function stepper(db: Db, settle: () => void): Stepper {
  return async (items, step, last) => {
    const size = Math.max(STEP_ITEMS, Math.ceil(items.length / MOST_STEPS));
    const steps = Math.ceil(items.length / size);
    try {
      for (let number = 0; number < steps; number++) {
        await db.transaction(async (tx) => {
          await step(tx, items.slice(number * size, (number + 1) * size));
          await tx.execute(prepare(number));
        });
      }
      return await db.transaction(async (tx) => {
        settle();
        // A restart between two steps has rolled back those before it.
        if ((await tx.$count(sql`pg_prepared_xacts`)) !== steps) throw new UserError("unavailable", OUTAGE);
        const result = await last(tx);
        await tx.execute(prepare("last"));
        return result;
      });
    } catch (error) {
      await db.transaction(() => Promise.resolve().then(settle)).catch(() => undefined);
      throw error;
    }
  };
}
