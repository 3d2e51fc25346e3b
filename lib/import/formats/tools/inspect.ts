import { contentId } from "@/lib/core/ids";
import type { Json, Trial } from "@/lib/core/trial";
import { readJsonDocument } from "../containers/json-document";
import { openZip, ZIP_SIGNATURE } from "../containers/zip";
import { isOverridden, withoutMapOf } from "../engine/overrides";
import { listedRecords, numberOf, shown, textOf } from "../engine/records";
import { column, derived, fixed, outside } from "../engine/sources";
import { type Field, fieldEntries } from "../fields/fields";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { printable, quoted, RowProblem } from "../problem";
import { mapping, offer } from "../question";
import type { Sample } from "../sample";
import type { Format, ReadOptions, SourceFile } from "../types";
import { orNothing } from "./neighbours";
import { Grades, openToolLog, promptEnd, type SourcesOrQuestion, type ToolLog } from "./tool";
import { Variables } from "./variables";

/** An Inspect log in either of its forms. A sample's line is its number in the log. */
interface Log {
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

async function readLog(file: SourceFile, sample: Sample, forced: boolean): Promise<Log | null> {
  if (sample.head.toString("latin1").startsWith(ZIP_SIGNATURE)) return readArchive(file);
  const opens = /^\{\s*("\w+"\s*:\s*[\w"]+,\s*){0,4}"eval"\s*:\s*\{/.test(sample.text);
  const marked = opens && /"(run_id|eval_id|task_id|task|created)"\s*:/.test(sample.text);
  if (!marked && !forced && !isObject(sample.table?.envelope.eval)) return null;
  const header = await readJsonDocument(file);
  if (!forced && ["eval.task", "eval.model"].some((path) => typeof valueAt(header, path) !== "string")) return null;
  const samples = valueAt(header, "samples");
  return { header, records: () => listedRecords(Array.isArray(samples) ? samples : []) };
}

/** What Inspect itself makes of a score, from `value_to_float` in scorer/_metric.py. */
const WORDS = new Map(Object.entries({ c: 1, p: 0.5, i: 0, n: 0, yes: 1, true: 1, no: 0, false: 0 }));

function creditOf(value: Json | undefined): number | undefined {
  if (value === undefined || typeof value === "object") return undefined;
  return WORDS.get(String(value).trim().toLowerCase()) ?? numberOf(value);
}

/** Where a sample's scores are. One scorer may give several, and the oldest logs have a single `score`. */
function pathsOf(sample: JsonObject): string[] {
  const scorers = isObject(sample.scores) ? Object.keys(sample.scores).map((name) => `scores.${name}.value`) : [];
  return (isObject(sample.score) ? ["score.value"] : scorers).flatMap((path) => {
    const value = valueAt(sample, path);
    return isObject(value) ? Object.keys(value).map((key) => `${path}.${key}`) : [path];
  });
}

/** The scorers of a log, of which one grades its trials. */
class Scores {
  private readonly scorers = new Map<string, Grades>();

  add(sample: JsonObject): void {
    for (const path of pathsOf(sample)) {
      const grades = this.scorers.get(path) ?? new Grades();
      grades.add(creditOf(valueAt(sample, path)));
      this.scorers.set(path, grades);
    }
  }

  /** The `--map` that chooses among the scorers, if one does. Its C, P and I are read here, not as a plain column's. */
  choice(options: ReadOptions): [field: Field, path: string] | undefined {
    return fieldEntries(options.map).find(([field, path]) => /^(score|outcome)$/.test(field) && this.scorers.has(path));
  }

  grading(chosen: string | undefined, task: string, options: ReadOptions): SourcesOrQuestion {
    const paths = [...this.scorers.keys()];
    const path = chosen ?? paths.find((each) => this.scorers.get(each)?.count) ?? paths[0];
    const grades = this.scorers.get(path ?? "");
    if (path === undefined || !grades) return { sources: {} };
    const others = paths
      .filter((each) => each !== path)
      .map((each) => mapping("score", each, `The scorer ${each.split(".")[1] ?? each}`));
    const score = {
      from: path,
      note: offer(printable(`The score is ${path}.`), ...others),
      read(sample: JsonObject) {
        // A bare NaN, which marks a sample that was not scored, arrives as null.
        const value = valueAt(sample, path) ?? null;
        const credit = creditOf(value);
        if (credit !== undefined || value === null || value === "NaN") return credit;
        throw new RowProblem(`the score is ${quoted(value)}, but must be C, P, I, N, yes, no or a number`);
      },
    };
    const judged = /(^|\/)niah$/.test(task) && grades.whole && grades.lowest >= 1 && grades.highest <= 10;
    if (judged && !isOverridden(options, "score_max")) {
      return { sources: { score, score_min: fixed(1), score_max: fixed(10, "The niah task's judge scores 1 to 10.") } };
    }
    const settled = grades.withinOne || isOverridden(options, "score");
    return { sources: grades.sources(score, options), question: settled ? undefined : grades.question(options) };
  }
}

/** A message's text, without its reasoning or images. Long texts are kept once, among the sample's attachments. */
function contentOf(content: Json | undefined, sample: JsonObject): string | undefined {
  if (Array.isArray(content))
    return content.flatMap((part) => contentOf(valueAt(part, "text"), sample) ?? []).join("\n");
  const text = textOf(content);
  return (
    (text?.startsWith("attachment://")
      ? textOf(valueAt(sample, text.replace("attachment://", "attachments.")))
      : null) ?? text
  );
}

function questionOf(sample: JsonObject): string | undefined {
  const { input } = sample;
  const asked = Array.isArray(input) ? input.findLast((message) => valueAt(message, "role") === "user") : undefined;
  return promptEnd(contentOf(asked ? valueAt(asked, "content") : input, sample));
}

function answerOf(sample: JsonObject): string | undefined {
  return contentOf(valueAt(sample, "output.choices.0.message.content") ?? valueAt(sample, "output.completion"), sample);
}

function errorOf(sample: JsonObject): string | undefined {
  const error = shown(valueAt(sample, "error.message") ?? sample.error ?? valueAt(sample, "output.error"));
  // Inspect scores a provider's refusal of an overlong prompt as a wrong answer, which would imitate context rot.
  const refused =
    valueAt(sample, "output.choices.0.stop_reason") === "model_length" && !valueAt(sample, "output.usage");
  return error ?? (refused ? "the prompt is longer than the model's context window" : undefined);
}

/** A retry or `inspect score` writes a second log that holds the same samples. */
function slotOf({ uuid }: JsonObject, { condition, outcome, score }: Trial): Trial["slot"] {
  if (typeof uuid !== "string") return null;
  const key = contentId(JSON.stringify(["inspect", uuid, condition.model, condition.variant]), 26);
  return { key, rank: score || outcome === "pass" || outcome === "fail" ? 1 : 0 };
}

export const inspect: Format = {
  name: "inspect",
  async open(file, sample, given) {
    if (/^\{\s*"[^"]+\.(eval|json)"\s*:\s*\{\s*"(version|eval_id)"/.test(sample.text)) {
      return { skipped: "Inspect's list of a folder's logs, with no samples" };
    }
    const log = await readLog(file, sample, given.format === "inspect");
    if (!log) return null;

    const variables = new Variables(["metadata"]);
    const scores = new Scores();
    const epochs = new Set<Json | undefined>();
    let first: JsonObject | undefined;
    let lines = 0;
    for await (const read of log.records()) {
      lines++;
      if ("problem" in read) continue;
      first ??= read.record;
      variables.add(read.record);
      scores.add(read.record);
      epochs.add(read.record.epoch);
    }
    if (lines === 0) return { skipped: "an Inspect log with totals and settings, but no samples" };

    const [chosenAs, scorer] = scores.choice(given) ?? [];
    const options = withoutMapOf(given, chosenAs ? [chosenAs] : []);
    const task = textOf(valueAt(log.header, "eval.task"));
    const grading = scores.grading(scorer, task ?? "", options);
    const { sources, notes } = variables.read(options);
    const status = valueAt(log.header, "status") ?? "started";
    if (status !== "success") notes.push(`The run's status is ${quoted(status)}, so it may lack samples.`);
    if (epochs.size > 1) notes.push(`Each of the ${epochs.size} epochs is a trial of its own, on the same item.`);
    const toolLog: ToolLog = {
      format: "inspect",
      records: log.records,
      first,
      notes,
      question: grading.question,
      sources: {
        probe: outside("probe", task, "the log's task"),
        item: column("id"),
        seed: column("epoch"),
        ...sources,
        ...grading.sources,
        model: outside("model", textOf(valueAt(log.header, "eval.model")), "the log's header"),
        question: { from: "input", read: questionOf },
        answer: { from: "output.choices.0.message.content", read: answerOf },
        gold: column("target"),
        error: derived("error.message, or a prompt too long for the model", errorOf),
      },
      slots: () => slotOf,
    };
    return openToolLog(toolLog, file, options);
  },
};
