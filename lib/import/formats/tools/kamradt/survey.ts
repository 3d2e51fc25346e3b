import type { Sample } from "@/lib/import/formats/sample";
import type { SourceFile } from "@/lib/import/formats/types";
import { Grades } from "../grades";
import { placeOf, sampleOf } from "../neighbours";
import { goodRecords, Header, numberOf, textOf } from "../records";

const ARRAY_COLUMNS = ["token_limit", "depth_percent", "score", "model", "version"];
/** A trial's file is a few hundred bytes, or a few thousand with a long answer. */
const TRIAL_FILE_BYTES = 256 * 1024;

export function isOriginal(header: Header): boolean {
  if (!header.has("depth_percent", "score")) return false;
  if (header.has("token_limit")) return header.within(ARRAY_COLUMNS) || header.has("model_response");
  return header.has("context_length", "model_response") && (header.has("needle") || header.has("needles"));
}

const wordsOf = (text: string | undefined) => text?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** What some files' rows show together. */
export class Survey {
  readonly grades = new Grades();
  readonly models = new Set<string>();
  /** The largest share of its needle's words that any answer holds. */
  overlap = 0;

  async add(sample: Sample): Promise<this> {
    const header = new Header(sample);
    for await (const record of goodRecords(sample.table?.records())) {
      const text = (name: string) => textOf(header.value(record, name));
      this.grades.add(numberOf(header.value(record, "score")));
      this.models.add(text("model") ?? "");
      const needle = wordsOf(text("needle"));
      const answer = new Set(wordsOf(text("model_response")));
      this.overlap = Math.max(this.overlap, needle.filter((word) => answer.has(word)).length / (needle.length || 1));
    }
    return this;
  }
}

const surveys = new WeakMap<readonly SourceFile[], Promise<Map<string, Survey>>>();

async function surveyAll(files: readonly SourceFile[]): Promise<Map<string, Survey>> {
  const folders = new Map<string, Survey>();
  for (const file of files) {
    if (!/\.json(\.gz)?$/i.test(file.path) || file.size > TRIAL_FILE_BYTES) continue;
    const sample = await sampleOf(file);
    if (sample?.records.length !== 1 || !isOriginal(new Header(sample))) continue;
    const { folder } = placeOf(file);
    folders.set(folder, await (folders.get(folder) ?? new Survey()).add(sample));
  }
  return folders;
}

/** The one-trial files of each folder of an import, read once however many of them ask. */
export function folderSurveys({ neighbours = [] }: SourceFile): Promise<Map<string, Survey>> {
  const survey = surveys.get(neighbours) ?? surveyAll(neighbours);
  surveys.set(neighbours, survey);
  return survey;
}
