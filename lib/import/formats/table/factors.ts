import type { Json } from "@/lib/core/trial";
import { plainName } from "../columns";
import { type Field, FIELDS, USAGE_FIELDS } from "../fields/fields";
import { booleanOf, isNothing, MODE_WORDS, PLACE_WORDS, wordFor } from "../fields/spellings";
import type { JsonObject } from "../json/object";
import { MAX_LABEL_CHARS } from "../limits";
import { askModel, offer, setting } from "../question";
import { eachColumn, type Guesses } from "./guesses";
import { MEASURED, NAMES } from "./names";
import type { Column } from "./survey";

/** With more values than this, or longer ones, a column holds each trial's own text and not a factor. */
const MAX_LEVELS = 50;
const LEVEL_CHARS = 60;
/** So few lengths may be a design, however odd. */
const FEW_LENGTHS = 5;
/** Their values decide what these hold, so their names alone are not taken at their word. */
const CHECKED: readonly Field[] = [
  "length",
  "position",
  "mode",
  "variant",
  "answer",
  "outcome",
  "score",
  "error",
  "id",
  ...USAGE_FIELDS,
];

const isLabel = (column: Column) => column.filled > 0 && column.lists === 0 && column.longest <= MAX_LABEL_CHARS;
const isLevels = (column: Column) =>
  isLabel(column) && column.values.size <= MAX_LEVELS && column.longest <= LEVEL_CHARS;
const labelOf = (value: Json | undefined) =>
  typeof value === "object" || isNothing(value ?? null) ? "" : String(value).trim();

function isLength(column: Column): boolean {
  if (!isLabel(column)) return false;
  if (column.numbers * 2 > column.filled || column.is(/^length$/)) return true;
  return column.every((value) =>
    /^(\d[\d\s.,]*[km]? ?[a-z]*|(very |x|extra )?(short|medium|long|small|large))$/i.test(value),
  );
}

function isPosition(column: Column): boolean {
  const placed = [...column.values].some((value) => wordFor(value, PLACE_WORDS) !== null);
  return isLabel(column) && (column.numbers > 0 || placed || column.is(/^(needle_)?(position|depth)$/));
}

/** Finds the columns that say what each trial was. */
export function guessFactors(guesses: Guesses): void {
  for (const field of FIELDS.filter((own) => !CHECKED.includes(own))) {
    guesses.guess(field, [new RegExp(`^${field}$`)], (column) => column.filled > 0 && column.names[0] === field);
  }
  guesses.guess("model", NAMES.model, isLabel);
  guesses.guess("probe", NAMES.probe, isLevels);
  // The length that was asked for makes the cells; one that was counted stands in only when there is none.
  guesses.guess("length", NAMES.length, (column) => isLength(column) && !column.is(MEASURED.tokens));
  guesses.guess("length", NAMES.length, isLength);
  preferNominal(guesses);
  guesses.guess("position", NAMES.position, isPosition);
  guesses.guess("item", NAMES.item, (column) => isLabel(column) && !column.outer);
  guesses.guess("question", NAMES.question, (column) => column.lists === 0);
  guesses.guess(
    "position",
    [/^place$/],
    (column) => column.filled > 0 && column.every((value) => wordFor(value, PLACE_WORDS) !== null),
  );
  guessTimes(guesses);
  guessMode(guesses);
}

/** Beside a length that differs from row to row, a round one that spans as much is the one that was asked for. */
function preferNominal(guesses: Guesses): void {
  const counted = guesses.columns.get("length");
  if (
    !counted?.numeric ||
    "length" in guesses.options.map ||
    counted.ranges.count.round ||
    counted.values.size <= FEW_LENGTHS
  )
    return;
  const { min, max, whole } = counted.ranges.count;
  const nominal = guesses
    .named(NAMES.length)
    .find(
      ({ numeric, ranges: { count } }) =>
        numeric && count.round && max <= count.max * 1.25 && max >= count.max / 2 && min >= count.min / 2,
    );
  if (!nominal) return;
  guesses.use("length", nominal);
  if (whole && guesses.isOpen("measured")) guesses.use("measured", counted);
}

/** A column that only seems to hold times never holds up the import. */
function guessTimes(guesses: Guesses): void {
  const isTime = (value: string) => /^1\d{9}(\d{3})?(\.\d+)?$/.test(value) || !/^[\d]+([.,]\d+)?$/.test(value);
  guesses.guess("collected_at", NAMES.collected_at, (column) => !column.dates?.unreadable && column.every(isTime));
  const column = guesses.columns.get("collected_at");
  if (!column?.dates || !guesses.isOpen("date_order")) return;
  const { order } = column.dates;
  if (order) guesses.infer({ date_order: order }, `Dates were read as ${order}.`);
  const question = column.dates.question(column.path);
  if (!question) return;
  if (column.names[0] === "collected_at" || "collected_at" in guesses.options.map) guesses.questions.push(question);
  else {
    guesses.columns.delete("collected_at");
    guesses.notes.push(offer(`The dates were not read. ${question.text}`, ...question.choices.slice(0, -1)));
  }
}

function guessMode(guesses: Guesses): void {
  const mapped = guesses.columns.get("mode");
  const candidates = mapped ? [mapped] : guesses.isOpen("mode") ? guesses.named(NAMES.mode).filter(isLevels) : [];
  const flag = candidates.find((column) => column.binary && column.is(/needle|control/));
  if (flag) {
    readPresence(guesses, flag);
    return;
  }
  const column = candidates.find((own) => mapped || [...own.values].some((value) => wordFor(value, MODE_WORDS)));
  if (!column) return;
  const modeOf = (value: Json) => (/^control$/i.test(labelOf(value)) ? "absent" : wordFor(value, MODE_WORDS));
  const others = [...column.values].filter((value) => modeOf(value) === null);
  guesses.use("mode", column);
  if (!column.every((value) => !/^control$/i.test(value))) {
    guesses.notes.push(`"control" in ${column.shown} was read as a control with the needle absent.`);
  }
  if (others.length > 0) {
    guesses.notes.push(`Values of ${column.shown} that name no control were read as variants with the needle present.`);
  }
  guesses.steps.push((fields, record) => {
    const mode = modeOf(guesses.cell(record, column));
    fields.mode = mode;
    if (mode === null && guesses.isOpen("variant")) {
      fields.variant = [labelOf(fields.variant), labelOf(guesses.cell(record, column))].filter(Boolean).join(" / ");
    }
  });
}

function readPresence(guesses: Guesses, column: Column): void {
  const absentWhen = column.is(/absent|no_needle|control/);
  guesses.use("mode", column);
  guesses.notes.push(`Rows where ${column.shown} is ${absentWhen} were read as controls with the needle absent.`);
  guesses.steps.push((fields, record) => {
    fields.mode = booleanOf(guesses.cell(record, column)) === absentWhen ? "absent" : "present";
  });
}

/** A `condition` that names no control tells probes apart, unless another column does. */
export function guessCondition(guesses: Guesses): void {
  guesses.guess("probe", [/^(condition|cond)$/], isLevels);
}

/** A column that is a factor is no variant too, unless the study's earlier files were read so and this one must match. */
function isOwnFactor({ options: { factorColumns = [], variants = [] } }: Guesses, column: Column): boolean {
  const parts = variants.flatMap((variant) => variant.split(" / "));
  const named = `${column.names.at(-1) ?? column.path} `;
  const inVariants = parts.some((part) => part.startsWith(named) || column.values.has(part));
  return !inVariants && factorColumns.some((path) => plainName(path) === plainName(column.path));
}

/** Runs, prompts and conditions all go into the variant, so that none is pooled with another. */
export function guessVariant(guesses: Guesses, run: Json | undefined): void {
  if (!guesses.isOpen("variant")) return;
  const columns = guesses.named([...NAMES.variant, ...NAMES.mode]).filter((column) => {
    if (column.is(/^variant$/)) return isLabel(column);
    if (isOwnFactor(guesses, column)) return false;
    const repeats = column.outer || column.values.size < column.filled;
    // A short prompt may be the question itself, and one temperature tells nothing apart.
    if (column.is(/^(prompt|template)$/) && !column.every((value) => value.split(" ").length <= 3)) return false;
    return isLevels(column) && repeats && (column.values.size > 1 || !column.is(/^temperature$/));
  });
  const origins = [...(run ? ["the path"] : []), ...columns.map((column) => column.path)];
  if (origins.length === 0) return;
  for (const column of columns) guesses.take(column);
  guesses.notes.push(
    offer(
      `The variant was taken from ${[...(run ? [`the path (${labelOf(run)})`] : []), ...columns.map((column) => column.shown)].join(" and ")}.`,
      setting("Pool them", { variant: "" }),
    ),
  );
  const partOf = (record: JsonObject, column: Column) => {
    const text = labelOf(guesses.cell(record, column));
    return text && (column.numeric || column.binary) && !column.is(/^variant$/)
      ? `${column.names.at(-1) ?? column.path} ${text}`
      : text;
  };
  guesses.derived.variant = {
    from: columns.length === 1 && !run ? origins.join() : `(${origins.join(" and ")})`,
    read: (record) => [labelOf(run), ...columns.map((column) => partOf(record, column))].filter(Boolean).join(" / "),
  };
}

/** A length in a column that goes unread would pool every length into one cell, or put the wrong one on the axis. */
export function noteUnreadLengths(guesses: Guesses): void {
  const varies = (column: Column) => column.numeric && column.values.size > 1 && column.ranges.count.round;
  const none = guesses.isOpen("length");
  const likely = (none ? guesses.unused : guesses.named(NAMES.length)).filter(
    (column) => varies(column) && column.ranges.count.max > 100,
  );
  if (likely.length === 0) return;
  const state = none
    ? "No column was read as the length, so all lengths are pooled"
    : "Another column may be the length";
  guesses.notes.push(offer(`${state}.`, ...eachColumn("length", likely)));
}

export function askForModel(guesses: Guesses): void {
  if (!guesses.isOpen("model")) return;
  const likely = guesses
    .named([/model|llm|system|provider|agent/])
    .filter((column) => isLevels(column) && !column.binary);
  guesses.questions.push(
    askModel("Which model answered? No column or folder is sure to name it.", eachColumn("model", likely)),
  );
}
