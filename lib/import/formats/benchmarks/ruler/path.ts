import type { SourceFile } from "@/lib/import/formats/types";
import { isGeneric, isPublisher, modelFolder, partsOf, runFolder } from "../path";

const LENGTH = /^(\d{3,8}|\d{1,4}[km])$/i;
const RESULTS_PATH = /\/(pred|\d+[km]?)\/[^/]+\.(jsonl|csv)$/i;
const TASK = /(?:^|[ _.-])(niah_(?:single|multikey)_\d+|niah_multi(?:value|query)|vt|cwe|fwe|qa_\d+)(?![a-z\d])/i;
/** A run in several processes writes `<task>-<chunk>.jsonl`. */
const CHUNK = /-\d{1,2}$/;

export function isStockTask(name: string): boolean {
  return TASK.test(name);
}

/** What `<model>/synthetic/<length>/pred/<task>.jsonl` gives, or as much of it as is left. */
export function factorsIn(file: SourceFile) {
  const { folders, stem } = partsOf(file);
  let up = 1;
  const take = (pattern: RegExp) => (pattern.test(folders.at(-up) ?? "") ? folders.at(-up++) : undefined);
  take(/^pred$/);
  const length = take(LENGTH);
  const named = take(/^synthetic$/) ? folders.at(-up) : undefined;
  const name = named !== undefined && !isGeneric(named) ? named : modelFolder(file, up);
  const publisher = name !== null && isPublisher(folders.at(-up - 1)) ? folders.at(-++up) : undefined;
  return {
    model: name === null || publisher === undefined ? name : `${publisher}/${name}`,
    length,
    variant: runFolder(file, up, RESULTS_PATH),
    probe: TASK.exec(stem)?.[1]?.toLowerCase() ?? stem.replace(CHUNK, ""),
  };
}
