import { contentId, sha256 } from "@/lib/core/ids";
import type { Json, Trial } from "@/lib/core/trial";
import { leafPaths } from "../columns";
import { columnsOf } from "../describe";
import { type FileSpec, openFile, type SlotOf } from "../engine/open-file";
import { isOverridden } from "../engine/overrides";
import { hasColumns } from "../engine/records";
import { fromPath, looseColumn, namesModel, type Source, type Sources } from "../engine/sources";
import { usageSources } from "../engine/usage";
import { FIELDS } from "../fields/fields";
import { Occurrences } from "../ids/occurrences";
import type { JsonObject } from "../json/object";
import { quoted } from "../problem";
import { askModel, type Note, offer, typing } from "../question";
import type { Sample } from "../sample";
import { withoutPlaceholders } from "../tools/calls";
import type { Opened, ReadOptions, SourceFile } from "../types";

const SLOT_CHARS = 24;

/** One file of a benchmark's results. They are tables, with factors in their paths. */
export interface Benchmark extends Pick<FileSpec, "format" | "sources" | "settings" | "rowSettings" | "watcher"> {
  /** The benchmark, as its authors spell it. */
  title: string;
  /** For a benchmark that writes its trials twice: what tells a trial apart, beyond its factors and its answer. */
  twin?: { rank: number; identity(record: JsonObject, trial: Trial): Json };
  /** In place of the table's. */
  records?: FileSpec["records"];
}

/** A model that the rows name is surer than one in the path. */
export function modelSource(sample: Sample, inPath: string | null): Source {
  return hasColumns(sample, "model") ? looseColumn("model") : fromPath(inPath);
}

function slotsOf({ format, twin }: Benchmark): SlotOf | undefined {
  if (!twin) return undefined;
  const occurrences = new Occurrences();
  return (record, trial) => {
    const { model, probe, length, variant } = trial.condition;
    // One twin may have its answer trimmed, or be saved again by a spreadsheet.
    const answer = (trial.answer ?? "").replace(/[^\p{L}\p{N}]/gu, "");
    const key = JSON.stringify([
      format,
      model,
      probe,
      length,
      variant,
      trial.seed,
      twin.identity(record, trial),
      answer,
    ]);
    return { key: contentId(`${key}${occurrences.next(sha256(key))}`, SLOT_CHARS), rank: twin.rank };
  };
}

function pathNotes(sources: Sources, options: ReadOptions): Note[] {
  const given = FIELDS.filter((field) => sources[field]?.constant !== undefined && !isOverridden(options, field));
  const values = given.map((field) => `${field} ${quoted(sources[field]?.constant ?? null)}`);
  const corrections = given.map((field) =>
    typing(`Another ${field}`, field, field === "length" || field === "position" ? "number" : "name"),
  );
  return given.length > 0 ? [offer(`The path gives ${values.join(", ")}.`, ...corrections)] : [];
}

export function openBenchmark(benchmark: Benchmark, file: SourceFile, sample: Sample, options: ReadOptions): Opened {
  const { title, sources } = benchmark;
  const { table } = sample;
  if (!table) return { skipped: `not a table, so it cannot be read as ${title} results` };
  const question = askModel(
    `Which model answered? These are ${title} results, but neither the file nor its path names it.`,
  );
  const spec: FileSpec = {
    ...benchmark,
    records: benchmark.records ?? (() => table.records()),
    sources: withoutPlaceholders({ ...usageSources(leafPaths(sample.records[0] ?? {})), ...sources }),
    slots: () => slotsOf(benchmark),
    notes: [...table.notes, ...pathNotes(sources, options)],
    stop: namesModel(sources, options) ? undefined : { questions: [question], columns: columnsOf(sample) },
  };
  return openFile(spec, file, options);
}
