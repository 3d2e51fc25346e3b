import { canonicalNumber } from "@/lib/core/condition";
import type { Json } from "@/lib/core/trial";
import { leavesOf, MAX_LISTED_COLUMNS, plainName } from "../columns";
import type { Table } from "../containers/table";
import { Dates } from "../engine/dates";
import { type DecimalMark, FAILED_CALL, isNothing, markOf, outcomeOf, plainNumber } from "../fields/spellings";
import type { JsonObject } from "../json/object";
import { MAX_LABEL_CHARS } from "../limits";
import { quoted } from "../problem";
import { NAMES, namesOf } from "./names";

const KEPT_VALUES = 200;
const NUMBER_CHARS = 40;

export class Range {
  min = Infinity;
  max = -Infinity;
  whole = true;
  /** Every value is one that a person would choose as a length, such as 4000 or 4096. */
  round = true;

  add(value: number): void {
    // -1 means "not applicable".
    if (value === -1 || Number.isNaN(value)) return;
    this.min = Math.min(this.min, value);
    this.max = Math.max(this.max, value);
    this.whole &&= Number.isInteger(value);
    this.round &&= value % 50 === 0 || value % 64 === 0;
  }
}

function numberSpelled(text: string | null): number {
  if (text === null) return NaN;
  return /^-?[\d.]+(e[+-]?\d+)?$/i.test(text) ? Number(text) : Number(canonicalNumber(text) ?? NaN);
}

/** A summary of all the values in one column. */
export class Column {
  readonly names: string[];
  filled = 0;
  lists = 0;
  longest = 0;
  numbers = 0;
  percents = 0;
  /** Values that spell an outcome, and among them those that spell a pass or a failure. */
  outcomes = 0;
  passes = 0;
  failures = 0;
  failedCalls = 0;
  /** Equal in two columns that give every row the same verdict. */
  verdictHash = 0;
  /** The distinct values, up to a limit. */
  readonly values = new Set<string>();
  readonly marks = new Set<DecimalMark>();
  /** A value such as "1,234", which is one number or another by the file's decimal mark. */
  inDoubt: string | null = null;
  /** Only where its name or an option says that it holds times. */
  dates: Dates | null = null;
  readonly ranges = { point: new Range(), comma: new Range(), count: new Range() };

  constructor(
    readonly path: string,
    /** It is outside the records, and so the same for all of them. */
    readonly outer: boolean,
  ) {
    this.names = namesOf(path);
  }

  get numeric(): boolean {
    return this.filled > 0 && this.numbers === this.filled;
  }

  get binary(): boolean {
    return this.outcomes === this.filled && this.passes + this.failures > 0;
  }

  get shown(): string {
    return quoted(this.path);
  }

  is(name: RegExp): boolean {
    return this.names.some((own) => name.test(own));
  }

  every(test: (value: string) => boolean): boolean {
    return [...this.values].every(test);
  }

  add(value: Json, row: number): void {
    if (isNothing(value)) return;
    this.filled++;
    this.dates?.add(value);
    if (typeof value === "object") {
      this.lists++;
      return;
    }
    const text = String(value).trim();
    this.longest = Math.max(this.longest, text.length);
    // Through a buffer, as a slice would keep its whole line alive.
    if (this.values.size < KEPT_VALUES) this.values.add(Buffer.from(text.slice(0, MAX_LABEL_CHARS)).toString());
    if (FAILED_CALL.test(text)) this.failedCalls++;
    if (text.length > NUMBER_CHARS) return;
    this.addOutcome(text, row);
    if (typeof value === "number" || /^\d+$/.test(text)) this.addNumber(Number(text), Number(text), Number(text));
    else if (/^-?[.,]?\d/.test(text)) this.addWritten(text);
  }

  private addOutcome(text: string, row: number): void {
    const outcome = outcomeOf(text);
    if (outcome !== null) this.outcomes++;
    if (outcome === "pass") this.passes++;
    else if (outcome === "fail") this.failures++;
    else return;
    this.verdictHash = Math.imul(this.verdictHash ^ (2 * row + Number(outcome === "pass")), 0x9e3779b1);
    this.verdictHash ^= this.verdictHash >>> 15;
  }

  private addWritten(written: string): void {
    const text = written.replace(/\s*%$/, "");
    const point = numberSpelled(plainNumber(text, "point", "real"));
    if (Number.isNaN(point)) return;
    if (text !== written) this.percents++;
    const mark = markOf(text);
    if (mark === "either") this.inDoubt ??= text;
    else if (mark !== null) this.marks.add(mark);
    this.addNumber(
      point,
      numberSpelled(plainNumber(text, "comma", "real")),
      numberSpelled(plainNumber(text, "comma", "count")),
    );
  }

  private addNumber(point: number, comma: number, count: number): void {
    this.numbers++;
    this.ranges.point.add(point);
    this.ranges.comma.add(comma);
    this.ranges.count.add(count);
  }
}

/** What one pass over a whole file found, in memory that does not grow with its rows. */
export interface Survey {
  rows: number;
  /** The records' columns, then the values that a JSON document keeps around its records. */
  columns: Column[];
  envelope: JsonObject;
}

export async function surveyTable(table: Table, timeColumn = ""): Promise<Survey> {
  const columns = new Map<string, Column>();
  let rows = 0;

  function add(path: string, value: Json, outer: boolean): void {
    if (!columns.has(path) && columns.size < MAX_LISTED_COLUMNS) {
      const column = new Column(path, outer);
      if (plainName(path) === plainName(timeColumn) || NAMES.collected_at.some((name) => column.is(name)))
        column.dates = new Dates();
      columns.set(path, column);
    }
    columns.get(path)?.add(value, rows);
  }

  for await (const read of table.records()) {
    if ("problem" in read) continue;
    rows++;
    for (const [path, value] of leavesOf(read.record)) add(path, value, false);
  }
  for (const [path, value] of leavesOf(table.envelope)) {
    if (!columns.has(path) && typeof value !== "object") add(path, value, true);
  }
  return { rows, columns: [...columns.values()], envelope: table.envelope };
}
