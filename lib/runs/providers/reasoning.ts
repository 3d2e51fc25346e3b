// A model's reasoning can hold the needle when its answer does not, so it must never be scored.
import type { Reply } from "./types";

const OPENING = "<think>";
const CLOSING = "</think>";

/** Some chat templates put the opening tag in the prompt, and the output limit can fall before the closing one. */
function withoutThinking(text: string): string {
  const opensFirst = text.trimStart().startsWith(OPENING);
  const end = text.indexOf(CLOSING);
  if (end < 0) return opensFirst ? "" : text;
  if (!opensFirst && text.slice(0, end).includes(OPENING)) return text;
  return text.slice(end + CLOSING.length).trimStart();
}

/** `mayThinkAloud`: the server may have left the model's reasoning in the text, with no tag before it. */
export function answerIn(text: string, cut: boolean, mayThinkAloud: boolean) {
  const answer = withoutThinking(text);
  return { answer, cut, ...(cut && mayThinkAloud && answer === text && { maybeReasoning: true }) };
}

/** Why a reply cannot be scored, if it cannot. */
export function whyNoAnswer({ answer, cut, maybeReasoning, usage }: Reply, maxOutputTokens: number): string | null {
  // llama.cpp gives the same reason for ending when the prompt and the reply have filled its window.
  const early = usage !== null && usage.outputTokens < maxOutputTokens;
  const remedy = early
    ? "the reply is shorter than maxOutputTokens, so raise the server's own window or limit"
    : "raise maxOutputTokens";
  if (cut && answer.trim() === "") return `the limit on output was reached before any answer; ${remedy}`;
  if (!maybeReasoning) return null;
  return (
    "the limit on output was reached, and the text may be only unfinished reasoning; " +
    `${remedy}, or give a model that never reasons "thinks: false"`
  );
}
