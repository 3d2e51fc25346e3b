import type { Trial } from "@/lib/core/trial";
import { fileOf, readAll } from "../testing";
import type { ReadOptions, SourceFile } from "../types";

/** What each file gives when they are imported together. A content that is not text or bytes is saved as JSON. */
export async function readFolder(contents: Record<string, unknown>, options: Partial<ReadOptions> = {}) {
  const neighbours: SourceFile[] = [];
  for (const [path, content] of Object.entries(contents)) {
    const bytes = typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content);
    neighbours.push(fileOf(bytes, { path, named: false, neighbours }));
  }
  const files = [];
  for (const file of neighbours) files.push(await readAll(file, options));
  return {
    files,
    trials: files.flatMap(({ trials }) => trials),
    notes: files.flatMap(({ notes }) => notes).join("\n"),
  };
}

/** The logged outcome, with a score passing at full marks. */
export function loggedOf({ outcome, score }: Trial): string {
  if (outcome !== "unscored" || !score) return outcome;
  return score.value >= score.max ? "pass" : "fail";
}
