import { z } from "zod";
import { EPISODE_FACTORS } from "@/lib/core/episode";
import { runFieldsSchema, slotKey } from "@/lib/core/run-record";
import type { Trial } from "@/lib/core/trial";
import { type FileSpec, openFile } from "./engine/open-file";
import type { Sources } from "./engine/sources";
import { FIELDS } from "./fields/fields";
import { readJsonLines } from "./json/json-lines";
import type { JsonObject } from "./json/object";
import { RowProblem } from "./problem";
import type { Format } from "./types";

const NAME = "rotmap-run";

const SOURCES: Sources = {
  ...Object.fromEntries(FIELDS.map((field) => [field, { read: (record: JsonObject) => record[field] }])),
  // `measured` is the provider's count only where it sent its usage.
  input_tokens: {
    read: (record) => record.input_tokens ?? (typeof record.output_tokens === "number" ? record.measured : null),
  },
  // A simulated model that was given no price is logged as free.
  cost: { read: (record) => (record.simulated === true && record.cost === 0 ? null : record.cost) },
};

function slotOf(record: JsonObject): Trial["slot"] {
  const own = runFieldsSchema.safeParse(record);
  if (!own.success) throw new RowProblem(`the run's row is damaged, in ${String(own.error.issues[0]?.path[0])}`);
  return { key: slotKey(own.data), rank: own.data.try };
}

/** Where one differs within a probe it becomes a factor, so answers on other files, wording or strategies are not pooled. */
function rowSettings(record: JsonObject): Record<string, string> {
  const names: readonly string[] = record.play === undefined ? ["material"] : EPISODE_FACTORS;
  return Object.fromEntries(
    names.flatMap((name) => {
      const value = record[name];
      return typeof value === "string" || typeof value === "number" ? [[name, String(value)]] : [];
    }),
  );
}

function unload({ texts, ...record }: JsonObject) {
  const carried = z.array(z.string()).optional().safeParse(texts);
  if (!carried.success) throw new RowProblem("the run's row is damaged, in texts");
  return { record, texts: carried.data };
}

/** Tells a file whose first row, with the texts that it carries, is too large to be sampled. */
const OPENING = '{"rotmap_run":1,"slot":';

/** What `rotmap run` stores: native columns, with the slot that a retry supersedes and the mark of a drift anchor. */
export const rotmapRun: Format = {
  name: NAME,
  open(file, { text, records }, options) {
    if (options.format !== NAME && !text.startsWith(OPENING) && !records.some((record) => "rotmap_run" in record))
      return null;
    const spec: FileSpec = {
      format: NAME,
      records: () => readJsonLines(file),
      sources: SOURCES,
      slots: () => slotOf,
      isAnchor: (record) => record.anchor === true,
      rowSettings,
      unload,
    };
    return openFile(spec, file, options);
  },
};
