import type { Field } from "../fields/fields";
import { OFFSET_STEP } from "../fields/position";
import { UNIT_WORDS, wordFor } from "../fields/words";
import type { Column } from "./column";
import { MEASURED } from "./names";
import type { Plan } from "./plan";

/** More lengths or depths than any designed grid has. */
const MAX_GRID = 100;
/** Below this share of the nominal length, a count of tokens suggests that the length is in another unit. */
const TOO_FEW_TOKENS = 0.75;

export function inferDecimalMark(plan: Plan, semicolons: boolean): void {
  if (!plan.isOpen("decimal_mark")) return;
  const numeric = plan.survey.columns.filter((column) => column.numeric);
  const [mark, other] = new Set(numeric.flatMap((column) => [...column.marks]));
  if (other) return;
  if (mark === "point") plan.constants.decimal_mark = mark;
  else if (mark === "comma" || (semicolons && numeric.some((column) => column.inDoubt))) {
    plan.infer(
      { decimal_mark: "comma" },
      "Numbers were read with a decimal comma: 0,5 is a half and 1.000 a thousand.",
    );
  }
}

export function askForDecimalMark(plan: Plan): void {
  if (!plan.isOpen("decimal_mark")) return;
  const doubts: [Field, string][] = [
    ["length", "."],
    ["measured", "."],
    ["position", ","],
    ["score", ","],
  ];
  for (const [field, separator] of doubts) {
    const column = plan.columns.get(field);
    if (!column?.inDoubt?.includes(separator)) continue;
    plan.questions.push(
      `Does ${column.inDoubt} in ${column.shown} have decimals or thousands? Add --set decimal_mark=comma or --set decimal_mark=point.`,
    );
    return;
  }
}

function unitInName(column: Column) {
  const words = column.names.flatMap((name) => name.replace(/passages|n(um)?docs/, "docs").split("_"));
  // `doc_length` is the length of a document, not a number of them.
  const counted = column.is(/(^|_)(doc|document)_?(length|len|size)/)
    ? words.filter((word) => !/^doc/.test(word))
    : words;
  return counted.map((word) => wordFor(word, UNIT_WORDS)).findLast((unit) => unit !== null);
}

function countedNames(plan: Plan): RegExp | null {
  const unit = wordFor(plan.constant("length_unit") ?? "tokens", UNIT_WORDS);
  return unit === "tokens" || unit === "characters" || unit === "words" ? MEASURED[unit] : null;
}

function guessMeasured(plan: Plan): void {
  const names = countedNames(plan);
  if (names) plan.guess("measured", [names], (own) => own.numeric && plan.range(own).whole && plan.range(own).min >= 0);
}

export function inferLength(plan: Plan): void {
  const column = plan.columns.get("length");
  if (!column) {
    guessMeasured(plan);
    return;
  }
  if (column.numbers === 0) return;
  const { max, round } = column.ranges.count;
  if (column.is(/_k(_?tokens)?$/) && column.every((value) => !/[a-z]/i.test(value))) {
    plan.notes.push(`Lengths in ${column.shown} were read as thousands, by its name.`);
    plan.steps.push((fields) => {
      if (typeof fields.length !== "object" && /\d$/.test(String(fields.length)))
        fields.length = `${String(fields.length)}k`;
    });
  } else if (plan.isOpen("length_unit")) inferLengthUnit(plan, column, max);

  const counted = countedNames(plan);
  if (!counted) return;
  guessMeasured(plan);
  const { size } = column.values;
  const uneven = column.is(counted) ? size > 1 && size * 4 > column.filled : size > 5 && size * 2 > column.filled;
  if (plan.isOpen("length_bins") && !round && (uneven || size > MAX_GRID)) {
    plan.infer(
      { length_bins: true },
      `Lengths in ${column.shown} differ from row to row, so they were binned to the nearest of 1k, 2k, 5k, 10k and so on. ` +
        "Each trial keeps its measured length. Use --set length_bins=false to leave them as they are.",
    );
  }
}

function inferLengthUnit(plan: Plan, column: Column, max: number): void {
  const unit = unitInName(column);
  if (unit === "tokens") return;
  if (unit) {
    plan.infer({ length_unit: unit }, `Lengths in ${column.shown} were read as ${unit}, by its name.`);
    return;
  }
  const tokens = plan.named([MEASURED.tokens, /^(tokens_used|total_tokens)$/]).find((own) => own.numeric);
  const most = tokens?.ranges.count.max ?? 0;
  const doubt =
    tokens && most > 0 && most < max * TOO_FEW_TOKENS
      ? `, but they may not be: they reach ${max}, and ${tokens.shown} only ${most}`
      : "";
  plan.notes.push(
    `Lengths in ${column.shown} were taken to be tokens${doubt}. For another unit, use --set length_unit=characters, words or documents.`,
  );
}

const DEPTHS = {
  percent: "percents",
  fraction: "fractions from 0 to 1",
  index: "document numbers counted from 0, and turned into percents",
  ordinal: "document numbers counted from 1, and turned into percents",
  offset: `offsets into the context, and turned into the nearest ${OFFSET_STEP}% of its length`,
};

function depthUnit(plan: Plan, column: Column): keyof typeof DEPTHS | null {
  const { min, max, whole } = plan.range(column);
  if (column.percents === column.numbers) return "percent";
  if (column.is(/pct|percent/)) return max === 0 || (max > 1 && max <= 100) ? "percent" : null;
  if (column.is(/frac|ratio/)) return max <= 1 ? "fraction" : null;
  if (max <= 1 && !whole) return "fraction";
  const longest = plan.columns.get("length")?.ranges.count.max ?? Number(plan.constant("length") ?? NaN);
  const inDocuments = wordFor(plan.constant("length_unit"), UNIT_WORDS) === "documents";
  if (inDocuments && whole && max <= longest && !column.is(/depth/)) {
    if (min === 0) return max < longest ? "index" : null;
    return max === longest ? "ordinal" : null;
  }
  if (max === 0 || (plan.native && column.is(/^position$/) && max > 1 && max <= 100)) return "percent";
  if (column.is(/offset|token/)) return !inDocuments && column.ranges.count.max <= longest ? "offset" : null;
  if (max > 100 || column.is(/index|idx|rank/)) return null;
  const percentLike = !whole || max === 100 || (max >= 50 && column.every((value) => !/[1-46-9]$/.test(value)));
  return percentLike || (column.is(/depth/) && max >= 10) ? "percent" : null;
}

export function inferDepth(plan: Plan): void {
  const column = plan.columns.get("position");
  if (!column || plan.range(column).max < 0) return;
  const { min, max } = plan.range(column);
  if (plan.isOpen("position_unit")) {
    const unit = depthUnit(plan, column);
    if (unit)
      plan.infer(
        { position_unit: unit },
        `Depths in ${column.shown} run from ${min} to ${max}, and were read as ${DEPTHS[unit]}.`,
      );
    else {
      plan.questions.push(
        `What is ${column.shown}, which runs from ${min} to ${max}? Add --set position_unit=percent, fraction (0 to 1), ` +
          "index (documents from 0), ordinal (documents from 1) or offset (tokens into the context).",
      );
    }
  }
  const { size } = column.values;
  if (
    plan.isOpen("position_step") &&
    (size > MAX_GRID + 1 ||
      (size > 20 && (size > MAX_GRID / 2 || size * 2 > column.filled) && !plan.range(column).whole))
  ) {
    plan.infer(
      { position_step: OFFSET_STEP },
      `Depths differ from row to row, so they were rounded to the nearest ${OFFSET_STEP}%. Use --set position_step=0 to leave them as they are.`,
    );
  }
}
