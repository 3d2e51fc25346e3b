import { contentId } from "@/lib/core/ids";
import type { JsonObject } from "@/lib/import/formats/json/object";
import type { Sample } from "@/lib/import/formats/sample";
import type { SourceFile } from "@/lib/import/formats/types";
import { othersIn, placeOf, sampleOf } from "../neighbours";
import { goodRecords, Header, numberOf, textOf } from "../records";

export type Experiment = "niah" | "longmemeval" | "repeated_words";

const STAGE = /[_ -]?(results|evaluated|analyzed)$/i;
const NAME = /^(?:(.+?)[_-])?((?:niah|longmemeval|repeated_words).*)$/i;
/** What tells one trial from another, and is the same before and after judging. */
const IDENTITY = ["custom_id", "id", "approximate_input_length", "needle_depth", "question", "output"];

export function experimentOf(header: Header, first: JsonObject = {}): Experiment | undefined {
  if (header.has("approximate_input_length", "needle_depth")) return "niah";
  if (header.has("model")) return undefined;
  if (header.has("custom_id", "token_count", "question", "answer")) return "longmemeval";
  const numbered = /^\d+_\d+$/.test(textOf(header.value(first, "id")) ?? "");
  return numbered && header.has("gold", "token_count") ? "repeated_words" : undefined;
}

/** The name that a run's files share. Repeated words are evaluated into a folder that bears it. */
function runName(file: SourceFile): string {
  const { stem, folderName } = placeOf(file);
  return (/^evaluated_results$/i.test(stem) ? folderName.replace(/\.csv$/i, "") : stem).replace(STAGE, "");
}

export function namesOf(file: SourceFile): { model?: string; probe?: string } {
  const [, model, probe] = NAME.exec(runName(file)) ?? [];
  return { model, probe };
}

/** The analysis of distractors repeats some judged rows, so it ranks between the ungraded file and the judged one. */
export function rankOf(file: SourceFile, header: Header): number {
  if (!header.has("llm_judge_output") && !header.has("levenshtein_score")) return 0;
  return /analyzed$/i.test(placeOf(file).stem) ? 1 : 2;
}

/** Gives the key of each row of one file, when called on them in order. Rows that look alike are numbered. */
export function rowKeys(header: Header): (record: JsonObject) => string {
  const counts = new Map<string, number>();
  return (record) => {
    const values = IDENTITY.map((name) => textOf(header.value(record, name)) ?? "");
    const parts = values.map((text, at) => (at === 2 || at === 3 ? numberOf(text, at === 2 ? "count" : "real") : text));
    const content = contentId(JSON.stringify(parts).replaceAll("\\r", ""), 20);
    const count = (counts.get(content) ?? 0) + 1;
    counts.set(content, count);
    return `${content}:${count}`;
  };
}

/** Each row's `token_count`, by its key. */
export async function tokenCounts(sample: Sample): Promise<Map<string, number | undefined>> {
  const header = new Header(sample);
  const keyOf = rowKeys(header);
  const counts = new Map<string, number | undefined>();
  for await (const record of goodRecords(sample.table?.records())) {
    counts.set(keyOf(record), numberOf(header.value(record, "token_count"), "count"));
  }
  return counts;
}

export interface Twin {
  file: SourceFile;
  rank: number;
  counts: Map<string, number | undefined>;
}

/** The other stages of the same run in this import. */
export async function twinsOf(file: SourceFile): Promise<Twin[]> {
  const twins: Twin[] = [];
  for (const other of othersIn(file).filter((each) => runName(each) === runName(file))) {
    const sample = await sampleOf(other);
    const header = sample && new Header(sample);
    if (!sample || !header || !experimentOf(header, sample.records[0])) continue;
    twins.push({ file: other, rank: rankOf(other, header), counts: await tokenCounts(sample) });
  }
  return twins;
}
