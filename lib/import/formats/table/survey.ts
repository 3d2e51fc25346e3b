import type { Json } from "@/lib/core/trial";
import { leavesOf, MAX_COLUMNS } from "../columns";
import type { Table } from "../containers/table";
import { Column } from "./column";

/** What one pass over a whole file found, in memory that does not grow with its rows. */
export interface Survey {
  rows: number;
  /** The records' columns, then the values that a JSON document keeps around its records. */
  columns: Column[];
}

export async function surveyTable(table: Table): Promise<Survey> {
  const columns = new Map<string, Column>();
  let rows = 0;

  function add(path: string, value: Json, outer: boolean): void {
    if (!columns.has(path) && columns.size < MAX_COLUMNS) columns.set(path, new Column(path, outer));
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
  return { rows, columns: [...columns.values()] };
}
