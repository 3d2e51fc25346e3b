import { climb, loadSite, type Bench } from "../sites";
import { compared, count, ms, type Row } from "../table";
import { quantile } from "../timing";
import { growthRows } from "./findings";
import { rate, rateOf } from "./import";
import { scalingRows } from "./reads";

const MOST_TRIALS = 100_000;
const STALL_MS = 1_000;

export async function* embeddedRows({ sizes }: Bench): AsyncGenerator<Row> {
  const fitting = sizes.filter((size) => size <= MOST_TRIALS);
  if (fitting.length < 2) throw new Error(`The embedded database needs two sizes up to ${count(MOST_TRIALS)}.`);
  const ladder = await climb(fitting, loadSite);
  const { smallest, largest } = ladder;
  yield compared(
    `Import, ${count(largest.size)}`,
    [rateOf(largest), rateOf(smallest)],
    `at ${count(smallest.size)}`,
    rate,
  );
  if (largest.watched) {
    const { busy, idle } = largest.watched;
    const longest = quantile(busy, 1);
    const what = `Heatmap page during that import, slowest of ${count(busy.length)}`;
    const row = compared(what, [longest, quantile(idle, 0.5)], "idle median");
    yield { ...row, target: `under ${ms(STALL_MS)}`, met: longest < STALL_MS };
  }
  yield* scalingRows(ladder);
  yield* growthRows(ladder);
}
