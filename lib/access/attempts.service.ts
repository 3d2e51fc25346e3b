import { and, eq, gt, lte, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { sessions, signInAttempts, verifications } from "@/db/schema/accounts";
import { UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { log } from "@/lib/core/log";
import { ATTEMPT_WINDOW_MINUTES, MOST_ATTEMPTS } from "./limits";
import { hashOf } from "./secrets";

/** Adds an attempt to the key's window, opening one if there is none. */
async function countAttempt(db: Db, key: string, minutes: number): Promise<{ attempts: number; endsAt: Date }> {
  const { attempts, endsAt } = signInAttempts;
  const [counted] = await db
    .insert(signInAttempts)
    .values({ key, attempts: 1, endsAt: sql`now() + make_interval(mins => ${minutes})` })
    .onConflictDoUpdate({ target: signInAttempts.key, set: { attempts: sql`${attempts} + 1` } })
    .returning({ attempts, endsAt });
  if (!counted) throw new Error("An insert gave no row");
  return counted;
}

async function takeBackAttempt(db: Db, key: string): Promise<void> {
  await db
    .update(signInAttempts)
    .set({ attempts: sql`${signInAttempts.attempts} - 1` })
    .where(and(eq(signInAttempts.key, key), gt(signInAttempts.attempts, 0)));
}

/** Deletes the windows, sessions and unfinished sign-ins whose time is up. */
async function sweepExpired(db: Db): Promise<void> {
  await db.delete(signInAttempts).where(lte(signInAttempts.endsAt, sql`now()`));
  await db.delete(sessions).where(lte(sessions.expiresAt, sql`now()`));
  await db.delete(verifications).where(lte(verifications.expiresAt, sql`now()`));
}

/**
 * Counts an attempt before it is made, so that many at once cannot outrun the limit, and refuses one too many. Gives
 * the function that takes it back, for when it succeeds.
 */
export async function beginAttempt(db: Db, address: string, email?: string): Promise<() => Promise<void>> {
  const limits: [unknown[], number][] = [[[address, null], MOST_ATTEMPTS.address]];
  if (email) limits.push([[address, email], MOST_ATTEMPTS.emailFromAddress], [[null, email], MOST_ATTEMPTS.email]);
  const keys: string[] = [];
  await sweepExpired(db);
  for (const [parts, most] of limits) {
    const key = hashOf(JSON.stringify(parts));
    keys.push(key);
    const { attempts, endsAt } = await countAttempt(db, key, ATTEMPT_WINDOW_MINUTES);
    if (attempts <= most) continue;
    log("warn", "Too many sign-in attempts", { address });
    const minutes = Math.max(1, Math.ceil((endsAt.getTime() - Date.now()) / 60_000));
    throw new UserError("too_many", `Too many attempts to sign in. Try again in ${plural(minutes, "minute")}.`);
  }
  return async () => {
    for (const key of keys) await takeBackAttempt(db, key);
  };
}
