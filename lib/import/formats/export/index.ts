import { UserError } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/ids";
import { Occurrences } from "../ids/occurrences";
import { trialIds } from "../ids/trial-ids";
import { readJsonLines } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { RowProblem } from "../problem";
import type { Format, Row, SourceFile } from "../types";
import { readExportRow } from "./read";
import { isExported } from "./row";

const NAME = "rotmap-export";

/** Tells an export whose rows are too large, too deep or too damaged to be sampled. */
const OPENING = /^\{"rotmap_export":\d+,"id":"\w+","simulated":/;

async function* rowsOf(file: SourceFile): AsyncGenerator<Row> {
  const idOf = trialIds(file, {});
  const flagIds = new Occurrences();

  function toRow(line: number, record: JsonObject): Row {
    try {
      const { trial, history } = readExportRow(record);
      const id = idOf(record);
      const repeated = history.flags.find((flag) => flagIds.next(sha256(flag.id)) > 0);
      if (repeated) throw new RowProblem(`an earlier flag has the same id, ${repeated.id}`);
      return { line, trial: { ...trial, id }, history };
    } catch (error) {
      if (error instanceof RowProblem) return { line, problem: error.message };
      throw error;
    }
  }

  for await (const read of readJsonLines(file, true)) yield "problem" in read ? read : toRow(read.line, read.record);
}

/** What `rotmap export` writes as JSON Lines. */
export const rotmapExport: Format = {
  name: NAME,
  open(file, { text, records }, options) {
    if (options.format !== NAME && text.startsWith("rotmap_export,"))
      return { skipped: "a CSV export, which is for spreadsheets. To move trials, export them as JSON Lines" };
    if (options.format !== NAME && !OPENING.test(text) && !records.some(isExported)) return null;
    if (Object.keys({ ...options.map, ...options.set }).length > 0) {
      throw new UserError(
        "unreadable",
        "It is a rotmap export, which is restored as it is, with no --map or --set. " +
          "Add --format native to read its columns anew, without its decisions and flags.",
      );
    }
    return { reading: { format: NAME, context: {}, notes: [], rows: () => rowsOf(file) } };
  },
};
