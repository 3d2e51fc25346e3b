import { timeBareInserts } from "../baselines";
import { rotmap } from "../processes";
import { STUDY, type Bench, type Loaded } from "../sites";
import { atMost, compared, count, megabytes, ms, type Row } from "../table";
import { quantile } from "../timing";

/** Time counts as linear while a row costs at most this much more in the largest study than in the one before. */
const LINEAR = 1.25;

export const rate = (value: number) => `${count(value)} rows/s`;
export const rateOf = ({ size, imported }: Loaded) => (1000 * size) / imported.ms;

export async function* importRows({ servers, cluster }: Bench): AsyncGenerator<Row> {
  const { middle, largest } = await servers();
  const perThousand = (site: Loaded) => 1e6 / rateOf(site);
  const what = `Import, time for 1,000 rows, at ${count(largest.size)}`;
  const growth = atMost(LINEAR, what, [perThousand(largest), perThousand(middle)], `at ${count(middle.size)}`);
  yield { ...growth, target: `linear: at most ${LINEAR}×` };
  if (largest.watched) {
    const { busy, idle } = largest.watched;
    const label = `Heatmap page during that import, p95 of ${count(busy.length)}`;
    yield atMost(5, label, [quantile(busy, 0.95), quantile(idle, 0.95)], "idle p95");
    yield { what: "The slowest of those", figure: ms(quantile(busy, 1)) };
  }
  const bare = (1000 * middle.size) / (await timeBareInserts(await cluster(), middle.sql));
  yield {
    ...compared(`Import with scoring and rollup, ${count(middle.size)}`, [rateOf(middle), bare], "bare inserts", rate),
    target: "at least 0.5×",
    met: rateOf(middle) >= bare / 2,
  };
}

export async function* memoryRows({ servers }: Bench): AsyncGenerator<Row> {
  const { middle, largest } = await servers();
  const row = (command: string, large: number, small: number) =>
    atMost(1.5, `${command}, peak at ${count(largest.size)}`, [large, small], `at ${count(middle.size)}`, megabytes);
  yield row("Import", largest.imported.peakMb, middle.imported.peakMb);
  // Only memory is measured, so the two commands can run side by side.
  const peaks = async (command: string) => {
    const small = await rotmap(middle.storage, command, "--study", STUDY);
    const large = await rotmap(largest.storage, command, "--study", STUDY);
    return [large.peakMb, small.peakMb] satisfies [number, number];
  };
  const [exported, rescored] = await Promise.all([peaks("export"), peaks("rescore")]);
  yield row("Export", ...exported);
  yield row("Rescore", ...rescored);
}
