import { contentId, sha256 } from "@/lib/core/ids";
import { Occurrences } from "../ids/occurrences";
import type { RecordFormat } from "../reading";
import type { SourceFile } from "../types";

const KEY_CHARS = 24;

/** A path without what tells a graded copy, or a copy in another format, from its original. */
function stemOf({ path }: SourceFile): string {
  return path
    .replace(/(\.[a-z]+)+$/i, "")
    .replace(/[-_.]?(scored|evaluated|graded|judged|raw|results?)[-_.]?(?=[^/]*$)/gi, "");
}

/**
 * Where a file of the same import has nearly the same name, a row with the same factors and answer in both is one
 * trial, and the graded one counts. Each pass over the file needs its own.
 */
export function twinSlots(file: SourceFile): RecordFormat["slot"] {
  const stem = stemOf(file);
  if (!file.neighbours?.some((other) => other.path !== file.path && stemOf(other) === stem)) return undefined;
  const occurrences = new Occurrences();
  return (_, { condition, item, question, answer, outcome, score }) => {
    const content = JSON.stringify([stem, condition, item, question, answer]);
    const key = contentId(`${content}${occurrences.next(sha256(content))}`, KEY_CHARS);
    return { key, rank: outcome === "unscored" && score === null ? 0 : 1 };
  };
}
