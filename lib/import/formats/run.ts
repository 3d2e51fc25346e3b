import { runFieldsSchema } from "@/lib/core/run-record";
import { FIELDS } from "./fields/fields";
import { readOverrides } from "./fields/options";
import { readJsonLines } from "./json/json-lines";
import { readRecords, type RecordFormat } from "./reading";
import type { Format, Row } from "./types";

const RECORDS: RecordFormat = {
  name: "rotmap-run",
  records: readJsonLines,
  fields: (record, overridden) => ({
    ...Object.fromEntries(FIELDS.map((field) => [field, record[field]])),
    ...overridden,
  }),
};

async function* withSlots(rows: AsyncIterable<Row>): AsyncGenerator<Row> {
  for await (const row of rows) {
    const own = "trial" in row ? runFieldsSchema.safeParse(row.trial.record) : null;
    if (!own || !("trial" in row)) yield row;
    else if (!own.success)
      yield { line: row.line, problem: `the run's row is damaged, in ${String(own.error.issues[0]?.path[0])}` };
    else
      yield {
        ...row,
        trial: { ...row.trial, anchor: own.data.anchor, slot: { key: own.data.slot, rank: own.data.try } },
      };
  }
}

/** What `rotmap run` stores: native columns, with the slot that a retry supersedes and the mark of a drift anchor. */
export const rotmapRun: Format = {
  name: RECORDS.name,
  open(file, { records }, options) {
    if (options.format !== RECORDS.name && !records.some((record) => "rotmap_run" in record)) return null;
    const reading = readRecords(RECORDS, file, readOverrides(options));
    return { reading: { ...reading, rows: () => withSlots(reading.rows()) } };
  },
};
