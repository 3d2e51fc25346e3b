import type { Db } from "@/db/connection";
import type { Study } from "@/lib/core/study";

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
 * callers must not change what it returns. `mend` makes the new answer from an old one, where that saves work.
 */
export function perSequence<Args extends unknown[], T>(
  compute: Compute<Args, T>,
  mend?: Compute<[held: T, ...Args], T>,
  mostEntries = MOST_ENTRIES,
): Compute<Args, T> {
  async function renew(db: Db, study: Study, held: Entry<T> | undefined, args: Args): Promise<T> {
    return mend && held ? mend(db, study, await held.answer, ...args) : compute(db, study, ...args);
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
