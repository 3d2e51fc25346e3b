import type { Gold } from "@/lib/core/trial";

/** A stretch of a context's `text`, in UTF-16 offsets. */
export interface Segment {
  kind: "rule" | "needle" | "distractor" | "question" | "filler";
  /** What it is, in a few words, such as "stale value" or "hop 2 of 3". */
  label: string;
  start: number;
  end: number;
}

export interface Context {
  /** The two messages that are sent. */
  system: string;
  prompt: string;
  /** `system`, a blank line and `prompt`: what is measured, hashed and shown. */
  text: string;
  /** In order, covering all of `text`. */
  segments: Segment[];
  question: string;
  gold: Gold;
  /** Under the recipe's tokenizer. */
  tokens: number;
  characters: number;
  /** SHA-256 of `text` in UTF-8, in hex. */
  hash: string;
  /** Of an own probe: its scorer, and the texts that a study must keep to build this context again. */
  own?: { scorer: string; texts: string[] };
}

/** Finds stored texts by their SHA-256. What it lacks is left out. */
export type ReadTexts = (hashes: string[]) => Texts | Promise<Texts>;
type Texts = ReadonlyMap<string, string> | undefined;
