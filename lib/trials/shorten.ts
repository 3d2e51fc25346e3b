import { plural } from "@/lib/core/format";
import { countCharacters } from "@/lib/core/text";
import type { Json } from "@/lib/core/trial";

const STRING_CHARS = 2000;
/** Many short values weigh as much as one long one. */
const RECORD_CHARS = 40_000;
/** Past the budget, a record's first keys and short values still show: they say what the trial is. */
const ALWAYS_KEYS = 60;
const ALWAYS_CHARS = 100;
const VALUE_OVERHEAD = 12;

function shortenText(text: string, kept: number): string {
  if (text.length <= kept + ALWAYS_CHARS) return text;
  const start = text.slice(0, kept).replace(/[\ud800-\udbff]$/, "");
  return `${start}… (${plural(countCharacters(text.slice(start.length)), "more character")})`;
}

/** A copy of a source record that is small enough for a page. */
export function shortenRecord(record: Json): { record: Json; shortened: boolean } {
  let left = RECORD_CHARS;
  let shortened = false;
  function members(all: [string, Json][], always: number): [string, Json][] {
    const kept: [string, Json][] = [];
    for (const [key, value] of all) {
      if (left <= 0 && kept.length >= always) {
        shortened = true;
        return [...kept, ["…", `(${plural(all.length - kept.length, "more value")})`]];
      }
      left -= key.length + VALUE_OVERHEAD;
      kept.push([key, shorten(value, 0)]);
    }
    return kept;
  }
  function shorten(value: Json, always: number): Json {
    if (typeof value === "string") {
      const text = shortenText(value, left > 0 ? STRING_CHARS : ALWAYS_CHARS);
      shortened ||= text !== value;
      left -= text.length;
      return text;
    }
    if (typeof value !== "object" || value === null) return value;
    const kept = members(Object.entries(value), always);
    return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  }
  return { record: shorten(record, ALWAYS_KEYS), shortened };
}
