import type { Json } from "@/lib/core/trial";
import { readJsonDocument } from "../containers/json-document";
import { openZip, ZIP_SIGNATURE } from "../containers/zip";
import { isOverridden, withoutMapOf } from "../engine/overrides";
import { listedRecords, listOf, numberOf, textOf, textOrEmpty } from "../engine/records";
import { column, fixed, outside, type Sources } from "../engine/sources";
import { type Field, fieldEntries } from "../fields/fields";
import type { RecordLine } from "../json/json-lines";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { printable, quoted, RowProblem } from "../problem";
import { mapping, offer } from "../question";
import type { Sample } from "../sample";
import type { Format, ReadOptions, SourceFile } from "../types";
import { editsOf, sampleSources, slotOf } from "./inspect-sample";
import { orNothing } from "./neighbours";
import { type Settings, settingsIn } from "./settings";
import { Grades, openToolLog, type SourcesOrQuestion, type ToolLog } from "./tool";
import { readArguments, Variables } from "./variables";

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

/** Older versions score a judge's failure as a wrong answer, and say so only in the explanation. */
function judgeFailed(sample: JsonObject, path: string): boolean {
  const score = valueAt(sample, path.slice(0, path.lastIndexOf(".value")));
  // An edit keeps the explanation of the score that it replaces.
  const edits = listOf(valueAt(score, "history")).slice(1);
  if (edits.some((edit) => valueAt(edit, "value") !== "UNCHANGED")) return false;
  return (
    /^(grader|scoring)_failed$/.test(textOrEmpty(valueAt(score, "reason"))) ||
    textOrEmpty(valueAt(score, "explanation")).startsWith("Grade not found in model output")
  );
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

  grading(chosen: string | undefined, task: string, options: ReadOptions): SourcesOrQuestion & Pick<ToolLog, "total"> {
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
        if (judgeFailed(sample, path)) return undefined;
        // A bare NaN, which marks a sample that was not scored, arrives as null.
        const value = valueAt(sample, path) ?? null;
        const credit = creditOf(value);
        if (credit !== undefined || value === null || value === "NaN") return credit;
        throw new RowProblem(`the score is ${quoted(value)}, but must be C, P, I, N, yes, no or a number`);
      },
    };
    const total = { tool: "Inspect", credit: (sample: JsonObject) => creditOf(valueAt(sample, path)) };
    const judged = /(^|\/)niah$/.test(task) && grades.whole && grades.lowest >= 1 && grades.highest <= 10;
    if (judged && !isOverridden(options, "score_max")) {
      return {
        sources: { score, score_min: fixed(1), score_max: fixed(10, "The niah task's judge scores 1 to 10.") },
        total,
      };
    }
    const settled = grades.withinOne || isOverridden(options, "score");
    return { sources: grades.sources(score, options), question: settled ? undefined : grades.question(options), total };
  }
}

/** The length or position in the task's arguments, and the settings: those arguments, and the model's and the solver's. */
function setUpOf(header: Json, model: string | undefined): { sources: Sources; settings: Settings } {
  const { sources, rest } = readArguments(valueAt(header, "eval.task_args"), "the task's arguments");
  // The plan's configuration is laid over the model's.
  const configs = ["eval.model_generate_config", "plan.config"].map((path) => valueAt(header, path));
  const given = configs.filter(isObject).flatMap((config) => Object.entries(config));
  const generation = Object.fromEntries(given.filter(([, value]) => value !== null));
  const solver = { solver: valueAt(header, "eval.solver") ?? null };
  const groups = [rest, generation, valueAt(header, "eval.model_args"), solver, valueAt(header, "eval.solver_args")];
  return { sources, settings: settingsIn(groups, model) };
}

function epochNotes(header: Json, epochs: number): string[] {
  if (epochs < 2) return [];
  const [reducer = "mean"] = listOf(valueAt(header, "eval.config.epochs_reducer"));
  const total = reducer === "mean" ? "" : ` Inspect's total is not their mean: it reduces them by ${quoted(reducer)}.`;
  return [`Each of the ${epochs} epochs is a trial of its own, on the same item.${total}`];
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
    let revised = 0;
    for await (const read of log.records()) {
      lines++;
      if ("problem" in read) continue;
      first ??= read.record;
      variables.add(read.record);
      scores.add(read.record);
      epochs.add(read.record.epoch);
      if (editsOf(read.record) > 0 || isObject(read.record.invalidation)) revised++;
    }
    if (lines === 0) return { skipped: "an Inspect log with totals and settings, but no samples" };

    const [chosenAs, scorer] = scores.choice(given) ?? [];
    const options = withoutMapOf(given, chosenAs ? [chosenAs] : []);
    const task = textOf(valueAt(log.header, "eval.task"));
    const grading = scores.grading(scorer, task ?? "", options);
    const model = textOf(valueAt(log.header, "eval.model"));
    const setUp = setUpOf(log.header, model);
    const { sources, notes } = variables.read(options, setUp.sources);
    const status = valueAt(log.header, "status") ?? "started";
    if (status !== "success") notes.push(`The run's status is ${quoted(status)}, so it may lack samples.`);
    notes.push(...epochNotes(log.header, epochs.size));
    if (revised > 0) {
      notes.push(
        `Samples that were edited or invalidated: ${revised} here. A sample that another log has too counts once, in its latest form.`,
      );
    }
    const toolLog: ToolLog = {
      format: "inspect",
      records: log.records,
      first,
      notes,
      question: grading.question,
      total: grading.total,
      settings: setUp.settings,
      sources: {
        probe: outside("probe", task, "the log's task"),
        item: column("id"),
        seed: column("epoch"),
        ...sources,
        ...grading.sources,
        ...sampleSources(model),
        model: outside("model", model, "the log's header"),
      },
      slots: () => slotOf,
    };
    return openToolLog(toolLog, file, options);
  },
};
