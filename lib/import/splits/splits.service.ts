import type { Db } from "@/db/connection";
import type { HiddenSplit } from "@/lib/core/split";
import type { Study } from "@/lib/core/study";
import { DEFAULT_VERDICT, type Verdict } from "@/lib/core/trial";
import { perSequence } from "@/lib/studies/cache.service";
import type { Job } from "../job.service";
import { cellOf, findSplits, type SplitSearch } from "./find";
import { SAMPLE_TRIALS, TrialSample } from "./sample";
import { observeStored } from "./sample.queries";

const storedSample = perSequence(async (db, study, verdict: Verdict) => {
  const sample = new TrialSample();
  const observations = await observeStored(db, study.id, verdict, sample, SAMPLE_TRIALS);
  const factors = study.factors.map(({ name }) => name);
  const varying = sample
    .columns()
    .filter(({ number }) => new Set(observations.map(({ values }) => values[number])).size > 1)
    .map(({ path }) => path)
    .filter((path) => !study.factors.some(({ column }) => column === path));
  return { search: findSplits(sample, observations, factors), varying };
});

/** The study's hidden splits. */
export async function studySplits(db: Db, study: Study, verdict: Verdict): Promise<SplitSearch> {
  return (await storedSample(db, study, verdict)).search;
}

/** The columns of the study's records that take a few values and could be conditions, but are not factors. */
export async function varyingColumns(db: Db, study: Study): Promise<string[]> {
  return (await storedSample(db, study, DEFAULT_VERDICT)).varying;
}

/** A small import reads a small sample of the study, so that it stays quick. */
const LEAST_STORED = 500;

/** The hidden splits in the cells that these files have trials in. The study's trials count too: each file may hold one value. */
export async function importSplits(
  { db, study, sample, factors, options }: Job,
  paths: Set<string>,
): Promise<HiddenSplit[]> {
  const own = sample.observations().filter(({ file }) => file !== null && paths.has(file));
  // `rotmap run` saves its results many times as it goes.
  if (own.length === 0 || sample.columns().length === 0 || options.continues) return [];
  const names = factors.listed.map(({ name }) => name);
  const cells = new Set(own.map((row) => cellOf(row, names)));
  const most = Math.min(SAMPLE_TRIALS, Math.max(LEAST_STORED, own.length));
  const stored = study?.sequence ? await observeStored(db, study.id, DEFAULT_VERDICT, sample, most) : [];
  return findSplits(sample, [...own, ...stored.filter((row) => cells.has(cellOf(row, names)))], names).splits;
}
