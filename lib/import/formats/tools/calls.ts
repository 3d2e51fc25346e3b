import type { Json } from "@/lib/core/trial";
import { numberOf, shown, textOrEmpty } from "../engine/records";
import { converted, type Sources } from "../engine/sources";
import { USAGE_FIELDS } from "../fields/fields";

// What tools log of a call to a model: why it ended, and what it took.

const OUTPUT_LIMIT = /^(length|max_tokens|max_output_tokens|model_length)$/i;
/** As OpenAI, Gemini and Bedrock name them. */
const FILTERED = /^(content_filter|safety$|recitation$|blocklist$|prohibited_content$|spii$|guardrail_intervened$)/i;

/** The answer stops where the model ran out of tokens. */
export const isCut = (reason: Json | undefined) => OUTPUT_LIMIT.test(textOrEmpty(reason));

/** Why a call that ended for this reason gave no answer to grade, if it gave none. */
export function endingError(reason: Json | undefined, answer: Json | undefined): string | undefined {
  if (FILTERED.test(textOrEmpty(reason))) return "the provider's content filter withheld the answer";
  const silent = isCut(reason) && (shown(answer) ?? "").trim() === "";
  return silent ? "the model ran out of output tokens before it answered" : undefined;
}

/** A call's counts as they are logged, with 0 for one that is not. */
interface LoggedTokens {
  input: number;
  cached: number;
  output: number;
  reasoning: number;
  total: number;
}

/**
 * Input with its cached tokens, and output with its reasoning. Whether the logged counts include those depends on the
 * provider and on the tool's version, and the total tells.
 */
export function wholeTokens({ input, cached, output, reasoning, total }: LoggedTokens) {
  const beyond = total - input - output;
  return {
    input: total > 0 && (beyond === 0 || (beyond === reasoning && beyond !== cached)) ? input : input + cached,
    output: beyond === cached + reasoning || (beyond === reasoning && beyond !== cached) ? output + reasoning : output,
  };
}

/** Tools write 0 for a cost, a time or a count that they were not told. */
export function withoutPlaceholders(sources: Sources): Sources {
  const known = { ...sources };
  for (const field of USAGE_FIELDS) {
    const source = sources[field];
    if (source) known[field] = converted(source, (value) => (numberOf(value) === 0 ? undefined : value));
  }
  return known;
}
