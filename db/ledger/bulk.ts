import { getTableColumns, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";

function element(column: PgColumn, value: unknown): string {
  if (value === null || value === undefined) return "NULL";
  const stored = column.mapToDriverValue(value);
  if (typeof stored === "number" || typeof stored === "bigint" || typeof stored === "boolean") return String(stored);
  const text = String(stored);
  // Most values have nothing to escape, and looking is cheaper than replacing.
  return `"${text.includes('"') || text.includes("\\") ? text.replaceAll("\\", "\\\\").replaceAll('"', '\\"') : text}"`;
}

/** Written here, as the driver's general way with arrays costs a tenth of an import's time. */
function arrayLiteral(column: PgColumn, values: unknown[]): string {
  return `{${values.map((value) => element(column, value)).join(",")}}`;
}

/**
 * An insert of many rows as one array for each column, so that the statement is the same for any number of rows.
 * The first row says which columns are given.
 */
export function insertMany<T extends PgTable>(table: T, rows: readonly T["$inferInsert"][]): SQL {
  const records: readonly Record<string, unknown>[] = rows;
  const [first] = records;
  if (!first) throw new RangeError("There are no rows to insert");
  const given = Object.entries<PgColumn>(getTableColumns(table)).filter(([name]) => name in first);
  const list = (parts: SQLWrapper[]) => sql.join(parts, sql`, `);
  const names = list(given.map(([name]) => sql.identifier(toSnakeCase(name))));
  const arrays = given.map(
    ([name, column]) =>
      sql`${arrayLiteral(
        column,
        records.map((row) => row[name]),
      )}::text::text[]`,
  );
  const typed = given.map(
    ([name, column]) => sql`${sql.identifier(toSnakeCase(name))}::${sql.raw(column.getSQLType())}`,
  );
  return sql`insert into ${table} (${names}) select ${list(typed)} from unnest(${list(arrays)}) as given (${names})`;
}

/** `column in (…)`, with one parameter however long the list. */
export function among(column: SQLWrapper, values: readonly string[]): SQL {
  return sql`${column} = any(${sql.param(values)}::text[])`;
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
