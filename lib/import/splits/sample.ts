import { MISSING } from "@/lib/core/condition";
import { contentId } from "@/lib/core/ids";
import { goldText, type Json, type Outcome, type Trial } from "@/lib/core/trial";
import { factorValue } from "../factors/values";
import { leavesOf, MAX_LISTED_COLUMNS } from "../formats/columns";
import { shown } from "../formats/engine/records";
import { isObject } from "../formats/json/object";
import { kindOfName } from "./restatements";

/** Enough to find a split of 10 points, in well under a second. */
export const SAMPLE_TRIALS = 4000;
const MOST_COLUMNS = 300;
/** A column with more spellings than this is a measurement or an id, not a condition. */
const MOST_VALUES = 40;
/** A system prompt can be a condition, but a whole context is not. */
const LONGEST_VALUE = 10_000;

export type SampledTrial = Pick<
  Trial,
  "id" | "condition" | "item" | "seed" | "answer" | "gold" | "outcome" | "score" | "slot" | "record"
>;

/** A trial with only what the search for a split needs. */
export interface Observation extends Pick<Trial, "id" | "condition" | "item" | "slot"> {
  /** The path of its file, where it is not from the study. */
  file: string | null;
  outcome: Outcome;
  /** Equal for the same answer to the same gold. */
  reply: string;
  /** By column number. Undefined where its record lacks the column, and `MISSING` where that is blank. */
  values: (string | undefined)[];
}

/** What a column can merely repeat under another name. */
const ECHOES: ((text: string, trial: SampledTrial) => boolean)[] = [
  (text, { item }) => text === item,
  (text, { seed }) => text === seed,
  (text, { gold }) => gold !== null && text === goldText(gold),
  (text, { answer }) => answer?.includes(text) ?? false,
  (text, { answer }) => text === String(answer?.length),
];

export interface SampledColumn {
  path: string;
  number: number;
  /** The value for each spelling; null once there are too many. */
  spellings: Map<string, string> | null;
  /** Those of `ECHOES` that have held on every row. */
  echoes: typeof ECHOES;
}

/** The trials with the lowest ids. An id is a hash, so this is a fair sample, and the same in a preview as in the study. */
export class TrialSample {
  /** Some logged grade has no column that is known for one by its name, so another column must hold it. */
  hidesGrade = false;
  /** Trials were left out. */
  partial = false;
  private readonly byPath = new Map<string, SampledColumn | "grade" | "other">();
  private readonly all: SampledColumn[] = [];
  private rows: Observation[] = [];
  private highest: string | null = null;

  /** Whether a trial could be kept, which spares working out its outcome. */
  wants({ id, condition, anchor }: Trial): boolean {
    return condition.mode === "present" && !anchor && (this.highest === null || id < this.highest);
  }

  add(trial: SampledTrial, outcome: Outcome, file: string): void {
    this.rows.push(this.observe(trial, outcome, file));
    if (this.rows.length < 2 * SAMPLE_TRIALS) return;
    this.rows = this.rows.sort((a, b) => (a.id < b.id ? -1 : 1)).slice(0, SAMPLE_TRIALS);
    this.highest = this.rows.at(-1)?.id ?? null;
    this.partial = true;
  }

  /** Reads a trial's columns without keeping it. */
  observe(trial: SampledTrial, outcome: Outcome, file: string | null): Observation {
    const values: Observation["values"] = [];
    let graded = trial.outcome !== "pass" && trial.outcome !== "fail" && trial.score === null;
    for (const [path, value] of isObject(trial.record) ? leavesOf(trial.record) : []) {
      const column = this.columnAt(path);
      graded ||= column === "grade";
      if (typeof column !== "string") values[column.number] = valueOf(column, value, trial);
    }
    this.hidesGrade ||= !graded;
    const { id, condition, item, slot, answer, gold } = trial;
    return { id, condition, item, slot, file, outcome, values, reply: contentId(JSON.stringify([answer, gold]), 10) };
  }

  private columnAt(path: string): SampledColumn | "grade" | "other" {
    const known = this.byPath.get(path);
    if (known) return known;
    // Records that are keyed by ids have new columns in every row.
    if (this.byPath.size >= MAX_LISTED_COLUMNS) return "other";
    const kind = kindOfName(path);
    const column = { path, number: this.all.length, spellings: new Map<string, string>(), echoes: ECHOES };
    const kept = kind === "grade" || kind === "other" ? kind : this.all.length < MOST_COLUMNS ? column : "other";
    if (kept === column) this.all.push(column);
    this.byPath.set(path, kept);
    return kept;
  }

  observations(): Observation[] {
    return this.rows;
  }

  /** The columns that could be conditions. */
  columns(): SampledColumn[] {
    return this.all.filter(
      ({ spellings, echoes, path }) => spellings && (echoes.length === 0 || kindOfName(path) === "setting"),
    );
  }
}

function valueOf(column: SampledColumn, value: Json, trial: SampledTrial): string | undefined {
  const { spellings } = column;
  if (!spellings) return undefined;
  const text = shown(value) ?? "";
  if (column.echoes.length > 0 && text !== "") column.echoes = column.echoes.filter((echo) => echo(text, trial));
  const known = spellings.get(text);
  if (known !== undefined) return known;
  if (spellings.size >= MOST_VALUES || text.length > LONGEST_VALUE) column.spellings = null;
  else spellings.set(text, factorValue(value) ?? MISSING);
  return spellings.get(text);
}
