import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { checkReply, readProgress } from "@/lib/core/reply";
import { DEFAULT_PAGE_SIZE } from "@/lib/core/view";
import { timeScan } from "../baselines";
import type { Bench, OnServer } from "../sites";
import { CELL, ITEMS, needleOf } from "../studies";
import { atMost, compared, count, ms, type Row } from "../table";
import { quantile, versus } from "../timing";

const RUNS = 5;
const SEARCH_LIMIT_MS = 120_000;
/** How long a cancelled search's last query may take to end. */
const STOP_MS = 500;
const LOOK_EVERY_MS = 20;

const SCAN = "`ILIKE` scan";

const progressSchema = z.object({ trials: z.array(z.unknown()), found: z.number() });

/** What to find in each run. Another needle each time is as rare, and no faster for having been sought. */
const WORDS: Record<string, (run: number) => string> = {
  "A rare word": (run) => needleOf(run % ITEMS),
  "A common word": () => "the",
  "An absent word": (run) => ["zebra", "marmalade", "quietly"][run % 3] ?? "",
};

async function stream({ client }: OnServer, text: string, cancel?: AbortController) {
  const start = performance.now();
  const signal = cancel?.signal ?? AbortSignal.timeout(SEARCH_LIMIT_MS);
  const reply = await fetch(`${client.api}/search?q=${text}`, { headers: { accept: "application/x-ndjson" }, signal });
  let page: number | undefined;
  let given = 0;
  let found = 0;
  await readProgress(await checkReply(reply), (line) => {
    const progress = progressSchema.parse(line);
    given += progress.trials.length;
    found = progress.found;
    if (given >= DEFAULT_PAGE_SIZE) page ??= performance.now() - start;
    cancel?.abort();
  });
  const end = performance.now() - start;
  return { page: page ?? end, end, found };
}

/** Hangs up at the first line, and asks Postgres how long after that the server last worked. */
async function workAfterCancel(site: OnServer): Promise<number> {
  const cancel = new AbortController();
  const limit = setTimeout(() => cancel.abort(), SEARCH_LIMIT_MS);
  await stream(site, "the", cancel)
    .catch((error: unknown) => {
      if (!cancel.signal.aborted) throw error;
    })
    .finally(() => clearTimeout(limit));
  const cancelled = performance.now();
  let worked = cancelled;
  // The server also looks for jobs every second, which leaves a connection no trace of its query before.
  while (performance.now() - cancelled < 3 * STOP_MS) {
    const [{ connections, quiet }] = await site.sql<[{ connections: number; quiet: number | null }]>`
      select count(*)::int as connections,
        (min(case when state = 'idle' then 1000 * extract(epoch from now() - state_change) else 0 end)
          filter (where query not like '%"jobs"%'))::float8 as quiet
      from pg_stat_activity where datname = current_database() and application_name = 'rotmap'`;
    if (connections === 0) throw new Error("The server's connections are not in pg_stat_activity.");
    if (quiet !== null) worked = Math.max(worked, performance.now() - quiet);
    await sleep(LOOK_EVERY_MS);
  }
  return worked - cancelled;
}

export async function* searchRows({ servers }: Bench): AsyncGenerator<Row> {
  const site = (await servers()).largest;
  const { client, sql, size } = site;
  const inCell = await versus(
    () => client.timeRoute(`trials?${CELL}&q=${needleOf(0)}`),
    () => client.timeRoute(`trials?${CELL}`),
  );
  yield atMost(3, `Search within a cell, ${count(size)}`, inCell, "listing it");

  for (const [name, wordOf] of Object.entries(WORDS)) {
    const runs: Record<"page" | "end" | "found" | "scan", number>[] = [];
    for (let run = 0; run <= RUNS; run++)
      runs.push({ ...(await stream(site, wordOf(run))), scan: await timeScan(sql, wordOf(run)) });
    const median = (key: keyof (typeof runs)[number]) =>
      quantile(
        runs.slice(1).map((run) => run[key]),
        0.5,
      );
    yield atMost(
      0.1,
      `${name} (${count(median("found"))} matches), to its first page`,
      [median("page"), median("scan")],
      SCAN,
    );
    yield atMost(1, `${name}, to its end`, [median("end"), median("scan")], SCAN);
  }

  // As a restore or a change of every verdict leaves it.
  await sql`delete from answer_packs`;
  const lingered = await workAfterCancel(site);
  const { end } = await stream(site, "the");
  yield compared("The first search after a restore, which packs the answers", [end, await timeScan(sql, "the")], SCAN);
  // A search that ends this soon by itself cannot show that cancelling stopped it.
  const stops = end > 2 * STOP_MS ? lingered <= STOP_MS : undefined;
  yield {
    what: "Its queries go on after cancelling for",
    figure: ms(lingered),
    baseline: `${ms(end)}, left to run${stops === undefined ? " (too short to tell)" : ""}`,
    target: `at most ${STOP_MS} ms`,
    met: stops,
  };
}
