import { z } from "zod";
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
      // Where it differs within a probe it becomes a factor, so answers on other files or wording are not pooled.
      rowSettings: ({ material }): Record<string, string> => (typeof material === "string" ? { material } : {}),
      unload,
    };
    return openFile(spec, file, options);
  },
};
