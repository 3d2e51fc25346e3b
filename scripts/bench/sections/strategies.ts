import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { Sql } from "postgres";
import { playsOf, simulated, sit } from "@/lib/runs/episodes/testing";
import { PRESETS } from "@/lib/runs/plan";
import { timeGroupBy } from "../baselines";
import { scratchFolder } from "../cleanup";
import { Client } from "../client";
import type { Cluster } from "../postgres";
import { rotmap } from "../processes";
import { type Bench, climb, openSite, STUDY } from "../sites";
import { atMost, compared, count, type Row } from "../table";
import { versus } from "../timing";

const PAGE = "/findings/strategies";
const MOST_PAGE_KB = 1000;

/** Makes the study's one episode into `episodes`. Playing and importing them all would take many minutes. */
async function copyEpisode(sql: Sql, episodes: number): Promise<void> {
  const changes = {
    trials: {
      id: "md5(id || copy)",
      item: "copy::text",
      slot: "left(md5(left(slot, -4) || copy), 20) || right(slot, 4)",
    },
    trial_states: { trial_id: "md5(trial_id || copy)", item: "copy::text" },
  };
  for (const [table, changed] of Object.entries<Record<string, string>>(changes)) {
    const { columns } = await sql`select * from ${sql(table)} limit 0`;
    const values = columns.map(({ name }) => changed[name] ?? `"${name}"`).join(", ");
    await sql.unsafe(
      `insert into ${table} select ${values} from generate_series(1, ${episodes - 1}) as copy, ${table}`,
    );
    await sql`vacuum analyze ${sql(table)}`;
  }
}

/** The preset's strategies, with retries, in as many episodes as make about `size` trials. */
async function siteOf(cluster: Cluster, size: number) {
  const { url, sql } = await cluster.newDatabase();
  const site = await openSite(url);
  const plays = playsOf({ ...PRESETS.strategies.episodes, count: 1, onError: ["rollback"] }, { name: "sim-rotting" });
  const records = plays.flatMap((play) => sit(play, simulated("sim-rotting")).records);
  const file = path.join(await scratchFolder(), "episode.jsonl");
  await writeFile(file, records.map((record) => JSON.stringify(record)).join("\n"));
  await rotmap(site.storage, "import", file, "--study", STUDY);
  const episodes = Math.round(size / records.length);
  await copyEpisode(sql, episodes);

  const client = new Client(site.origin, STUDY);
  const outdate = () => sql`update studies set sequence = sequence + 1`;
  await outdate();
  const html = await client.read(client.page + PAGE);
  if (!html.includes(`${count(episodes * 120)} answers`))
    throw new Error(`The page lacks some of ${episodes} episodes.`);
  return {
    sql,
    trials: episodes * records.length,
    kilobytes: Buffer.byteLength(html) / 1000,
    cached: () => client.timePage(PAGE),
    afresh: () => outdate().then(() => client.timePage(PAGE)),
  };
}

export async function* strategiesRows({ cluster, sizes }: Bench): AsyncGenerator<Row> {
  const { middle, largest } = await climb(sizes.slice(-2), async (size) => siteOf(await cluster(), size));
  const { trials, kilobytes, sql } = largest;
  const against = `at ${count(middle.trials)}`;
  const perThousand = (site: typeof largest) => async () => ((await site.afresh()) * 1000) / site.trials;
  const growth = await versus(perThousand(largest), perThousand(middle));
  yield atMost(1.5, `The page after a change, for each 1,000 of ${count(trials)} trials`, growth, against);
  yield compared("The same in all", [(growth[0] * trials) / 1000, await timeGroupBy(sql)], "`GROUP BY`");
  yield atMost(2, "The page, nothing changed", await versus(largest.cached, middle.cached), against);
  yield {
    what: "The page's HTML",
    figure: `${count(kilobytes)} KB`,
    target: `at most ${count(MOST_PAGE_KB)} KB`,
    met: kilobytes <= MOST_PAGE_KB,
  };
}
