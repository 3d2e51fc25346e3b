import type { Json } from "@/lib/core/trial";

const QUOTED_CHARS = 60;

/** What is wrong with one row. The rest of its file can still be read. */
export class RowProblem extends Error {}

/** The text with U+FFFD for what a terminal would obey or Postgres refuse: control characters and lone surrogates. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}]/gu, "\uFFFD");
}

/** A value from a file, short and safe enough for a message. */
export function quoted(value: Json): string {
  const text = JSON.stringify(value);
  return printable(text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text);
}
