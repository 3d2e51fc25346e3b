import { randomUUID } from "node:crypto";
import { requireView } from "@/lib/core/url";
import { cellsReply } from "@/lib/heatmap/cells.service";
import { importFiles } from "@/lib/import/import.service";
import { importOptionsSchema } from "@/lib/import/report";
import { findFiles, memoryFile } from "@/lib/import/sources";
import { requireStudy } from "@/lib/studies/studies.service";
import { listTrials } from "@/lib/trials/list.queries";
import { requireTrial } from "@/lib/trials/trials.service";

export const viewOf = (query = "") => requireView(new URLSearchParams(query), null);

/** A JSON Lines file. A row that is a string is written as it is. */
export function logFile(name, rows) {
  const lines = rows.map((row) => `${typeof row === "string" ? row : JSON.stringify(row)}\n`);
  return memoryFile(name, Buffer.from(lines.join("")));
}

/** A study that does not exist until something is imported into it. */
export function testStudy(database, slug = `s-${randomUUID().slice(0, 8)}`) {
  const { db } = database;
  const study = () => requireStudy(db, slug);
  const importing = (files, options = {}) =>
    importFiles(database, { slug, files, options: importOptionsSchema.parse(options) });
  const list = async (query = "") => listTrials(db, (await study()).id, viewOf(query));
  return {
    db,
    slug,
    study,
    importing,
    list,
    importRows: (rows, options = {}, name = "log.jsonl") => importing([logFile(name, rows)], options),
    importPaths: async (paths, options = {}) => importing(await findFiles(paths), options),
    cells: async (query = "") => (await cellsReply(db, await study(), viewOf(query))).cells,
    trial: async (id) => requireTrial(db, await study(), id),
    /** Every page of a list. */
    async listAll(query = "") {
      const trials = [];
      for (let cursor = ""; cursor !== null;) {
        const page = await list(`${query}&cursor=${cursor}`);
        trials.push(...page.trials);
        cursor = page.next;
      }
      return trials;
    },
  };
}
