import { BLANK_CONDITION, canonicalNumber, type Condition, MISSING } from "@/lib/core/condition";
import { RowProblem } from "../problem";
import type { Fields } from "./fields";
import { readPosition } from "./position";
import { isNothing } from "./spellings";
import { numberText, readLabel, refuse } from "./values";
import { MODE_WORDS, readWord, UNIT_WORDS, wordFor } from "./words";

const WORD = /^\p{L}[\p{L}\p{M} _-]*$/u;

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
