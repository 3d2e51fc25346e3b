"use client";

import { Keyboard } from "lucide-react";
import { Fragment, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { Dialog } from "./dialog";

export const press = (selector: string) => () => document.querySelector<HTMLElement>(selector)?.click();

/** The keys of any page that shows one answer with its flags. */
export const ANSWER_KEYS: Shortcut[] = [
  { key: "f", does: "Flag this answer", run: press("#flag-answer") },
  { key: "s", does: "List the answers like it", run: press("#answers-like") },
];

/** The keys that act on one flag, or on the page's first where none is named. */
export function flagKeys(flagId?: string): Shortcut[] {
  const flag = flagId === undefined ? "[data-flag]" : `[data-flag="${flagId}"]`;
  return [
    { key: "u", does: "Uphold the flag", run: press(`${flag} [data-action=uphold]`) },
    { key: "r", does: "Reject it", run: press(`${flag} [data-action=reject]`) },
    { key: "o", does: "Reopen it", run: press(`${flag} [data-action=reopen]`) },
    {
      key: "c",
      does: "Write a note: Ctrl+Enter posts it, and Escape keeps it for u, r or o",
      run: () => document.querySelector<HTMLElement>(`${flag} textarea`)?.focus(),
    },
  ];
}

export interface Shortcut {
  key: string;
  does: string;
  /** Left out for a key that something else handles, and that is only listed here. */
  run?: () => void;
  /** It only moves, so it may be held down. Any other key acts once for each press, and never on what comes next. */
  repeats?: boolean;
}

/** Whether the key is meant for a text field, or for a dialog that is open. */
function isTaken({ target, ctrlKey, metaKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  const fields = "textarea, select, input:not([type=radio], [type=checkbox]), dialog, [role=dialog]";
  return (
    ctrlKey || metaKey || altKey || defaultPrevented || (target instanceof Element && target.closest(fields) !== null)
  );
}

/** Binds a page's keys, and lists them on `?`. */
export function Shortcuts({ keys }: { keys: Shortcut[] }) {
  const [listing, setListing] = useState(false);
  const all: Shortcut[] = [...keys, { key: "?", does: "List the keys", run: () => setListing(true) }];
  const held = useRef<string | null>(null);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    // Swallowed even in a field, since the first press may have put the focus there.
    if (event.repeat && event.key === held.current) {
      event.preventDefault();
      return;
    }
    held.current = null;
    const shortcut = all.find(({ key }) => key === event.key);
    if (!shortcut?.run || isTaken(event) || (event.repeat && !shortcut.repeats)) return;
    if (!shortcut.repeats) held.current = event.key;
    event.preventDefault();
    shortcut.run();
  });
  // Bound before the page is painted, so that a key pressed at once is not lost.
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    window.addEventListener("keydown", listener);
    return () => window.removeEventListener("keydown", listener);
  }, []);

  return (
    <>
      <button
        aria-label="List the keys"
        title="Keys (?)"
        className="button button-quiet max-sm:hidden"
        onClick={() => setListing(true)}
      >
        <Keyboard />
      </button>
      {listing && (
        <Dialog title="Keys" onClose={() => setListing(false)}>
          <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-2">
            {all.map(({ key, does }) => (
              <Fragment key={key}>
                <dt className="text-right">
                  <kbd>{key}</kbd>
                </dt>
                <dd>{does}</dd>
              </Fragment>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
