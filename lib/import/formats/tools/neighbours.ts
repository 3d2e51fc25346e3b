import { UserError } from "@/lib/core/errors";
import { readSample, type Sample } from "../sample";
import type { SourceFile } from "../types";

/** A file's folder, that folder's own name, and the file's name without its extensions. */
export function placeOf(file: SourceFile): { folder: string; folderName: string; stem: string } {
  const parts = (file.origin ?? file.path).split("/");
  const stem = (parts.pop() ?? "").replace(/(\.(csv|tsv|xlsx|jsonl?|ndjson|gz|zst))+$/i, "");
  return { folder: parts.join("/"), folderName: parts.at(-1) ?? "", stem };
}

export function othersIn(file: SourceFile): SourceFile[] {
  return (file.neighbours ?? []).filter((other) => (other.origin ?? other.path) !== (file.origin ?? file.path));
}

/** A neighbour that cannot be read is reported in its own turn, and does not stop this file. */
export async function orNothing<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

export function sampleOf(file: SourceFile): Promise<Sample | undefined> {
  return orNothing(readSample(file));
}
