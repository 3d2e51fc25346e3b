import { columnsOf } from "../describe";
import { numberOf, textOrEmpty } from "../engine/records";
import type { RecordLine } from "../json/json-lines";
import type { JsonObject } from "../json/object";
import { quoted } from "../problem";
import type { Sample } from "../sample";

// promptfoo's CSV: a row for each test, with its variables and then a group of columns for each provider and prompt.

const HEADING = /^\[(.+?)\] ?(.*)$/s;
/** A repeated header has been given a number. */
const REPEAT = / \(\d+\)$/;
const FAILURE_REASONS = new Map([
  ["PASS", 0],
  ["FAIL", 1],
  ["ERROR", 2],
]);
/** The table drops the mark of a judge's failure, and keeps only its message. */
const JUDGE_FAILED = /^((\w+ )?API (call )?error|Could not extract JSON from|No output$)/;

/** The columns of one provider and prompt. */
interface Group {
  output: string;
  status: string;
  score: string;
  reason: string | undefined;
}

function groupsIn(columns: string[]): Group[] {
  const isNamed = (column: string | undefined, name: string) => column?.replace(REPEAT, "") === name;
  return columns.flatMap((output, at) => {
    const [status = "", score = "", named] = columns.slice(at + 1, at + 4);
    if (!isNamed(status, "Status") || !isNamed(score, "Score") || !isNamed(named, "Named Scores")) return [];
    return { output, status, score, reason: columns.slice(at).find((column) => isNamed(column, "Grader Reason")) };
  });
}

function resultOf(row: JsonObject, { output, status, score, reason }: Group): JsonObject | string {
  const failureReason = FAILURE_REASONS.get(textOrEmpty(row[status]).trim().toUpperCase());
  if (failureReason === undefined)
    return `the status is ${quoted(row[status] ?? null)}, but must be PASS, FAIL or ERROR`;
  const [, provider = null, label = output] = HEADING.exec(output) ?? [];
  const text = textOrEmpty(row[output]);
  const why = textOrEmpty(row[reason ?? ""]);
  return {
    provider,
    prompt: { label: label.replace(REPEAT, "") },
    response: failureReason === 2 ? { error: text } : { output: text },
    success: failureReason === 0,
    score: numberOf(textOrEmpty(row[score]).replace(",", ".")) ?? null,
    failureReason,
    gradingResult: { reason: why, metadata: { graderError: failureReason === 1 && JUDGE_FAILED.test(why) } },
  };
}

/** Each cell of the table as a result of promptfoo's JSON. Null for a file that is no such table. */
export function tableResults(sample: Sample): (() => AsyncIterable<RecordLine>) | null {
  const { table } = sample;
  const columns = columnsOf(sample);
  const groups = groupsIn(columns);
  if (!table || !groups[0]) return null;
  const variables = columns.slice(0, columns.indexOf(groups[0].output));
  return async function* () {
    let testIdx = 0;
    for await (const read of table.records()) {
      if ("problem" in read) {
        yield read;
        continue;
      }
      const { line, record: row, size } = read;
      const vars = Object.fromEntries(variables.map((name) => [name, row[name] ?? null]));
      for (const [promptIdx, group] of groups.entries()) {
        // A test may be run on only some providers.
        if (textOrEmpty(row[group.status]) === "") continue;
        const result = resultOf(row, group);
        yield typeof result === "string"
          ? { line, problem: result }
          : { line, record: { ...result, vars, testIdx, promptIdx }, size };
      }
      testIdx++;
    }
  };
}

/** The older layout, whose cells run the verdict, the reason and the answer together. */
export function isOldTable(sample: Sample): boolean {
  const columns = columnsOf(sample).filter((name) => HEADING.test(name));
  return columns.some((name) => /^\[(PASS|FAIL|ERROR)\]/.test(textOrEmpty(sample.records[0]?.[name])));
}
