import { groupBy } from "@/lib/core/group";
import type { Thread, ThreadEvent } from "./types";

// Logs repeat themselves: a file grows, is copied, or begins with another thread's events because it was forked or
// resumed. What is counted depends only on which copies there are, never on the order in which they came.

const lastTime = ({ events }: Thread) => events.reduce((last, { at }) => Math.max(last, at ?? 0), 0);

/** A repeat begins at the start of a thread or of one of its turns, or at a compaction. */
export function anchorsOf({ id, parent, converted, events }: Thread): string[] {
  const begins = (type: ThreadEvent["type"] | undefined) => type !== "call" && type !== "tool";
  const starts = events.filter(({ type }, place) => begins(type) || begins(events[place - 1]?.type));
  // A converted subagent must find its parent, to learn whether the agent's own log is there.
  return [converted && parent !== null ? parent : id, ...starts.map(({ key }) => key)];
}

/** Of two records of one event, the one that was written later or holds more. */
function fuller(a: ThreadEvent, b: ThreadEvent): ThreadEvent {
  if (a.type === "call" && b.type === "call") return b.output > a.output ? b : a;
  if (a.type === "tool" && b.type === "tool") return a.outcome === "unanswered" || (b.text && !a.text) ? b : a;
  return a;
}

/** Adds the events that only an older copy has, as when an agent deletes what was rolled back, where they stood. */
function mergeEvents(newer: ThreadEvent[], older: ThreadEvent[]): ThreadEvent[] {
  const kept = new Set(newer.map(({ key }) => key));
  const olderByKey = new Map(older.map((event) => [event.key, event]));
  let shared: string | null = null;
  const lostAfter = groupBy(older, ({ key }) => {
    if (!kept.has(key)) return shared;
    shared = key;
    return undefined;
  });
  const merged = newer.flatMap((event) => [
    fuller(event, olderByKey.get(event.key) ?? event),
    ...(lostAfter.get(event.key) ?? []),
  ]);
  return [...(lostAfter.get(null) ?? []), ...merged];
}

function mergeCopies(copies: Thread[]): Thread {
  return copies
    .toSorted((a, b) => lastTime(b) - lastTime(a) || b.events.length - a.events.length)
    .reduce((newer, older) => ({
      ...newer,
      parent: newer.parent ?? older.parent,
      forkedFrom: newer.forkedFrom ?? older.forkedFrom,
      title: newer.title ?? older.title,
      project: newer.project ?? older.project,
      window: newer.window ?? older.window,
      events: mergeEvents(
        newer.events,
        older.events.filter((event) => !(event.type === "message" && event.unfinished)),
      ),
    }));
}

/** One thread for each id. */
export function mergedThreads(copies: Thread[]): Thread[] {
  const logged = new Set(copies.filter(({ converted }) => !converted).map(({ id }) => id));
  const counted = copies.filter(
    ({ id, parent, converted }) => !(converted && (logged.has(id) || logged.has(parent ?? ""))),
  );
  return [...groupBy(counted, ({ id }) => id).values()].map(mergeCopies);
}

/** Origins before their forks. Where the logs do not say which is which, the one that began or ended first. */
function byOrigin(threads: Thread[]): Thread[] {
  const origins = new Map(threads.map(({ id, forkedFrom }) => [id, forkedFrom]));
  const ranked = threads.map((thread) => {
    let forks = 0;
    for (let from = thread.forkedFrom; from !== null && forks < threads.length; from = origins.get(from) ?? null)
      forks++;
    return { thread, forks, began: thread.createdAt ?? 0, ended: lastTime(thread) };
  });
  ranked.sort(
    (a, b) => a.forks - b.forks || a.began - b.began || a.ended - b.ended || (a.thread.id < b.thread.id ? -1 : 1),
  );
  return ranked.map(({ thread }) => thread);
}

/** One thread for each id, with each event in only one of them. A thread that only repeats others is left out. */
export function countOnce(copies: Thread[]): Thread[] {
  const fullest = new Map<string, ThreadEvent>();
  const ordered = byOrigin(mergedThreads(copies));
  for (const { events } of ordered)
    for (const event of events) fullest.set(event.key, fuller(fullest.get(event.key) ?? event, event));

  return ordered.flatMap((thread) => {
    // Prompts can be known by their time alone, so a thread with work of its own and none of another's keeps them all.
    const work = thread.events.filter(({ type }) => type === "call" || type === "tool");
    const isOriginal = thread.forkedFrom === null && work.length > 0 && work.every(({ key }) => fullest.has(key));
    const events = thread.events.flatMap((event) => {
      const unclaimed = fullest.get(event.key);
      fullest.delete(event.key);
      return unclaimed ?? (isOriginal && event.type === "message" ? event : []);
    });
    return events.length > 0 ? [{ ...thread, events }] : [];
  });
}
