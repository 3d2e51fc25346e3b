import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { checkReply, readProgress } from "@/lib/core/reply";
import { timeScan } from "../baselines";
import type { Bench, OnServer } from "../sites";
import { CELL, ITEMS, needleOf } from "../studies";
import { atMost, count, faster, ms, type Row } from "../table";
import { quantile, versus } from "../timing";

const RUNS = 3;
const SEARCH_LIMIT_MS = 120_000;
/** How long a cancelled search's last query may take to end. */
const STOP_MS = 500;

const progressSchema = z.object({ trials: z.array(z.unknown()) });

/** The text to find is one item's needle, and another item's each time. */
const needle = (run: number) => needleOf(run % ITEMS);

async function stream({ client }: OnServer, text: string, cancel?: AbortController) {
  const start = performance.now();
  const signal = cancel?.signal ?? AbortSignal.timeout(SEARCH_LIMIT_MS);
  const reply = await fetch(`${client.api}/search?q=${text}`, { headers: { accept: "application/x-ndjson" }, signal });
  let first: number | undefined;
  let match: number | undefined;
  await readProgress(await checkReply(reply), (progress) => {
    first ??= performance.now() - start;
    if (progressSchema.parse(progress).trials.length > 0) match ??= performance.now() - start;
    cancel?.abort();
  });
  const end = performance.now() - start;
  return { first: first ?? end, match: match ?? end, end };
}

/** Hangs up at the first line, and asks Postgres how long after that the server last worked. */
async function workAfterCancel(site: OnServer): Promise<number> {
  const cancel = new AbortController();
  const limit = setTimeout(() => cancel.abort(), SEARCH_LIMIT_MS);
  await stream(site, needle(RUNS + 1), cancel)
    .catch((error: unknown) => {
      if (!cancel.signal.aborted) throw error;
    })
    .finally(() => clearTimeout(limit));
  const cancelled = performance.now();
  await sleep(3 * STOP_MS);
  const waited = performance.now() - cancelled;
  const [{ quiet }] = await site.sql<[{ quiet: number | null }]>`
    select min(case when state = 'idle' then 1000 * extract(epoch from now() - state_change) else 0 end)::float8 as quiet
    from pg_stat_activity where datname = current_database() and application_name = 'rotmap'`;
  if (quiet === null) throw new Error("The server's connections are not in pg_stat_activity.");
  return Math.max(0, waited - quiet);
}

export async function* searchRows({ servers }: Bench): AsyncGenerator<Row> {
  const site = (await servers()).largest;
  const { client, sql, size } = site;
  const inCell = await versus(
    () => client.timeRoute(`trials?${CELL}&q=${needle(0)}`),
    () => client.timeRoute(`trials?${CELL}`),
  );
  yield atMost(3, `Search within a cell, ${count(size)}`, inCell, "listing it");

  const runs: Record<"first" | "match" | "end" | "scan", number>[] = [];
  for (let run = 0; run <= RUNS; run++) {
    runs.push({ ...(await stream(site, needle(run))), scan: await timeScan(sql, needle(run)) });
  }
  const median = (key: "first" | "match" | "end" | "scan") =>
    quantile(
      runs.slice(1).map((run) => run[key]),
      0.5,
    );
  const first = median("first");
  const end = median("end");
  const scan = median("scan");
  const lingered = await workAfterCancel(site);
  // A search that ends this soon by itself cannot show that cancelling stopped it.
  const stops = end - first > 2 * STOP_MS ? lingered <= STOP_MS : undefined;
  yield faster("Search across the study, to its first line", [first, scan], "`ILIKE` scan");
  yield faster("Search across the study, to its first match", [median("match"), scan], "`ILIKE` scan");
  yield {
    what: "Its queries go on after cancelling for",
    figure: ms(lingered),
    baseline: `${ms(end - first)}, left to run${stops === undefined ? " (too short to tell)" : ""}`,
    target: `at most ${STOP_MS} ms`,
    met: stops,
  };
  yield {
    ...faster("Search across the study, to its end", [end, scan], "`ILIKE` scan"),
    target: "10× faster, or streams and can be cancelled",
    met: 10 * end <= scan || stops,
  };
}
