import { getTableColumns, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { toSnakeCase } from "drizzle-orm/casing";
import type { PgColumn, PgTable } from "drizzle-orm/pg-core";

function element(text: string | null): string {
  if (text === null) return "NULL";
  // Most values have nothing to escape, and looking is cheaper than replacing.
  return `"${text.includes('"') || text.includes("\\") ? text.replaceAll("\\", "\\\\").replaceAll('"', '\\"') : text}"`;
}

const SEPARATOR = "\x1f";
const NO_VALUE = "\x1e";

/**
 * A column's values as an array of texts. Postgres splits a text faster than it reads an array, and nothing needs
 * escaping then, so the values are joined by a control character unless one of them holds it.
 */
function textArray(column: PgColumn, values: unknown[]): SQL {
  const texts = values.map((value) =>
    value === null || value === undefined ? null : String(column.mapToDriverValue(value)),
  );
  // An empty text splits into no values, rather than into one that is empty.
  const splits = texts.every((text) => text !== NO_VALUE && !text?.includes(SEPARATOR)) && texts.length > 1;
  if (!splits) return sql`${`{${texts.map(element).join(",")}}`}::text::text[]`;
  return sql`string_to_array(${texts.map((text) => text ?? NO_VALUE).join(SEPARATOR)}::text, chr(31), chr(30))`;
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
  const arrays = given.map(([name, column]) =>
    textArray(
      column,
      records.map((row) => row[name]),
    ),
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
