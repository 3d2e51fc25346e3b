import type { Recipe } from "./recipe";

export type CountTokens = (text: string) => number;

/** Each vocabulary takes megabytes, so it is loaded on first use. */
const ENCODINGS = {
  cl100k_base: () => import("gpt-tokenizer/encoding/cl100k_base"),
  o200k_base: () => import("gpt-tokenizer/encoding/o200k_base"),
};

/** A user's file may spell a special token, such as the one that ends a text. A provider counts that as plain text. */
const AS_PLAIN_TEXT = { disallowedSpecial: new Set<string>() };

export async function loadTokenizer(name: Recipe["tokenizer"]): Promise<CountTokens> {
  const { countTokens } = await ENCODINGS[name]();
  return (text) => countTokens(text, AS_PLAIN_TEXT);
}
