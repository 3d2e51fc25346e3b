import {
  BLANK_CONDITION,
  canonicalNumber,
  type Condition,
  MISSING,
  numberIn,
  POSITION_WORDS,
} from "@/lib/core/condition";
import { RowProblem } from "../problem";
import type { Fields } from "./fields";
import { isNothing, MODE_WORDS, PLACE_WORDS, POSITION_UNITS, UNIT_WORDS, wordFor } from "./spellings";
import { numberText, readCount, readLabel, readNumber, readWord, refuse } from "./values";

/** An offset differs a little in every context, so it is rounded to this many percent for trials to share a cell. */
export const OFFSET_STEP = 5;

const WORD = /^\p{L}[\p{L}\p{M} _-]*$/u;

const BIN_STEPS = [1, 2, 5, 10];

export function readCondition(fields: Fields): Condition {
  const model = readLabel(fields, "model");
  if (model === null)
    throw new RowProblem("the row has no model: name one with --set model=NAME or --map model=COLUMN");
  const size = readLength(fields);
  return {
    model,
    probe: readLabel(fields, "probe") ?? MISSING,
    ...size,
    position: readPosition(fields, size),
    mode: readWord(fields, "mode", MODE_WORDS) ?? BLANK_CONDITION.mode,
    composition: readLabel(fields, "composition") ?? MISSING,
    variant: readLabel(fields, "variant") ?? MISSING,
  };
}

function readLength(fields: Fields): Pick<Condition, "length" | "unit"> {
  const text = readLabel(fields, "length")?.trim();
  // "8000 tokens" and "20 docs" name their own unit.
  const [, digits, suffix = ""] = /^(\d.*?)\s*([a-z]{3,})$/i.exec(text ?? "") ?? [];
  const own = wordFor(suffix, UNIT_WORDS);
  const unit = readWord(fields, "length_unit", UNIT_WORDS) ?? own;
  if (text === undefined || isNothing(text)) return { length: MISSING, unit: MISSING };
  const written = own === unit && own !== null ? (digits ?? text) : text;
  const number = canonicalNumber(numberText(fields, "length", written, "count"));
  if (number !== null && unit !== "label") return { length: number, unit: unit ?? "tokens" };
  const isWord = typeof fields.length === "string" && WORD.test(text);
  if (isWord && (unit ?? "label") === "label") return { length: text, unit: "label" };
  if (unit === null) return refuse(fields, "length", "a number from 0, such as 5000 or 128k, or a word, such as short");
  return refuse(fields, "length", unit === "label" ? "a word, as its unit is label" : `a number of ${unit}`);
}

/** A word, or a depth in percent, from whichever unit `position_unit` names. */
export function readPosition(fields: Fields, size: Pick<Condition, "length" | "unit">): string {
  const unit = readWord(fields, "position_unit", POSITION_UNITS) ?? "percent";
  const text = readLabel(fields, "position")?.trim();
  if (text === undefined) return BLANK_CONDITION.position;
  const word = wordFor(text, PLACE_WORDS);
  if (word !== null) return word;
  const kind = unit === "percent" || unit === "fraction" || text.endsWith("%") ? "real" : "count";
  const value = Number(canonicalNumber(numberText(fields, "position", text.replace(/\s*%$/, ""), kind)) ?? NaN);
  const depth = (percent: number, expected: string) =>
    (percent <= 100 ? canonicalNumber(percent.toFixed(6)) : null) ?? refuse(fields, "position", expected);

  if (unit === "percent" || text.endsWith("%")) {
    const others = "for another scale, use --set position_unit=fraction, index, ordinal or offset";
    return depth(value, `one of ${POSITION_WORDS.join(", ")}, or a depth in percent from 0 to 100; ${others}`);
  }
  if (unit === "fraction") return depth(value * 100, "a fraction from 0 to 1");
  const nominal = numberIn(size.length) ?? NaN;
  const measured = readNumber(fields, "measured", "count") ?? nominal;
  if (unit === "offset") {
    const share = value <= measured ? value / Math.max(measured, 1) : NaN;
    return depth(Math.round((100 * share) / OFFSET_STEP) * OFFSET_STEP, "an offset within the row's length");
  }
  const first = unit === "index" ? 0 : 1;
  const index = value - first;
  const count = readCount(fields, "position_count") ?? (size.unit === "documents" ? nominal : NaN);
  const fits = Number.isInteger(index) && index < count;
  const percent = fits ? Math.round((1000 * index) / Math.max(count - 1, 1)) / 10 : NaN;
  return depth(
    percent,
    `a document's number, counted from ${first}, within a length whose unit is documents, or within --set position_count=N`,
  );
}

/** The position, with a depth rounded to a multiple of `position_step`. */
export function steppedPosition(fields: Fields, { position }: Condition): string {
  const step = readNumber(fields, "position_step") ?? 0;
  if (step < 0 || step > 100) refuse(fields, "position_step", "from 0 to 100");
  const depth = numberIn(position);
  if (depth === null || step === 0) return position;
  return canonicalNumber(Math.min(100, Math.round(depth / step) * step).toFixed(6)) ?? position;
}

/**
 * The nominal length for a measured one: the nearest of 1, 2, 5, 10, 20, 50, … on a log scale. The bins do not depend
 * on the file, so that files imported apart share cells. Keep the length itself in the field `measured`.
 */
export function binLength(measured: number): number {
  if (!(measured >= 1)) return 0;
  const decade = 10 ** Math.floor(Math.log10(measured));
  const distance = (step: number) => Math.abs(Math.log(measured / (step * decade)));
  return decade * BIN_STEPS.reduce((best, step) => (distance(step) < distance(best) ? step : best));
}
