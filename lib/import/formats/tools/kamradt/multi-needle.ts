import type { Table } from "@/lib/import/formats/containers/table";
import { listIn } from "@/lib/import/formats/fields/spellings";
import type { JsonObject } from "@/lib/import/formats/json/object";
import { printable } from "@/lib/import/formats/problem";
import type { SourceFile } from "@/lib/import/formats/types";
import { othersIn, sampleOf } from "../neighbours";
import { derived, fixed, type Source, type Sources } from "../plan";
import { goodRecords, Header, numberOf, textOf } from "../records";

export function isPerTrial(header: Header): boolean {
  const graded = header.has("fract per turn") || header.has("retrieved needles", "insertion_percentages");
  return graded && header.has("total needles", "context length");
}

export function isPerNeedle(header: Header): boolean {
  return header.has("retrieved_needles_check", "insertion %", "context size");
}

function needleCount(header: Header): Source {
  const read = (record: JsonObject) => {
    const count = numberOf(header.value(record, "total needles"));
    return count === undefined ? undefined : `${count} ${count === 1 ? "needle" : "needles"}`;
  };
  return derived("the number of needles", read, "Each number of needles is a variant.");
}

export function perTrialSources(header: Header): Sources {
  const count = (record: JsonObject, name: string) => numberOf(header.value(record, name));
  const needles = header.source("needles");
  return {
    model: header.source("model name"),
    length: header.source("context length"),
    position: header.source("depth %"),
    variant: needleCount(header),
    answer: header.source("answer"),
    gold: needles && { ...needles, read: (record) => listIn(needles.read(record)) },
    score:
      header.source("fract per turn") ??
      derived("retrieved needles over total needles", (record) => {
        const found = count(record, "retrieved needles");
        const total = count(record, "total needles");
        return found === undefined || !total ? undefined : found / total;
      }),
    score_max: fixed(1, "The score is the share of the needles that were found, and the depth is the first needle's."),
  };
}

/** The file of this import that holds every one of these runs as a trial. */
async function perTrialTwin(file: SourceFile, runs: Set<string | undefined>): Promise<SourceFile | undefined> {
  for (const other of othersIn(file).filter(({ path }) => /\.(csv|tsv|xlsx)(\.gz)?$/i.test(path))) {
    const sample = await sampleOf(other);
    const header = sample && new Header(sample);
    if (!header?.has("run name") || !isPerTrial(header)) continue;
    const missing = new Set(runs);
    for await (const record of goodRecords(sample?.table?.records()))
      missing.delete(textOf(header.value(record, "run name")));
    if (missing.size === 0) return other;
  }
  return undefined;
}

export async function perNeedlePlan(
  header: Header,
  table: Table,
  file: SourceFile,
): Promise<{ sources: Sources } | { skipped: string }> {
  const runOf = (record: JsonObject) => textOf(header.value(record, "run name"));
  const runs = new Set<string | undefined>();
  for await (const record of goodRecords(table.records())) runs.add(runOf(record));
  const twin = await perTrialTwin(file, runs);
  if (twin) {
    return {
      skipped: `the trials of ${printable(twin.path)} again, one row per needle: import it alone to see each needle`,
    };
  }
  // A run is named LENGTH-DEPTH--MODEL--DATASET--SUFFIX.
  const modelOf = (run: string | undefined) => /^\d+-[\d.]+--(.+?)--/.exec(run ?? "")?.[1];
  const depthOf = (record: JsonObject) => {
    const written = header.value(record, "insertion %");
    const depth = numberOf(written);
    return depth === undefined ? written : Math.round(depth);
  };
  const sources: Sources = {
    model: [...runs].every(modelOf)
      ? derived("part of run name", (record) => modelOf(runOf(record)), "The model is from the run's name.")
      : header.source("model name"),
    probe: fixed(
      "per needle",
      'Each row is one needle of a trial. The probe "per needle" keeps them apart from whole trials.',
    ),
    length: header.source("context size"),
    position: derived(
      "insertion %, rounded",
      depthOf,
      "Depths are rounded to a whole percent, so that lengths share them.",
    ),
    variant: needleCount(header),
    item: header.source("run name"),
    gold: header.source("needle point", "needle"),
    outcome: header.source("retrieved_needles_check"),
  };
  return { sources };
}
