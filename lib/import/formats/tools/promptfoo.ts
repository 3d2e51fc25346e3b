import { contentId } from "@/lib/core/ids";
import { readJsonDocument } from "../containers/json-document";
import { columnsOf } from "../describe";
import { goodRecords, listedRecords, shown, textOf } from "../engine/records";
import { column, derived, fixed, type Source, type Sources } from "../engine/sources";
import { isObject, valueAt, type JsonObject } from "../json/object";
import type { Sample } from "../sample";
import type { Format, SourceFile } from "../types";
import { Grades, openToolLog, promptEnd, type ToolLog } from "./tool";
import { Variables } from "./variables";

/** promptfoo's `ResultFailureReason.ERROR`. A failed assertion is 1, and fills `error` too. */
const CALL_FAILED = 2;
const LABEL_CHARS = 60;
const GOLD_VARIABLES = ["gold", "expected", "expected_answer", "expected_output", "ground_truth", "reference"];
const GOLD_ASSERTIONS = /^(equals|i?contains(-all|-any)?|starts-with)$/;

function isResult(record: JsonObject | undefined): boolean {
  if (typeof record?.success !== "boolean" || record.provider === undefined) return false;
  return "promptIdx" in record || "gradingResult" in record || (isObject(record.prompt) && isObject(record.vars));
}

async function resultsOf(
  file: SourceFile,
  sample: Sample,
  forced: boolean,
): Promise<Pick<ToolLog, "records" | "first"> | null> {
  const { table } = sample;
  if (table && (isResult(sample.records[0]) || (forced && table.kind === "jsonl"))) {
    return { records: () => table.records(), first: sample.records[0] };
  }
  if (!forced && !/^\{\s*("evalId"|"results"\s*:\s*\{\s*"version"|"version"\s*:\s*\d,\s*"timestamp")/.test(sample.text))
    return null;
  const document = await readJsonDocument(file);
  const list = [valueAt(document, "results.results"), valueAt(document, "results")].find((each) => Array.isArray(each));
  const first = list?.find(isObject);
  return list && (forced || isResult(first)) ? { records: () => listedRecords(list), first } : null;
}

function errorOf(record: JsonObject): string | undefined {
  const message = shown(valueAt(record, "response.error") ?? record.error);
  // Older versions give no reason: there, a call that failed was never graded.
  const failed = "failureReason" in record ? record.failureReason === CALL_FAILED : !!message && !record.gradingResult;
  return failed ? message || "the call failed" : undefined;
}

/** A test with no assertion is logged as a success, although nothing checked its answer. */
const unchecked = (record: JsonObject) => valueAt(record, "gradingResult.reason") === "No assertions";

function promptOf(record: JsonObject): string {
  const label = textOf(valueAt(record, "prompt.label") ?? valueAt(record, "prompt.display") ?? record.promptId) ?? "";
  const line = label.replace(/\s+/g, " ").trim();
  return line.length <= LABEL_CHARS ? line : `${line.slice(0, LABEL_CHARS - 10)}… ${contentId(label, 6)}`;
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

function isTableView(sample: Sample): boolean {
  const columns = columnsOf(sample).filter((name) => /^\[.+\]/.test(name));
  return columns.some((name) => /^\[(PASS|FAIL|ERROR)\]/.test(textOf(sample.records[0]?.[name]) ?? ""));
}

export const promptfoo: Format = {
  name: "promptfoo",
  async open(file, sample, options) {
    if (isTableView(sample))
      return { skipped: "promptfoo's side-by-side table: write the results with -o results.json" };
    const results = await resultsOf(file, sample, options.format === "promptfoo");
    if (!results) return null;

    const variables = new Variables(["vars", "testCase.vars", "testCase.metadata"]);
    const prompts = new Set<string>();
    const grades = new Grades();
    let ungraded = 0;
    for await (const record of goodRecords(results.records())) {
      variables.add(record);
      prompts.add(promptOf(record));
      grades.add(record.score);
      if (unchecked(record)) ungraded++;
    }
    const { sources: found, notes } = variables.read(options);
    if (ungraded > 0)
      notes.push(`Results with no assertion are unscored, although promptfoo passes them: ${ungraded} here.`);
    const graded = (name: string) => ({
      from: name,
      read: (record: JsonObject) => (unchecked(record) ? null : record[name]),
    });
    const sources: Sources = {
      ...found,
      model: derived("provider.label, or else provider.id", (record) =>
        ["provider.label", "provider.id", "provider"].map((path) => textOf(valueAt(record, path))).find(Boolean),
      ),
      question: derived("vars.question, or else the end of the prompt", (record) =>
        promptEnd(textOf(valueAt(record, "vars.question") ?? valueAt(record, "prompt.raw"))),
      ),
      answer: { from: "response.output", read: (record) => shown(valueAt(record, "response.output")) },
      gold: derived("a variable such as gold, or else the assertion's value", goldOf),
      outcome: graded("success"),
      error: derived("error, when failureReason is 2", errorOf),
      ...(!grades.whole && grades.withinOne && { score: graded("score"), score_max: fixed(1) }),
    };
    if (!found.measured && found.length) sources.measured = column("response.tokenUsage.prompt");
    if (prompts.size > 1) {
      const variantOf: Source["read"] = (record, known) =>
        [textOf(found.variant?.read(record, known)), promptOf(record)].filter(Boolean).join(", ");
      sources.variant = derived("the prompt's label", variantOf, `Each of the ${prompts.size} prompts is a variant.`);
    }
    return openToolLog({ format: "promptfoo", ...results, sources, notes }, file, options);
  },
};
