import { and, eq, gt, ne } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { stateCondition } from "@/db/ledger/scope";
import { flags } from "@/db/schema/flags";
import { trialStates } from "@/db/schema/states";
import { changes } from "@/db/schema/studies";
import { conditions } from "@/db/schema/trials";
import type { Coordinates } from "@/lib/core/condition";
import type { Study } from "@/lib/core/study";
import { type Filters, keptBy } from "@/lib/core/view";

/** The models and probes that have a flag raised or ruled on after `sequence`. Null if anything but review has happened. */
async function reviewedSince(
  db: Db,
  studyId: number,
  sequence: number,
): Promise<{ model: string[]; probe: string[] } | null> {
  const other = and(eq(changes.studyId, studyId), gt(changes.sequence, sequence), ne(changes.kind, "review"));
  if ((await db.$count(changes, other)) > 0) return null;
  const touched = await db
    .selectDistinct({ model: conditions.model, probe: conditions.probe })
    .from(flags)
    .innerJoin(trialStates, and(eq(trialStates.studyId, flags.studyId), eq(trialStates.trialId, flags.trialId)))
    .innerJoin(conditions, stateCondition)
    .where(and(eq(flags.studyId, studyId), gt(flags.changedAt, sequence)));
  return {
    model: [...new Set(touched.map(({ model }) => model))],
    probe: [...new Set(touched.map(({ probe }) => probe))],
  };
}

const MOST_ENTRIES = 24;
const MOST_STUDIES = 2000;

interface Entry<T> {
  sequence: number;
  answer: Promise<T>;
}

type Compute<Args extends unknown[], T> = (db: Db, study: Study, ...args: Args) => Promise<T>;

/**
 * Remembers a costly answer about a study until its sequence advances, so that it is never stale. The study is read
 * afresh for each request, which makes this safe with several processes. Its arguments must be plain data, and
 * callers must not change what it returns. Where only flags have changed since, `afterReview` may mend the old answer.
 */
export function perSequence<Args extends unknown[], T>(
  compute: Compute<Args, T>,
  afterReview?: Compute<[held: T, touched: Filters, ...Args], T>,
  mostEntries = MOST_ENTRIES,
): Compute<Args, T> {
  async function renew(db: Db, study: Study, held: Entry<T> | undefined, args: Args): Promise<T> {
    if (!afterReview || !held || held.sequence > study.sequence) return compute(db, study, ...args);
    const touched = await reviewedSince(db, study.id, held.sequence);
    if (!touched) return compute(db, study, ...args);
    return touched.model.length === 0 ? held.answer : afterReview(db, study, await held.answer, touched, ...args);
  }

  const caches = new WeakMap<Db, Map<string, Entry<T>>>();
  return (db, study, ...args) => {
    const cache = caches.get(db) ?? new Map<string, Entry<T>>();
    caches.set(db, cache);
    const key = JSON.stringify([study.id, ...args]);
    const held = cache.get(key);
    const entry =
      held?.sequence === study.sequence ? held : { sequence: study.sequence, answer: renew(db, study, held, args) };
    // A Map keeps its order, so the first key is the one least lately used.
    cache.delete(key);
    cache.set(key, entry);
    for (const oldest of cache.keys()) if (cache.size > mostEntries) cache.delete(oldest);
    entry.answer.catch(() => cache.get(key) === entry && cache.delete(key));
    return entry.answer;
  };
}

/** As `perSequence`, for one small answer about each study, which a list of them all must not push out. */
export const perStudy = <T>(compute: Compute<[], T>) => perSequence<[], T>(compute, undefined, MOST_STUDIES);

/**
 * As `perSequence`, for rows that each rest on the trials of one model and probe alone. After a review, only the
 * models and probes that it touched are read again.
 */
export function perProbe<Args extends unknown[], Row extends { at: Coordinates }>(
  query: (db: Db, studyId: number, filters: Filters, ...args: Args) => Promise<Row[]>,
): Compute<Args, Row[]> {
  return perSequence<Args, Row[]>(
    (db, study, ...args) => query(db, study.id, {}, ...args),
    async (db, study, held, touched, ...args) => [
      ...held.filter(({ at }) => !keptBy(touched, at)),
      ...(await query(db, study.id, touched, ...args)),
    ],
  );
}
