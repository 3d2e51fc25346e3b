import type { Judgement } from "@/lib/core/decision";
import { cutShort, type Scorer, type ScorerInput } from "./judgement";
import type { Range } from "./text";

const NAME = "(?:seed:)?(?:think|thinking|thought|reasoning|scratchpad)";
/** After the plain tags come the marks of Magistral, Kimi, OpenThinker and gpt-oss. */
const OPENS = String.raw`<${NAME}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis<\|message\|>`;
const CLOSES = String.raw`</${NAME}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>`;
/** A tag in backticks is being talked about. */
const TAG = new RegExp(`(?<!\`)(?:(${OPENS})|${CLOSES})|(?:(${OPENS})|${CLOSES})(?!\`)`, "gi");

/**
 * The last stretch of text outside any reasoning block, or null where there is only reasoning. A block that is never
 * closed runs to the end. One that was never opened began in the prompt, as chat templates have it.
 */
export function finalAnswerOf(answer: string): Range | null {
  let final: Range | null = null;
  let outsideSince: number | null = 0;
  const keep = (start: number, end: number) => {
    const text = answer.slice(start, end).trimStart();
    if (text !== "") final = { start: end - text.length, end };
  };
  for (const match of answer.matchAll(TAG)) {
    const opens = (match[1] ?? match[2]) !== undefined;
    if (outsideSince !== null && (opens || outsideSince > 0)) keep(outsideSince, match.index);
    outsideSince = opens ? null : match.index + match[0].length;
  }
  if (outsideSince === 0) return { start: 0, end: answer.length };
  if (outsideSince !== null) keep(outsideSince, answer.length);
  return final;
}

function scoreFinal(scorer: Scorer, input: ScorerInput, final: Range | null): Judgement {
  const { start, end } = final ?? { start: 0, end: 0 };
  const judgement = scorer.score({ ...input, answer: input.answer.slice(start, end) });
  if (final) {
    const spans = judgement.spans.map((span) => ({ ...span, start: span.start + start, end: span.end + start }));
    return { ...judgement, spans };
  }
  if (judgement.outcome === "unscored") return judgement;
  if (input.truncated) return cutShort(input);
  return { ...judgement, outcome: "fail", rule: "no-final-answer", reason: "reasons, but gives no final answer" };
}

/** The scorer, blind to a model's reasoning. */
export function onFinalAnswer(scorer: Scorer): Scorer {
  return { ...scorer, score: (input) => scoreFinal(scorer, input, finalAnswerOf(input.answer)) };
}

/** A benchmark's rule reads reasoning too. Its outcome stands, but is unsure where the final answer would get another. */
export function waryOfReasoning(scorer: Scorer): Scorer {
  function score(input: ScorerInput): Judgement {
    const whole = scorer.score(input);
    const final = finalAnswerOf(input.answer);
    if (whole.outcome === "unscored" || (final?.start === 0 && final.end === input.answer.length)) return whole;
    if (scoreFinal(scorer, input, final).outcome === whole.outcome) return whole;
    const doubt = whole.outcome === "pass" ? "but only in its reasoning" : "though its final answer alone would pass";
    return { ...whole, reason: `${whole.reason}, ${doubt}`, unsure: true };
  }
  return { ...scorer, score };
}
