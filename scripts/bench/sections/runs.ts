import { Client } from "../client";
import { addStudy, type Bench, climb, openSite, STUDY } from "../sites";
import { NIGHTLY, OWN_FACTORS } from "../studies";
import { atMost, count, type Row } from "../table";
import { versus } from "../timing";
import { growthRows } from "./findings";
import { CELLS } from "./reads";

/** Ten times as many would take minutes to import. */
const MOST_TRIALS = 100_000;

const flags = Object.keys(OWN_FACTORS).flatMap((name) => ["--factor", name]);

const READS: Record<string, (client: Client) => Promise<number>> = {
  "Heatmap page": (client) => client.timePage(),
  "Heatmap page, latest run": (client) => client.timePage("?run=latest"),
  "Cells route": (client) => client.timeRoute(CELLS),
};

/** A year of nightly runs. An upheld flag before a request empties the caches, so that it counts afresh. */
export async function* runRows({ cluster, sizes }: Bench): AsyncGenerator<Row> {
  const fitting = sizes.filter((size) => size <= MOST_TRIALS);
  if (fitting.length < 2) throw new Error(`This section needs two sizes up to ${count(MOST_TRIALS)}.`);
  const ladder = await climb([Math.min(...fitting), Math.max(...fitting)], async (size) => {
    const site = await openSite((await (await cluster()).newDatabase()).url);
    return { size, client: await addStudy(site, STUDY, NIGHTLY, size, flags) };
  });
  const { smallest, largest } = ladder;
  const against = `at ${count(smallest.size)}`;
  for (const [what, read] of Object.entries(READS)) {
    const afresh = (client: Client) => () => client.timeUphold().then(() => read(client));
    const uncached = await versus(afresh(largest.client), afresh(smallest.client));
    yield atMost(1.5, `${what}, uncached, ${count(largest.size)}`, uncached, against);
    const cached = await versus(
      () => read(largest.client),
      () => read(smallest.client),
    );
    yield atMost(1.5, `${what}, cached, ${count(largest.size)}`, cached, against);
  }
  yield* growthRows(ladder);
}
