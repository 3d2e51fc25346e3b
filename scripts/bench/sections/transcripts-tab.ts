import { openDatabase } from "@/db/open";
import { storeThreads } from "@/lib/import/threads.service";
import { seeded } from "@/lib/runs/simulated/random";
import { simulatedThread } from "@/lib/runs/simulated/transcripts";
import { Client } from "../client";
import type { Cluster } from "../postgres";
import { type Bench, openSite, STUDY } from "../sites";
import { atMost, count, type Row } from "../table";
import { versus } from "../timing";

const FEW = 100;
const MANY = 10_000;
const A_FILE = 1000;
const YEAR_MS = 365 * 24 * 60 * 60 * 1000;

/** Three agents and three models, in one project for every 50 transcripts, spread evenly over a year. */
function threadOf(index: number, size: number) {
  const random = seeded("bench", index);
  const thread = simulatedThread({
    id: `t${index}`,
    model: `sim-${random.below(3)}`,
    project: `project-${random.below(size / 50)}`,
    startedAt: Date.UTC(2026, 0, 1) + Math.floor((index / size) * YEAR_MS),
    rot: 1.2,
    calls: 10 + Math.floor(140 * random.next() ** 3),
  });
  return { ...thread, agent: `agent-${random.below(3)}` };
}

async function siteOf(cluster: Cluster, size: number): Promise<Client> {
  const { url } = await cluster.newDatabase();
  const database = await openDatabase({ kind: "server", url });
  for (let start = 0; start < size; start += A_FILE) {
    const threads = Array.from({ length: Math.min(A_FILE, size) }, (_, index) => threadOf(start + index, size));
    await storeThreads(database, STUDY, `from-${start}`, threads);
  }
  await database.close();
  const client = new Client((await openSite(url)).origin, STUDY);
  if (!(await client.read(`${client.page}/transcripts`)).includes(`${count(size)} transcripts`))
    throw new Error(`The tab does not show ${count(size)} transcripts.`);
  return client;
}

const VIEWS = {
  "The tab": "",
  "Between two dates": "?from=2026-01-10&to=2026-12-17",
  "One project": "?project=project-1",
  "One agent and model, from a date, beyond a length": "?agent=agent-1&model=sim-1&from=2026-02-11&beyond=64k",
  "A habit's worst cases": "?sort=largeResults",
};

export async function* transcriptsTabRows({ cluster }: Bench): AsyncGenerator<Row> {
  const few = await siteOf(await cluster(), FEW);
  const many = await siteOf(await cluster(), MANY);
  for (const [what, query] of Object.entries(VIEWS)) {
    const pair = await versus(
      () => many.timePage(`/transcripts${query}`),
      () => few.timePage(`/transcripts${query}`),
    );
    yield atMost(2, `${what}, ${count(MANY)} transcripts`, pair, `at ${FEW}`);
  }
}
