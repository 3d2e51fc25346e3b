import { Client } from "../client";
import { addStudy, type Bench, climb, openSite, STUDY } from "../sites";
import { NIGHTLY, OWN_FACTORS } from "../studies";
import { atMost, compared, count, type Row } from "../table";
import { versus } from "../timing";
import { CELLS } from "./reads";

const flags = Object.keys(OWN_FACTORS).flatMap((name) => ["--factor", name]);

const READS: Record<string, (client: Client) => Promise<number>> = {
  "Heatmap page": (client) => client.timePage(),
  "Heatmap page, latest run": (client) => client.timePage("?run=latest"),
  "Cells route": (client) => client.timeRoute(CELLS),
};

/** A year of nightly runs. An upheld flag before a request empties the caches, so that it counts afresh. */
export async function* runRows({ cluster, sizes }: Bench): AsyncGenerator<Row> {
  const { smallest, largest } = await climb([Math.min(...sizes), Math.max(...sizes)], async (size) => {
    const site = await openSite((await (await cluster()).newDatabase()).url);
    return { size, client: await addStudy(site, STUDY, NIGHTLY, size, flags) };
  });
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
  const runsPage = await versus(
    () => largest.client.timePage("/runs"),
    () => smallest.client.timePage("/runs"),
  );
  yield compared(`Runs page, ${count(largest.size)}`, runsPage, against);
}
