import { groupBy } from "@/lib/core/group";
import { contentId } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { readJsonDocument } from "../containers/json-document";
import { firstReads, recordsIn } from "../containers/table";
import { goodRecords, listedRecords, listOf, numberOf, shown, textOf } from "../engine/records";
import { column, derived, fixed, type Source, type Sources } from "../engine/sources";
import { inMilliseconds } from "../fields/usage";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { printable } from "../problem";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { endingError, isCut, wholeTokens } from "./calls";
import { orNothing, othersIn, placeOf, sampleOf } from "./neighbours";
import { isOldTable, tableResults } from "./promptfoo-table";
import { type Settings, settingsIn, shortened } from "./settings";
import { Grades, openToolLog, promptEnd, type ToolLog } from "./tool";
import { Variables } from "./variables";

/** promptfoo's `ResultFailureReason.ERROR`. A failed assertion is 1, and fills `error` too. */
const CALL_FAILED = 2;
const ASSERTION_FAILED = 1;
const GOLD_VARIABLES = ["gold", "expected", "expected_answer", "expected_output", "ground_truth", "reference"];
const GOLD_ASSERTIONS = /^(equals|i?contains(-all|-any)?|starts-with)$/;

function isResult(record: JsonObject | undefined): boolean {
  if (typeof record?.success !== "boolean" || record.provider === undefined) return false;
  return "promptIdx" in record || "gradingResult" in record || (isObject(record.prompt) && isObject(record.vars));
}

interface Results extends Pick<ToolLog, "records" | "first"> {
  /** The providers of the eval's configuration, which only the JSON document has. */
  providers: Json[];
}

async function resultsOf(file: SourceFile, sample: Sample, forced: boolean): Promise<Results | null> {
  const { table } = sample;
  const providersIn = (document: Json) => listOf(valueAt(document, "config.providers"));
  if (table && (isResult(sample.records[0]) || (forced && table.kind === "jsonl"))) {
    return { records: () => table.records(), first: sample.records[0], providers: providersIn(table.envelope) };
  }
  if (!forced && !/^\{\s*("evalId"|"results"\s*:\s*\{\s*"version"|"version"\s*:\s*\d,\s*"timestamp")/.test(sample.text))
    return null;
  const document = await readJsonDocument(file);
  const list = [valueAt(document, "results.results"), valueAt(document, "results")].find((each) => Array.isArray(each));
  const first = list?.find(isObject);
  if (!list || !(forced || isResult(first))) return null;
  return { records: () => listedRecords(list), first, providers: providersIn(document) };
}

const modelOf = (record: JsonObject) =>
  ["provider.label", "provider.id", "provider"].map((path) => textOf(valueAt(record, path))).find(Boolean);

const answerOf = (record: JsonObject) => shown(valueAt(record, "response.output"));

function errorOf(record: JsonObject): string | undefined {
  const message = shown(valueAt(record, "response.error") ?? record.error);
  // Older versions give no reason, and nor does a null reply. Those calls were never graded.
  const ungraded = !!message && !record.gradingResult && record.failureReason !== ASSERTION_FAILED;
  if (record.failureReason === CALL_FAILED || ungraded) return message || "the call failed";
  return endingError(valueAt(record, "response.finishReason"), answerOf(record));
}

/** Even where another assertion failed too: to keep only those would count nothing but failures during an outage. */
function judgeFailed(grade: Json | undefined): boolean {
  return (
    valueAt(grade, "metadata.graderError") === true || listOf(valueAt(grade, "componentResults")).some(judgeFailed)
  );
}

/** A test with no assertion is logged as a success, although nothing checked its answer. */
const unchecked = (record: JsonObject) => valueAt(record, "gradingResult.reason") === "No assertions";

function promptOf(record: JsonObject): string {
  const label = textOf(valueAt(record, "prompt.label") ?? valueAt(record, "prompt.display") ?? record.promptId) ?? "";
  return shortened(label);
}

function goldOf(record: JsonObject) {
  const variable = GOLD_VARIABLES.map((name) => valueAt(record, `vars.${name}`)).find((value) => value !== undefined);
  if (variable !== undefined) return shown(variable);
  const checks = valueAt(record, "testCase.assert");
  const values = (Array.isArray(checks) ? checks : [])
    .filter((check) => GOLD_ASSERTIONS.test(textOf(valueAt(check, "type")) ?? ""))
    .flatMap((check) => valueAt(check, "value") ?? [])
    .map((value) =>
      (shown(value) ?? "").replace(
        /\{\{\s*(\w+)\s*\}\}/g,
        (tag, name: string) => shown(valueAt(record, `vars.${name}`)) ?? tag,
      ),
    );
  return values.length === 1 ? values[0] : values;
}

function tokensOf(record: JsonObject) {
  const count = (name: string) => numberOf(valueAt(record, `response.tokenUsage.${name}`)) ?? 0;
  // `prompt` includes what the provider had cached. A reply from promptfoo's own cache has only a total.
  return wholeTokens({
    input: count("prompt"),
    cached: 0,
    output: count("completion"),
    reasoning: count("completionDetails.reasoning"),
    total: count("total"),
  });
}

/** For a reply from promptfoo's cache, `latencyMs` may be the time that it took to look it up. */
function latencyOf(record: JsonObject): Json | undefined {
  return inMilliseconds(valueAt(record, "response.cached") ? valueAt(record, "response.latencyMs") : record.latencyMs);
}

const USAGE: Sources = {
  cost: column("cost"),
  latency: { from: "latencyMs", read: latencyOf },
  input_tokens: { from: "response.tokenUsage.prompt", read: (record) => tokensOf(record).input },
  output_tokens: { from: "response.tokenUsage.completion", read: (record) => tokensOf(record).output },
};

/** A provider is configured as its id, as `{id, label, config}` or as `{ID: {label, config}}`. */
function configsNamed(model: string, providers: Json[]): (Json | undefined)[] {
  return providers.flatMap((provider) => {
    if (!isObject(provider)) return provider === model ? [undefined] : [];
    const [id, options] = "id" in provider ? [provider.id, provider] : (Object.entries(provider)[0] ?? []);
    const name = valueAt(options, "label") || valueAt(options, "id") || id;
    return name === model ? [valueAt(options, "config")] : [];
  });
}

/** The columns of promptfoo's table, one for each provider and prompt. A result names its provider, but not its config. */
class Columns {
  private readonly firsts = new Map<string, JsonObject>();

  private static keyOf(record: JsonObject): string {
    return JSON.stringify([modelOf(record), promptOf(record), record.promptIdx]);
  }

  add(record: JsonObject): void {
    const key = Columns.keyOf(record);
    if (!this.firsts.has(key)) this.firsts.set(key, record);
  }

  /** Columns that neither their names nor their settings tell apart are numbered. */
  settings(providers: Json[]): (record: JsonObject) => Settings {
    const byColumn = new Map<string, Settings>();
    const ordered = [...this.firsts.values()].sort((a, b) => Number(a.promptIdx) - Number(b.promptIdx));
    for (const alike of groupBy(ordered, (record) => JSON.stringify([modelOf(record), promptOf(record)])).values()) {
      const model = modelOf(alike[0] ?? {}) ?? "";
      const configs = configsNamed(model, providers);
      const each = alike.map((record, at) => {
        const config = configs.length === alike.length ? configs[at] : undefined;
        return settingsIn([valueAt(record, "provider.config") ?? config, valueAt(record, "prompt.config")], model);
      });
      const distinct = new Set(each.map((settings) => JSON.stringify(settings))).size === alike.length;
      for (const [at, record] of alike.entries()) {
        byColumn.set(Columns.keyOf(record), { ...each[at], ...(!distinct && { configuration: String(at + 1) }) });
      }
    }
    return (record) => byColumn.get(Columns.keyOf(record)) ?? {};
  }
}

/** Each result's provider, verdict and answer, in an order of their own. */
async function fingerprints(records: Results["records"]): Promise<string[]> {
  const all: string[] = [];
  for await (const record of goodRecords(records())) {
    // The table shows the error in place of an answer that is missing.
    const text = answerOf(record) || (shown(record.error ?? valueAt(record, "response.error")) ?? "");
    all.push(contentId(JSON.stringify([modelOf(record), record.success, text.replace(/\s/g, "")]), 12));
  }
  return all.sort();
}

/** The JSON file of this import that a table repeats: it has the same results, or as many under the same name. */
async function jsonTwin(file: SourceFile, table: Results["records"]): Promise<SourceFile | undefined> {
  const own = await fingerprints(table);
  for (const other of othersIn(file).filter(({ path }) => /\.jsonl?(\.gz)?$/i.test(path))) {
    const sample = await sampleOf(other);
    const results = sample && (await orNothing(resultsOf(other, sample, false)));
    const theirs = results && (await orNothing(fingerprints(results.records)));
    if (theirs?.length !== own.length) continue;
    const namesake = placeOf(other).folder === placeOf(file).folder && placeOf(other).stem === placeOf(file).stem;
    if (namesake || theirs.every((print, at) => print === own[at])) return other;
  }
  return undefined;
}

export const promptfoo: Format = {
  name: "promptfoo",
  async open(file, sample, options) {
    if (isOldTable(sample))
      return { skipped: "promptfoo's side-by-side table: write the results with -o results.json" };
    const cells = tableResults(sample);
    const twin = cells && (await jsonTwin(file, cells));
    if (twin) return { skipped: `the results of ${printable(twin.path)} again, as a table` };
    const results = cells
      ? { records: cells, first: recordsIn(await firstReads(cells(), 1))[0], providers: [] }
      : await resultsOf(file, sample, options.format === "promptfoo");
    if (!results) return null;
    const variables = new Variables(["vars", "testCase.vars", "testCase.metadata"]);
    const prompts = new Set<string>();
    const grades = new Grades();
    const columns = new Columns();
    let ungraded = 0;
    for await (const record of goodRecords(results.records())) {
      variables.add(record);
      prompts.add(promptOf(record));
      columns.add(record);
      grades.add(record.score);
      if (unchecked(record)) ungraded++;
    }
    const { sources: found, notes } = variables.read(options);
    if (ungraded > 0)
      notes.push(`Results with no assertion are unscored, although promptfoo passes them: ${ungraded} here.`);
    if (cells)
      notes.push("This table has no settings, costs or gold. promptfoo's JSON has: import only one of the two.");
    const graded = (name: string) => ({
      from: name,
      read: (record: JsonObject) => (unchecked(record) || judgeFailed(record.gradingResult) ? null : record[name]),
    });
    const sources: Sources = {
      ...found,
      ...(!cells && USAGE),
      model: derived("provider.label, or else provider.id", modelOf),
      question: derived("vars.question, or else the end of the prompt", (record) =>
        promptEnd(textOf(valueAt(record, "vars.question") ?? valueAt(record, "prompt.raw"))),
      ),
      answer: { from: "response.output", read: answerOf },
      truncated: derived("response.finishReason", (record) => isCut(valueAt(record, "response.finishReason"))),
      gold: derived("a variable such as gold, or else the assertion's value", goldOf),
      outcome: graded("success"),
      error: derived("error, when the call failed or gave no answer", errorOf),
      ...(!grades.whole && grades.withinOne && { score: graded("score"), score_max: fixed(1) }),
    };
    if (!found.measured && found.length) sources.measured = column("response.tokenUsage.prompt");
    if (prompts.size > 1) {
      const variantOf: Source["read"] = (record, known) =>
        [textOf(found.variant?.read(record, known)), promptOf(record)].filter(Boolean).join(", ");
      sources.variant = derived("the prompt's label", variantOf, `Each of the ${prompts.size} prompts is a variant.`);
    }
    const log: ToolLog = {
      format: "promptfoo",
      records: results.records,
      first: results.first,
      sources,
      notes,
      rowSettings: columns.settings(results.providers),
      total: { tool: "promptfoo", credit: (record) => Number(record.success === true) },
    };
    return openToolLog(log, file, options);
  },
};
