import { canonicalNumber } from "@/lib/core/condition";
import { textOrEmpty } from "../engine/records";
import { OFFSET_STEP } from "../fields/condition";
import type { Field } from "../fields/fields";
import { POSITION_UNITS, UNIT_WORDS, wordFor } from "../fields/spellings";
import { ask, offer, type Question, setting, typing } from "../question";
import type { Guesses } from "./guesses";
import { MEASURED } from "./names";
import type { Column } from "./survey";

/** More lengths or depths than any designed grid has. */
const MAX_GRID = 100;
/** Below this share of the nominal length, a count of tokens suggests that the length is in another unit. */
const TOO_FEW_TOKENS = 0.75;

export function inferDecimalMark(guesses: Guesses, semicolons: boolean): void {
  if (!guesses.isOpen("decimal_mark")) return;
  const numeric = guesses.survey.columns.filter((column) => column.numeric);
  const [mark, other] = new Set(numeric.flatMap((column) => [...column.marks]));
  if (other) return;
  if (mark === "point") guesses.constants.decimal_mark = mark;
  else if (mark === "comma" || (semicolons && numeric.some((column) => column.inDoubt))) {
    guesses.infer(
      { decimal_mark: "comma" },
      "Numbers were read with a decimal comma: 0,5 is a half and 1.000 a thousand.",
    );
  }
}

export function askForDecimalMark(guesses: Guesses): void {
  if (!guesses.isOpen("decimal_mark")) return;
  const doubts: [Field, string][] = [
    ["length", "."],
    ["measured", "."],
    ["position", ","],
    ["score", ","],
  ];
  for (const [field, separator] of doubts) {
    const column = guesses.columns.get(field);
    if (!column?.inDoubt?.includes(separator)) continue;
    guesses.questions.push(
      ask(
        `Does ${column.inDoubt} in ${column.shown} have decimals or thousands?`,
        [
          setting("Decimals follow a comma", { decimal_mark: "comma" }),
          setting("Decimals follow a point", { decimal_mark: "point" }),
        ],
        "leave the column unread",
        { [field]: "" },
      ),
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

function countedNames(guesses: Guesses): RegExp | null {
  const unit = wordFor(guesses.constant("length_unit") ?? "tokens", UNIT_WORDS);
  return unit === "tokens" || unit === "characters" || unit === "words" ? MEASURED[unit] : null;
}

function guessMeasured(guesses: Guesses): void {
  const names = countedNames(guesses);
  if (names)
    guesses.guess("measured", [names], (own) => own.numeric && guesses.range(own).whole && guesses.range(own).min >= 0);
}

export function inferLength(guesses: Guesses): void {
  const column = guesses.columns.get("length");
  if (!column) {
    guessMeasured(guesses);
    return;
  }
  if (column.numbers === 0) return;
  const { max, round } = column.ranges.count;
  if (column.is(/_k(_?tokens)?$/) && column.every((value) => !/[a-z]/i.test(value))) {
    guesses.notes.push(`Lengths in ${column.shown} were read as thousands, by its name.`);
    guesses.steps.push((fields) => {
      if (typeof fields.length !== "object" && /\d$/.test(String(fields.length)))
        fields.length = `${String(fields.length)}k`;
    });
  } else if (guesses.isOpen("length_unit")) inferLengthUnit(guesses, column, max);

  const counted = countedNames(guesses);
  if (!counted) return;
  guessMeasured(guesses);
  const { size } = column.values;
  const uneven = column.is(counted) ? size > 1 && size * 4 > column.filled : size > 5 && size * 2 > column.filled;
  if (guesses.isOpen("length_bins") && !round && (uneven || size > MAX_GRID)) {
    guesses.infer(
      { length_bins: true },
      offer(
        `Lengths in ${column.shown} differ from row to row, so they were binned to the nearest of 1k, 2k, 5k, 10k and so on. Each trial keeps its measured length.`,
        setting("Leave them as they are", { length_bins: "false" }),
      ),
    );
  }
}

function inferLengthUnit(guesses: Guesses, column: Column, max: number): void {
  const unit = unitInName(column);
  if (unit === "tokens") return;
  if (unit) {
    guesses.infer({ length_unit: unit }, `Lengths in ${column.shown} were read as ${unit}, by its name.`);
    return;
  }
  const tokens = guesses.named([MEASURED.tokens, /^(tokens_used|total_tokens)$/]).find((own) => own.numeric);
  const most = tokens?.ranges.count.max ?? 0;
  const doubt =
    tokens && most > 0 && most < max * TOO_FEW_TOKENS
      ? `, but they may not be: they reach ${max}, and ${tokens.shown} only ${most}`
      : "";
  guesses.notes.push(
    offer(
      `Lengths in ${column.shown} were taken to be tokens${doubt}.`,
      setting("Characters", { length_unit: "characters" }),
      setting("Words", { length_unit: "words" }),
      setting("Documents", { length_unit: "documents" }),
    ),
  );
}

const DEPTHS = {
  percent: "percents",
  fraction: "fractions from 0 to 1",
  index: "document numbers counted from 0, and turned into percents",
  ordinal: "document numbers counted from 1, and turned into percents",
  offset: `offsets into the context, and turned into the nearest ${OFFSET_STEP}% of its length`,
};

function depthUnit(guesses: Guesses, column: Column): keyof typeof DEPTHS | null {
  const { min, max, whole } = guesses.range(column);
  if (column.percents === column.numbers) return "percent";
  if (column.is(/pct|percent/)) return max === 0 || (max > 1 && max <= 100) ? "percent" : null;
  if (column.is(/frac|ratio/)) return max <= 1 ? "fraction" : null;
  if (max <= 1 && !whole) return "fraction";
  const longest = longestLength(guesses);
  if (inDocuments(guesses) && whole && max <= longest && !column.is(/depth/)) {
    if (min === 0) return max < longest ? "index" : null;
    return max === longest ? "ordinal" : null;
  }
  if (max === 0 || (guesses.native && column.is(/^position$/) && max > 1 && max <= 100)) return "percent";
  if (column.is(/offset|token/)) return !inDocuments(guesses) && column.ranges.count.max <= longest ? "offset" : null;
  if (max > 100 || column.is(/index|idx|rank/)) return null;
  const percentLike = !whole || max === 100 || (max >= 50 && column.every((value) => !/[1-46-9]$/.test(value)));
  return percentLike || (column.is(/depth/) && max >= 10) ? "percent" : null;
}

const inDocuments = (guesses: Guesses) => wordFor(guesses.constant("length_unit"), UNIT_WORDS) === "documents";

function longestLength(guesses: Guesses): number {
  return (
    guesses.columns.get("length")?.ranges.count.max ??
    Number(canonicalNumber(textOrEmpty(guesses.constant("length"))) ?? NaN)
  );
}

/** Only the units that the column's values could be in. */
function askDepthUnit(guesses: Guesses, column: Column): Question {
  const { min, max, whole } = guesses.range(column);
  const longest = longestLength(guesses);
  const documents = inDocuments(guesses) ? longest : Infinity;
  const units: [unit: keyof typeof DEPTHS, label: string, fits: boolean][] = [
    ["percent", "A depth in percent", max <= 100],
    ["fraction", "A depth from 0 to 1", max <= 1],
    ["index", "A document's number, counted from 0", whole && max < documents],
    ["ordinal", "A document's number, counted from 1", whole && min >= 1 && max <= documents],
    ["offset", "An offset into the context", !inDocuments(guesses) && max <= longest],
  ];
  const choices = units.flatMap(([unit, label, fits]) => (fits ? setting(label, { position_unit: unit }) : []));
  return ask(`What is ${column.shown}, which runs from ${min} to ${max}?`, choices, "leave it unread", {
    position: "",
  });
}

/** A document's number is a depth only among so many documents, which a length in tokens does not tell. */
function inferDocumentCount(guesses: Guesses, column: Column): void {
  const unit = wordFor(guesses.constant("position_unit"), POSITION_UNITS);
  if ((unit !== "index" && unit !== "ordinal") || inDocuments(guesses) || !guesses.isOpen("position_count")) return;
  const count = guesses.range(column).max + (unit === "index" ? 1 : 0);
  guesses.infer(
    { position_count: count },
    offer(
      `The highest number in ${column.shown} was taken for the last of ${count} documents.`,
      typing("Give the number of documents", "position_count", "number"),
    ),
  );
}

export function inferDepth(guesses: Guesses): void {
  const column = guesses.columns.get("position");
  if (!column || guesses.range(column).max < 0) return;
  const { min, max } = guesses.range(column);
  if (guesses.isOpen("position_unit")) {
    const unit = depthUnit(guesses, column);
    if (unit)
      guesses.infer(
        { position_unit: unit },
        `Depths in ${column.shown} run from ${min} to ${max}, and were read as ${DEPTHS[unit]}.`,
      );
    else guesses.questions.push(askDepthUnit(guesses, column));
  }
  inferDocumentCount(guesses, column);
  const { size } = column.values;
  if (
    guesses.isOpen("position_step") &&
    (size > MAX_GRID + 1 ||
      (size > 20 && (size > MAX_GRID / 2 || size * 2 > column.filled) && !guesses.range(column).whole))
  ) {
    guesses.infer(
      { position_step: OFFSET_STEP },
      offer(
        `Depths differ from row to row, so they were rounded to the nearest ${OFFSET_STEP}%.`,
        setting("Leave them as they are", { position_step: "0" }),
      ),
    );
  }
}
