import { Readable } from "node:stream";
import type { Trial } from "@/lib/core/trial";
import { noteText } from "./question";
import { openSource } from "./registry";
import type { ReadOptions, SourceFile } from "./types";

export function fileOf(
  content: string | Uint8Array,
  overrides: Partial<SourceFile> = {},
  chunkSize = 65_536,
): SourceFile {
  const bytes = Buffer.from(content);
  function* chunks() {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  }
  return { path: "run.jsonl", named: true, size: bytes.length, open: () => Readable.from(chunks()), ...overrides };
}

export function jsonLines(...records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** Everything that a file gives, with each problem as "line: cause". */
export async function readAll(source: string | SourceFile, options: Partial<ReadOptions> = {}) {
  const file = typeof source === "string" ? fileOf(source) : source;
  const opened = await openSource(file, { map: {}, set: {}, ...options });
  const trials: Trial[] = [];
  const problems: string[] = [];
  if ("skipped" in opened) return { skipped: opened.skipped, trials, problems, notes: [] };
  if ("questions" in opened) return { question: opened.questions.map(noteText).join(" "), trials, problems, notes: [] };
  for await (const row of opened.rows()) {
    if ("trial" in row) trials.push(row.trial);
    else problems.push(`${row.line}: ${row.problem}`);
  }
  const { format, context, notes } = opened;
  return { format, context, trials, problems, notes: notes.map(noteText) };
}
