"use client";

import { useState, useSyncExternalStore } from "react";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { useViewer } from "./viewer";

const KEY = "rotmap.author";

function subscribe(onChange: () => void) {
  window.addEventListener("storage", onChange);
  return () => window.removeEventListener("storage", onChange);
}

function storedName(): string {
  try {
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return "";
  }
}

/** The name that this browser signs with. Without sign-in it is asked once, and remembered when it is first used. */
export function useAuthor() {
  const { person } = useViewer();
  const stored = useSyncExternalStore(subscribe, storedName, () => "");
  const [typed, setTyped] = useState<string | null>(null);
  const name = typed ?? stored;

  /** The name to send, which is remembered from now on. */
  function sign(): string {
    if (name.trim() === "") throw new Error("Give your name first.");
    try {
      localStorage.setItem(KEY, name.trim());
      window.dispatchEvent(new Event("storage"));
      setTyped(null);
    } catch {
      // Where the browser stores nothing, the name is asked each time.
    }
    return name.trim();
  }
  if (person) return { name: person.name, fixed: true, asking: false, setName: setTyped, sign: () => person.name };
  return { name, fixed: false, asking: typed !== null || stored === "", setName: setTyped, sign };
}

export type Author = ReturnType<typeof useAuthor>;

export function AuthorField({ author }: { author: Author }) {
  if (author.fixed) return <p className="text-muted">As {author.name}.</p>;
  if (!author.asking) {
    return (
      <p className="text-muted">
        As {author.name}.{" "}
        <button type="button" className="link" onClick={() => author.setName(author.name)}>
          Change
        </button>
      </p>
    );
  }
  return (
    <label className="flex items-center gap-2">
      <span className="shrink-0 text-muted">Your name</span>
      <input
        required
        autoComplete="name"
        maxLength={MAX_AUTHOR_LENGTH}
        className="field min-w-0 flex-1"
        value={author.name}
        onChange={(event) => author.setName(event.target.value)}
      />
    </label>
  );
}
