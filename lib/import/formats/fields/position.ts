import { BLANK_CONDITION, canonicalNumber, type Condition, numberIn, POSITION_WORDS } from "@/lib/core/condition";
import type { Fields } from "./fields";
import { numberText, readLabel, readNumber, refuse } from "./values";
import { PLACE_WORDS, POSITION_UNITS, readWord, wordFor } from "./words";

/** An offset differs a little in every context, so it is rounded to this many percent for trials to share a cell. */
export const OFFSET_STEP = 5;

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
  const fits = size.unit === "documents" && Number.isInteger(index) && index < nominal;
  const percent = fits ? Math.round((1000 * index) / Math.max(nominal - 1, 1)) / 10 : NaN;
  return depth(percent, `a document's number, counted from ${first}, within a length whose unit is documents`);
}
