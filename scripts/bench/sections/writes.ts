import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratchFolder } from "../cleanup";
import type { Client } from "../client";
import { rotmap } from "../processes";
import { addStudy, type Bench, climb, openSite, STUDY } from "../sites";
import { GRADED, USUAL } from "../studies";
import { atMost, compared, count, megabytes, type Row } from "../table";
import { during, quantile, timed } from "../timing";
import { promptfooRows, smallFileRows } from "./files";
import { MOST_GROWTH_BEYOND_SIZE } from "./findings";

const MOST_TRIALS = 100_000;
const OTHER_TRIALS = 2_000;
/** As many as the pool has connections. */
const FLAGS = 10;
const PAUSE_MS = 20;
/** For the change to have locked its study. */
const HEAD_START_MS = 300;

/** A server with a graded study, and a small one whose readers must not be held up. */
async function gradedSite(size: number, databaseUrl = "") {
  console.error(`Importing ${count(size)} graded trials into ${databaseUrl ? "Postgres" : "the embedded database"}`);
  const site = await openSite(databaseUrl);
  const other = await addStudy(site, "other", USUAL, OTHER_TRIALS);
  const graded = await addStudy(site, STUDY, GRADED, size);
  await other.timeRoute("cells");
  return { ...site, size, graded, other, backup: path.join(await scratchFolder(), "bench.backup") };
}

async function waitsDuring(work: Promise<unknown>, other: Client): Promise<number[]> {
  return (await during(work, () => other.timeRoute("cells"), PAUSE_MS)).times;
}

async function* embeddedWaitRows(sizes: number[]): AsyncGenerator<Row> {
  const { smallest, largest } = await climb(sizes, async (size) => {
    const { graded, other, storage, backup } = await gradedSite(size);
    const watched = (work: () => Promise<unknown>) => during(timed(work), () => other.timeRoute("cells"), PAUSE_MS);
    return {
      size,
      "a pass-mark change": await watched(() => graded.timePassMark(6)),
      "a backup": await watched(() => rotmap(storage, "backup", backup)),
    };
  });
  const against = `at ${count(smallest.size)}`;
  const growth = (MOST_GROWTH_BEYOND_SIZE * largest.size) / smallest.size;
  for (const work of ["a pass-mark change", "a backup"] as const) {
    const what = `Embedded: another study's cells during ${work}, at ${count(largest.size)}`;
    const [large, small] = [largest[work], smallest[work]];
    const at = (share: number): [number, number] => [quantile(large.times, share), quantile(small.times, share)];
    yield atMost(growth, `Embedded: ${work}, at ${count(largest.size)}`, [large.result, small.result], against);
    yield atMost(2, `${what}, p95`, at(0.95), against);
    yield atMost(2, `${what}, slowest`, at(1), against);
  }
}

async function* queuedFlagRows(size: number, databaseUrl: string): AsyncGenerator<Row> {
  const { graded, other } = await gradedSite(size, databaseUrl);
  const { trials } = await graded.list(`limit=${FLAGS}`);
  const alone = await waitsDuring(graded.timePassMark(6), other);
  const flags = sleep(HEAD_START_MS).then(() => Promise.all(trials.map(({ id }) => graded.flag(id, "error"))));
  const queued = await waitsDuring(Promise.all([graded.timePassMark(10), flags]), other);
  const what = `Postgres: another study's cells while ${FLAGS} flags wait behind a pass-mark change, slowest`;
  yield atMost(2, what, [quantile(queued, 1), quantile(alone, 1)], "with no flags");
}

export async function* writeRows({ sizes, cluster }: Bench): AsyncGenerator<Row> {
  const [smallest, ...larger] = sizes.filter((size) => size <= MOST_TRIALS);
  const largest = larger.at(-1);
  if (!smallest || !largest) throw new Error(`This section needs two sizes up to ${count(MOST_TRIALS)}.`);
  yield* embeddedWaitRows([smallest, largest]);
  yield* queuedFlagRows(largest, (await (await cluster()).newDatabase()).url);
  yield* smallFileRows();
  yield* promptfooRows(largest);
}

export async function* largeWriteRows({ sizes, cluster }: Bench): AsyncGenerator<Row> {
  const { newDatabase } = await cluster();
  const { middle, largest } = await climb(sizes.slice(-2), async (size) => {
    const { graded, storage, backup } = await gradedSite(size, (await newDatabase()).url);
    const empty = { ...storage, DATABASE_URL: (await newDatabase()).url };
    return {
      size,
      passMark: await graded.timePassMark(6),
      Backup: await rotmap(storage, "backup", backup),
      Restore: await rotmap(empty, "restore", backup),
    };
  });
  const [at, against] = [count(largest.size), `at ${count(middle.size)}`];
  yield compared(`Changing a pass mark, at ${at}`, [largest.passMark, middle.passMark], against);
  for (const command of ["Backup", "Restore"] as const) {
    const [large, small] = [largest[command], middle[command]];
    yield compared(`${command}, at ${at}`, [large.ms, small.ms], against);
    yield atMost(1.5, `${command}, peak at ${at}`, [large.peakMb, small.peakMb], against, megabytes);
  }
}
