import { isUtf8 } from "node:buffer";
import { messageOf, UserError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/trial";
import { parseJson } from "../json/parse";
import { MAX_DOCUMENT_BYTES, MAX_DOCUMENT_MB } from "../limits";
import { printable, RowProblem } from "../problem";
import type { SourceFile } from "../types";
import { utf8Chunks } from "./encoding";

export const DOCUMENT_TOO_LARGE = `larger than the limit of ${MAX_DOCUMENT_MB} MB for one JSON document: save its records as JSON Lines`;

/** The whole file as one value, with Python's `NaN` as null. Throws a `UserError` if it is anything else. */
export async function readJsonDocument(file: SourceFile): Promise<Json> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const chunk of utf8Chunks(file)) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) throw new UserError("too_large", `It is ${DOCUMENT_TOO_LARGE}.`);
    pieces.push(chunk);
  }
  const parsed = parseBytes(Buffer.concat(pieces));
  if ("problem" in parsed) throw new UserError("unreadable", `It cannot be read: ${parsed.problem}.`);
  return parsed.value;
}

export function parseBytes(bytes: Buffer): { value: Json } | { problem: string } {
  if (!isUtf8(bytes)) return { problem: "the text is not valid UTF-8: save the file as UTF-8" };
  try {
    return { value: parseJson(bytes.toString()) };
  } catch (error) {
    if (error instanceof RowProblem) return { problem: error.message };
    if (!(error instanceof SyntaxError)) throw error;
    return { problem: `the text is cut off, or is not valid JSON (${printable(messageOf(error))})` };
  }
}
