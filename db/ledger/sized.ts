import { sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { trials } from "../schema/trials";

// A row can hold a prompt of megabytes, so a batch of whole rows is chosen by their sizes before it is read.

const BATCH_BYTES = 4 * 2 ** 20;

/** Postgres knows a text's length without fetching it. */
export function textBytes(texts: SQLWrapper[]): SQL<number> {
  const sizes = texts.map((text) => sql`coalesce(octet_length(${text}), 0)`);
  return sql.join([...sizes, sql`0`], sql` + `).mapWith(Number);
}

/** Of what a scorer reads. */
export const answerBytes = textBytes([trials.answer, trials.question, trials.gold]);

export const trialBytes = textBytes([trials.answer, trials.question, trials.gold, trials.error, trials.record]);

/** Cuts rows into runs of about `BATCH_BYTES`. */
export function* bySize<Row extends { bytes: number }>(rows: Row[]): Generator<Row[]> {
  let batch: Row[] = [];
  let bytes = 0;
  for (const row of rows) {
    batch.push(row);
    bytes += row.bytes;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}

/** The ids of every page, in batches by size. `page` gives the next `rows` after an id, in order. */
export async function* idsBySize(
  rows: number,
  page: (after: string, rows: number) => Promise<{ id: string; bytes: number }[]>,
): AsyncGenerator<string[]> {
  for (let after: string | undefined = ""; after !== undefined;) {
    const found = await page(after, rows);
    for (const batch of bySize(found)) yield batch.map(({ id }) => id);
    after = found[rows - 1]?.id;
  }
}
