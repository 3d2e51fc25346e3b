import type { Json } from "@/lib/core/trial";
import { readJsonDocument } from "@/lib/import/formats/containers/json-document";
import { openZip, ZIP_SIGNATURE } from "@/lib/import/formats/containers/zip";
import type { RecordLine } from "@/lib/import/formats/json/json-lines";
import { isObject, valueAt } from "@/lib/import/formats/json/object";
import { printable } from "@/lib/import/formats/problem";
import type { Sample } from "@/lib/import/formats/sample";
import type { SourceFile } from "@/lib/import/formats/types";
import { orNothing } from "../neighbours";
import { listedRecords } from "../records";

/** An Inspect log in either of its forms. A sample's line is its number in the log. */
export interface Log {
  header: Json;
  records: () => AsyncIterable<RecordLine>;
}

async function readArchive(file: SourceFile): Promise<Log | null> {
  const listed = /\.eval$/i.test(file.path) ? await openZip(file) : await orNothing(openZip(file));
  // A sample that is written again is appended under the same name, and the last one stands.
  const members = new Map(listed?.map((member) => [member.path, member]));
  // A run that was killed has only its journal.
  const header = members.get("header.json") ?? members.get("_journal/start.json");
  if (!header) return null;
  const samples = [...members.values()]
    .filter(({ path }) => /^samples\/.+\.json$/.test(path))
    .sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
  return {
    header: await readJsonDocument(header),
    async *records() {
      for (const [index, member] of samples.entries()) {
        const record = await orNothing(readJsonDocument(member));
        const line = index + 1;
        yield isObject(record)
          ? { line, record, size: member.size }
          : { line, problem: `${printable(member.path)} is damaged, too large or not a sample` };
      }
    },
  };
}

export async function readLog(file: SourceFile, sample: Sample, forced: boolean): Promise<Log | null> {
  if (sample.head.toString("latin1").startsWith(ZIP_SIGNATURE)) return readArchive(file);
  const opens = /^\{\s*("\w+"\s*:\s*[\w"]+,\s*){0,4}"eval"\s*:\s*\{/.test(sample.text);
  const marked = opens && /"(run_id|eval_id|task_id|task|created)"\s*:/.test(sample.text);
  if (!marked && !forced && !isObject(sample.table?.envelope.eval)) return null;
  const header = await readJsonDocument(file);
  if (!forced && ["eval.task", "eval.model"].some((path) => typeof valueAt(header, path) !== "string")) return null;
  const samples = valueAt(header, "samples");
  return { header, records: () => listedRecords(Array.isArray(samples) ? samples : []) };
}
