import { numberIn } from "@/lib/core/condition";
import { formatCount, percent } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { valueLabel } from "@/lib/core/labels";
import type { Result } from "./types";

/** A builder that aims at a length lands within a few percent of it. */
export const LENGTH_TOLERANCE = 0.1;
/** A system prompt and a question can add this many tokens, which is a large share only of a very short context. */
export const PROMPT_ALLOWANCE = 500;

/** Some of a model's trials at one nominal length: how many have a measured token count, and the sum of those. */
export interface MeasuredTokens {
  model: string;
  length: string;
  unit: string;
  measured: number;
  tokens: number;
}

function meanOf(parts: MeasuredTokens[]): number | null {
  const measured = parts.reduce((sum, part) => sum + part.measured, 0);
  return measured === 0 ? null : parts.reduce((sum, part) => sum + part.tokens, 0) / measured;
}

const size = (gap: number) => `${percent(Math.abs(gap), 0)}% ${gap > 0 ? "above" : "below"}`;

export function checkMeasuredLength(lengths: MeasuredTokens[]): Result[] {
  return [...groupBy(lengths, ({ model }) => model)].map(([model, own]): Result => {
    const at = { model };
    const comparable = own.filter(({ unit, length }) => unit === "tokens" && numberIn(length));
    const inTokens = [...groupBy(comparable, ({ length }) => length)].map(([length, parts]) => ({
      length,
      mean: meanOf(parts),
    }));
    if (inTokens.length === 0) return { at, status: "unchecked", phrase: ["It has no nominal length in tokens."] };
    const points = inTokens
      .flatMap(({ length, mean }) => (mean === null ? [] : [{ length, nominal: Number(length), mean }]))
      .sort((a, b) => a.nominal - b.nominal);
    const off = points.filter(
      ({ mean, nominal }) => Math.abs(mean - nominal) > Math.max(LENGTH_TOLERANCE * nominal, PROMPT_ALLOWANCE),
    );
    const longest = off.at(-1) ?? points.at(-1);
    if (!longest) return { at, status: "unchecked", phrase: ["The log has no measured token counts."] };
    const example = [
      `${valueLabel("length", longest.length)} is `,
      {
        text: `${formatCount(Math.round(longest.mean))} tokens`,
        answers: { cell: { model, length: longest.length, unit: "tokens" } },
      },
      " on average.",
    ];
    if (off.length > 0) {
      const where = `at ${off.length} of ${points.length} lengths`;
      const lead = `Measured tokens are far from nominal ${where}, and ${size(longest.mean / longest.nominal - 1)} at the longest of them: `;
      return { at, status: "concern", phrase: [lead, ...example] };
    }
    if (points.length < inTokens.length) {
      const phrase = [`Only ${points.length} of ${inTokens.length} lengths have measured token counts.`];
      return { at, status: "unchecked", phrase };
    }
    return { at, status: "clear", phrase: ["Close to nominal at every length: ", ...example] };
  });
}
