import { useSyncExternalStore } from "react";
const listeners = new Set<() => void>();

/** The drafts of this page load, which stand even where the browser stores nothing. */
const drafts = new Map<string, string | null>();

const stored = (name: string) => `rotmap.draft ${name}`;

export function readDraft(name: string): string | null {
  if (drafts.has(name)) return drafts.get(name) ?? null;
  try {
    return sessionStorage.getItem(stored(name));
  } catch {
    return null;
  }
}

export function writeDraft(name: string, text: string | null): void {
  drafts.set(name, text);
  try {
    if (text === null) sessionStorage.removeItem(stored(name));
    else sessionStorage.setItem(stored(name), text);
  } catch {
    // It then lasts until the page is reloaded.
  }
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** What someone has typed or chosen and not yet saved. It outlasts moving away, Back and Reload, in this tab. */
export function useDraft(name: string): [string | null, (text: string | null) => void] {
  const text = useSyncExternalStore(
    subscribe,
    () => readDraft(name),
    () => null,
  );
  return [text, (next) => writeDraft(name, next)];
}

/** The same for one of a few options. */
export function useDraftChoice<T extends string>(name: string, options: readonly T[], usual: T) {
  const [text, keep] = useDraft(name);
  return [options.find((option) => option === text) ?? usual, (chosen: T | null) => keep(chosen)] as const;
}
