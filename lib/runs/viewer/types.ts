import type { Segment } from "../context/types";

/** A stretch of a prompt. `gold` is a place where the expected answer occurs in a logged one. */
export interface Part extends Omit<Segment, "kind"> {
  kind: Segment["kind"] | "gold";
}

/** What had become, by one turn of an episode, of the text that its question rests on. */
export interface Fate {
  kept: boolean;
  sentence: string;
  /** The summary, notes or report that left it out. */
  lostIn?: string;
}

export interface ShownContext {
  /**
   * `verified`: rebuilt, with the hash that was stored. `unverified`: rebuilt, with no hash to check.
   * `logged`: read from the source record. `partial`: the same, where the record holds only some of the prompt.
   */
  status: "verified" | "unverified" | "logged" | "partial";
  message: string;
  notes: string[];
  fate?: Fate;
  text: string;
  /** In order, covering all of `text`. */
  segments: Part[];
  tokens: number | null;
  /** Null where the count of tokens is the log's own. */
  tokenizer: string | null;
  characters: number;
  /** SHA-256 of `text`. */
  hash: string;
}

/** It has no text, so nothing can pass for the prompt that was sent. */
export interface MissingContext {
  status: "none" | "damaged_recipe" | "missing_text" | "unknown_generator" | "mismatch";
  message: string;
}

export type TrialContext = ShownContext | MissingContext;

export const NO_PROMPT = "The log does not hold this trial’s prompt.";
