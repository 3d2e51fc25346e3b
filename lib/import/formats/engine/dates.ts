import type { Json } from "@/lib/core/trial";
import { columnValue } from "../columns";
import type { Table } from "../containers/table";
import { isNothing } from "../fields/spellings";
import { type DateOrder, timeOf } from "../fields/times";
import { quoted } from "../problem";
import { ask, type Question, setting } from "../question";
import { goodRecords } from "./records";

/** What the whole of a column of times shows. */
export class Dates {
  /** Some value is no time at all. */
  unreadable = false;
  /** The orders that some value can only be read in. */
  private readonly proven = new Set<DateOrder>();
  private inDoubt: Json = null;

  add(value: Json): void {
    if (isNothing(value)) return;
    const dayFirst = timeOf(value, "day-first");
    const monthFirst = timeOf(value, "month-first");
    if (dayFirst === monthFirst) this.unreadable ||= dayFirst === null;
    else if (dayFirst === null) this.proven.add("month-first");
    else if (monthFirst === null) this.proven.add("day-first");
    else this.inDoubt ??= value;
  }

  get order(): DateOrder | undefined {
    return this.proven.size === 1 ? [...this.proven][0] : undefined;
  }

  /** Only where a date reads both ways, and no other settles it. */
  question(column: string): Question | undefined {
    if (this.inDoubt === null || this.order) return undefined;
    return ask(
      `In ${quoted(column)}, does ${quoted(this.inDoubt)} start with the day or with the month?`,
      [setting("The day", { date_order: "day-first" }), setting("The month", { date_order: "month-first" })],
      "leave the dates unread",
      { collected_at: "" },
    );
  }
}

export async function surveyDates(table: Table, column: string): Promise<Dates> {
  const dates = new Dates();
  for await (const record of goodRecords(table.records())) dates.add(columnValue(record, column) ?? null);
  return dates;
}
