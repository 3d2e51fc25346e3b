import type { MODES, POSITION_WORDS, UNITS } from "@/lib/core/condition";
import type { Json } from "@/lib/core/trial";
import type { Field, Fields } from "./fields";
import { given, refuse } from "./values";

/** Each of our words, with the ways that people write it. */
type Words<Word> = readonly (readonly [Word, RegExp])[];

export const MODE_WORDS: Words<(typeof MODES)[number]> = [
  ["present", /^((needle_)?present|(with_)?needle)$/],
  [
    "absent",
    /^((needle_)?absent|(no|without)_?needle(_control)?|needle_(removed|missing)|control_(absent|no_needle))$/,
  ],
  ["counterfactual", /^(needle_)?counter_?factual$/],
];

export const UNIT_WORDS: Words<(typeof UNITS)[number]> = [
  ["tokens", /^tok(en)?s?$/],
  ["characters", /^char(acter)?s?$/],
  ["words", /^words?$/],
  ["documents", /^doc(ument)?s?$/],
  ["label", /^label$/],
];

export const PLACE_WORDS: Words<(typeof POSITION_WORDS)[number]> = [
  ["front", /^(front|start|begin|beginning|top|first|early|head)$/],
  ["mid", /^(mid|middle|center|centre)$/],
  ["end", /^(end|bottom|last|late|back|tail)$/],
  ["na", /^(na|n\/a|nan|none|null|-|-1([.,]0+)?)$/],
];

export const POSITION_UNITS: Words<"percent" | "fraction" | "index" | "ordinal" | "offset"> = [
  ["percent", /^(percent|pct|%)$/],
  ["fraction", /^fraction$/],
  ["index", /^(index|documents?)$/],
  ["ordinal", /^ordinal$/],
  ["offset", /^(offset|tokens|characters)$/],
];

export function wordFor<Word>(value: Json, words: Words<Word>): Word | null {
  if (typeof value === "object") return null;
  const text = String(value).trim().toLowerCase();
  const joined = text.replace(/(?<=\p{L})[ -]/gu, "_");
  return words.find(([, spellings]) => spellings.test(joined))?.[0] ?? null;
}

export function readWord<Word extends string>(fields: Fields, field: Field, words: Words<Word>): Word | null {
  const value = given(fields, field);
  if (value === null) return null;
  return wordFor(value, words) ?? refuse(fields, field, `one of ${words.map(([word]) => word).join(", ")}`);
}
