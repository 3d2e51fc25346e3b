// What an import asks, and what it offers to do otherwise. A page shows the choices as controls, and a terminal as flags.
import { z } from "zod";
import { printable } from "./problem";

const fields = z.record(z.string(), z.string());

/** A value that the person gives: for `map` one of the file's columns, and for `set` what every row gets. */
const blankSchema = z.object({
  option: z.enum(["map", "set"]),
  field: z.string(),
  label: z.string(),
  kind: z.enum(["column", "name", "number"]),
});
export type Blank = z.infer<typeof blankSchema>;

const choiceSchema = z.object({
  label: z.string(),
  /** The import options that it stands for, with those of its blanks. */
  options: z.object({ map: fields.optional(), set: fields.optional(), emptyAsError: z.boolean().optional() }),
  blanks: z.array(blankSchema),
});
export type Choice = z.infer<typeof choiceSchema>;

/** `text` names no flag. */
export const questionSchema = z.object({ text: z.string(), choices: z.array(choiceSchema) });
export type Question = z.infer<typeof questionSchema>;

/** A question that need not be answered. `note` is the one of the file's notes that says the same with flags. */
export const offerSchema = questionSchema.extend({ note: z.string() });
export type Offer = z.infer<typeof offerSchema>;

/** A sentence, or one with other readings to choose from. */
export type Note = string | Question;

export function setting(label: string, set: Record<string, string>): Choice {
  return { label, options: { set }, blanks: [] };
}

export function mapping(field: string, column: string, label = column): Choice {
  return { label, options: { map: { [field]: column } }, blanks: [] };
}

/** A value to type, or a column to pick. */
export function typing(label: string, field: string, kind: Blank["kind"]): Choice {
  return { label, options: {}, blanks: [{ option: kind === "column" ? "map" : "set", field, label, kind }] };
}

export const ANOTHER_SCALE: Choice = {
  label: "Give the scale",
  options: {},
  blanks: [
    { option: "set", field: "score_min", label: "Worst score", kind: "number" },
    { option: "set", field: "score_max", label: "Best score", kind: "number" },
  ],
};

/** A question that holds up a file. Its last choice is "none of these": the values in `otherwise`, which do `what`. */
export function ask(text: string, choices: Choice[], what: string, otherwise: Record<string, string>): Question {
  return { text, choices: [...choices, setting(`None of these: ${what}`, otherwise)] };
}

export function offer(text: string, ...choices: Choice[]): Question {
  return { text, choices };
}

export function askModel(text: string, columns: Choice[] = []): Question {
  const choices = [typing("Name it", "model", "name"), ...columns, typing("A column names it", "model", "column")];
  return ask(text, choices, "call it unknown", { model: "unknown" });
}

export function askScale(text: string): Question {
  return ask(text, [ANOTHER_SCALE], "leave the scores unread", { score: "" });
}

/** The options once a choice is made. `typed` holds the value of each of its blanks, by field. */
export function withChoice<Options extends { map: Record<string, string>; set: Record<string, string> }>(
  options: Options,
  choice: Choice,
  typed: Record<string, string> = {},
): Options {
  const chosen = { map: { ...choice.options.map }, set: { ...choice.options.set } };
  for (const { option, field } of choice.blanks) chosen[option][field] = typed[field] ?? "";
  // A field is either mapped or set.
  const others = (earlier: Record<string, string>) =>
    Object.fromEntries(Object.entries(earlier).filter(([field]) => !(field in chosen.map || field in chosen.set)));
  return {
    ...options,
    ...choice.options,
    map: { ...others(options.map), ...chosen.map },
    set: { ...others(options.set), ...chosen.set },
  };
}

const PLACEHOLDERS = { column: "COLUMN", name: "NAME", number: "N" };

/** A value from a file, as one word that a shell leaves alone. */
function shellWord(value: string): string {
  if (/^[\p{L}\p{N}_./:-]*$/u.test(value)) return value;
  const text = printable(value);
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", String.raw`'\''`)}'` : `"${text}"`;
}

function choiceText({ label, options, blanks }: Choice): string {
  const flags = [
    ...Object.entries(options.map ?? {}).map(([field, column]) => `--map ${field}=${shellWord(column)}`),
    ...Object.entries(options.set ?? {}).map(([field, value]) => `--set ${field}=${shellWord(value)}`),
    ...blanks.map(({ option, field, kind }) => `--${option} ${field}=${PLACEHOLDERS[kind]}`),
    ...(options.emptyAsError ? ["--empty-as-error"] : []),
  ].join(" ");
  const repeats = Object.values(options.map ?? {}).some((column) => label.endsWith(column));
  return repeats ? flags : `${flags} (${label.charAt(0).toLowerCase()}${label.slice(1)})`;
}

/** With a flag for each choice. */
export function noteText(note: Note): string {
  if (typeof note === "string") return note;
  const choices = new Intl.ListFormat("en", { type: "disjunction" }).format(note.choices.map(choiceText));
  return choices ? `${note.text} Add ${choices}.` : note.text;
}

export function offersIn(notes: Note[]): Offer[] {
  return notes.flatMap((note) =>
    typeof note === "string" || note.choices.length === 0 ? [] : { ...note, note: noteText(note) },
  );
}
