import { rm } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Sql } from "postgres";
import { z } from "zod";
import { scratchFolder } from "./cleanup";
import { Client } from "./client";
import type { Cluster } from "./postgres";
import { rotmap, serve, type Storage, type Usage } from "./processes";
import { type Shape, USUAL, writeStudy } from "./studies";
import { count } from "./table";
import { during, medians } from "./timing";

export const STUDY = "bench";
const WATCHED_TRIALS = 2_000;
const IDLE_MS = 5_000;
const PAUSE_MS = 200;

const studyList = z.object({ studies: z.array(z.object({ slug: z.string(), trials: z.number() })) });

/** A running server with a database of its own. */
export interface Site {
  origin: string;
  storage: Storage;
}

export interface Loaded extends Site {
  size: number;
  client: Client;
  imported: Usage;
  /** The times of another study's heatmap page, before and during the import. */
  watched: { idle: number[]; busy: number[] } | null;
}

export type OnServer = Loaded & { sql: Sql };

export async function openSite(databaseUrl = ""): Promise<Site> {
  const storage = { DATABASE_URL: databaseUrl, ROTMAP_DATA_DIR: await scratchFolder() };
  return { storage, origin: await serve(storage) };
}

/** Generates a study's file, and gives the function that imports it. */
export async function prepareImport(site: Site, slug: string, shape: Shape, size: number, flags: string[] = []) {
  const file = path.join(await scratchFolder(), `${slug}.jsonl`);
  await writeStudy(file, shape, size);
  return async (): Promise<Usage> => {
    const usage = await rotmap(site.storage, "import", file, "--study", slug, ...flags);
    await rm(file);
    const { studies } = studyList.parse(await (await fetch(`${site.origin}/api/v1/studies`)).json());
    const stored = studies.find((study) => study.slug === slug)?.trials ?? 0;
    if (stored !== size) throw new Error(`The import stored ${count(stored)} of ${count(size)} trials.`);
    return usage;
  };
}

export async function addStudy(
  site: Site,
  slug: string,
  shape: Shape,
  size: number,
  flags: string[] = [],
): Promise<Client> {
  const runImport = await prepareImport(site, slug, shape, size, flags);
  await runImport();
  return new Client(site.origin, slug);
}

export async function loadSite(size: number, watch: boolean, databaseUrl = ""): Promise<Loaded> {
  console.error(`Importing ${count(size)} trials into ${databaseUrl ? "Postgres" : "the embedded database"}`);
  const site = await openSite(databaseUrl);
  const runImport = await prepareImport(site, STUDY, USUAL, size);
  const loaded = { ...site, size, client: new Client(site.origin, STUDY) };
  if (!watch) return { ...loaded, imported: await runImport(), watched: null };

  const other = await addStudy(site, "watched", USUAL, WATCHED_TRIALS);
  const heatmap = () => other.timePage();
  await medians([heatmap], (sample) => sample());
  const idle = await during(sleep(IDLE_MS), heatmap, PAUSE_MS);
  const busy = await during(runImport(), heatmap, PAUSE_MS);
  return { ...loaded, imported: busy.result, watched: { idle: idle.times, busy: busy.times } };
}

export interface Ladder<T> {
  all: T[];
  smallest: T;
  /** The second largest: 100,000 at the default sizes. */
  middle: T;
  largest: T;
}

/** A site for each size, so that a small study is not measured in a large one's indexes. */
export async function climb<T>(sizes: number[], load: (size: number, isLargest: boolean) => Promise<T>) {
  const all: T[] = [];
  for (const size of sizes) all.push(await load(size, size === sizes.at(-1)));
  const smallest = all[0];
  const middle = all.at(-2);
  const largest = all.at(-1);
  if (!smallest || !middle || !largest) throw new Error("Two sizes are needed for a comparison.");
  return { all, smallest, middle, largest };
}

export function loadServers(cluster: Cluster, sizes: number[]): Promise<Ladder<OnServer>> {
  return climb(sizes, async (size, isLargest) => {
    const { url, sql } = await cluster.newDatabase();
    return { ...(await loadSite(size, isLargest, url)), sql };
  });
}

/** What a section may ask for. Each is set up once, when first needed. */
export interface Bench {
  sizes: number[];
  cluster: () => Promise<Cluster>;
  servers: () => Promise<Ladder<OnServer>>;
}
