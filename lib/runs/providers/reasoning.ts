// A model's reasoning can hold the needle when its answer does not, so it must never be scored.
import type { Reply } from "./types";

const OPENING = "<think>";
const CLOSING = "</think>";

/** Some chat templates put the opening tag in the prompt, and the output limit can fall before the closing one. */
export function withoutThinking(text: string): string {
  const opensFirst = text.trimStart().startsWith(OPENING);
  const end = text.indexOf(CLOSING);
  if (end < 0) return opensFirst ? "" : text;
  if (!opensFirst && text.slice(0, end).includes(OPENING)) return text;
  return text.slice(end + CLOSING.length).trimStart();
}

/** Why a reply cannot be scored, if it cannot. */
export function whyNoAnswer({ answer, cut, maybeReasoning }: Reply): string | null {
  if (cut && answer.trim() === "") return "the limit on output was reached before any answer; raise maxOutputTokens";
  if (!maybeReasoning) return null;
  return (
    "the limit on output was reached, and the text may be only unfinished reasoning; " +
    'raise maxOutputTokens, or give a model that never reasons "thinks: false"'
  );
}
