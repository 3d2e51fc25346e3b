import type { Sample } from "@/lib/import/formats/sample";
import type { ReadOptions, SourceFile } from "@/lib/import/formats/types";
import { placeOf } from "../neighbours";
import { fixed, outside, overrides, type Plan, type Source } from "../plan";
import { Header, textOf } from "../records";
import { folderSurveys, Survey } from "./survey";

/** On a scale of 100, ROUGE would give an answer with this share of the needle's words well over 10. */
const TELLING_OVERLAP = 0.4;

/** The original's judge gives 1 to 10, and forks give ROUGE times 10 or 100, all under the same keys. */
function scaleOf({ grades, overlap }: Survey): [min: number, max: number] | undefined {
  const { lowest, highest, whole, count } = grades;
  if (count === 0) return [0, 10];
  if (lowest < 0 || highest > 100) return undefined;
  if (highest > 10) return [0, 100];
  if (highest <= 1) return lowest < 1 && highest > 0 && (whole || overlap >= TELLING_OVERLAP) ? [0, 1] : undefined;
  if (whole && lowest >= 1) return [1, 10];
  return highest === 10 || overlap >= TELLING_OVERLAP ? [0, 10] : undefined;
}

/** File names spell a model with "_" for ".", and some without its organisation. */
const squashed = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** A fork names a run's files and folder for the run, where the original names them for the model. */
function namedRun(file: SourceFile, model: string): Source | undefined {
  const { stem, folderName } = placeOf(file);
  const prefix = /^(.+)_len_\d+_depth_\d+/.exec(stem)?.[1];
  if (prefix === undefined || prefix === "token" || squashed(model).endsWith(squashed(prefix))) return undefined;
  if (squashed(prefix) === squashed(folderName)) return outside("variant", folderName, "the folder's name");
  return outside("variant", prefix, "the file's name");
}

/** The part of the folder's path that tells it from the other folders with trials of the same model. */
function folderRun(own: string, rivals: string[], timed: boolean): Source | undefined {
  if (rivals.length === 0) return undefined;
  const parts = own.split("/");
  const others = rivals.map((folder) => folder.split("/"));
  const differs = parts.findIndex((part, at) => others.some((other) => other[at] !== part));
  const name = parts.slice(differs).filter((part, at) => at === 0 || part !== "results");
  const run = outside("variant", name.join("/"), "the folder's name, as other folders hold the same model");
  // This name depends on what else is imported. A timed record is unique without it, and so keeps one id.
  return run && timed ? { ...run, constant: undefined } : run;
}

export async function originalPlan(
  file: SourceFile,
  sample: Sample,
  options: ReadOptions,
): Promise<Pick<Plan, "sources" | "question">> {
  const header = new Header(sample);
  const { folder } = placeOf(file);
  const folders = sample.records.length === 1 ? await folderSurveys(file) : new Map<string, Survey>();
  const survey = folders.get(folder) ?? (await new Survey().add(sample));
  const model = textOf(header.value(sample.records[0] ?? {}, "model")) ?? "";
  const rivals = [...folders].filter(([other, { models }]) => other !== folder && models.has(model));
  const remapped = overrides(options, "score") && options.map.score !== header.source("score")?.from;
  const scale = overrides(options, "score_max") || remapped ? undefined : scaleOf(survey);
  const judged = folders.has(folder) ? "the folder's" : "the file's";
  const needle = header.source("needle", "needles");
  return {
    question: scale || remapped ? undefined : survey.grades.question(options),
    sources: {
      model: header.source("model"),
      length: header.source("context_length", "token_limit"),
      position: header.source("depth_percent"),
      position_unit: fixed("percent"),
      variant:
        namedRun(file, model) ??
        folderRun(
          folder,
          rivals.map(([other]) => other),
          header.has("test_timestamp_utc") || header.has("test_duration_seconds"),
        ),
      seed: header.source("version"),
      question: header.source("retrieval_question", "question"),
      answer: header.source("model_response"),
      gold: needle && { ...needle, read: (record) => textOf(needle.read(record))?.trim() ?? needle.read(record) },
      score: header.source("score"),
      score_min: scale && fixed(scale[0]),
      score_max: scale && fixed(scale[1], `From ${judged} scores, their scale is taken to be ${scale.join(" to ")}.`),
      collected_at: header.source("test_timestamp_utc"),
    },
  };
}
