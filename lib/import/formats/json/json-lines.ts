import { messageOf } from "@/lib/core/errors";
import type { Line } from "@/lib/core/lines";
import { lineProblem, readLines } from "../containers/text";
import { MAX_EXPORTED_BYTES, MAX_RECORD_BYTES } from "../limits";
import { printable, quoted, RowProblem } from "../problem";
import type { SourceFile } from "../types";
import { isObject, type JsonObject } from "./object";
import { parseJson } from "./parse";

/** A record and its length in characters, or why the line holds none. */
export type RecordLine = { line: number; record: JsonObject; size: number } | { line: number; problem: string };

/** Every line that is not blank gives one result. */
export async function* readJsonLines(file: SourceFile, exported = false): AsyncGenerator<RecordLine> {
  const maxBytes = exported ? MAX_EXPORTED_BYTES : MAX_RECORD_BYTES;
  for await (const lines of readLines(file, maxBytes)) {
    for (const line of lines) {
      if (line.fault) yield { line: line.number, problem: lineProblem(line, maxBytes) };
      else if (line.text.trim() !== "") yield parseLine(line, exported);
    }
  }
}

function parseLine({ number: line, text, ended }: Line, exported: boolean): RecordLine {
  try {
    const record = parseJson(text, exported);
    if (isObject(record)) return { line, record, size: text.length };
    return { line, problem: `the line holds ${quoted(record)}, not a JSON object` };
  } catch (error) {
    if (error instanceof RowProblem) return { line, problem: error.message };
    if (!(error instanceof SyntaxError)) throw error;
    const what = ended ? "the line is not valid JSON" : "the last line is cut off, or is not valid JSON";
    return { line, problem: `${what} (${printable(messageOf(error))})` };
  }
}
