import { isScalar, isSeq, parseDocument, visit } from "yaml";
import { z } from "zod";
import { JUDGE } from "@/lib/scoring/choice";
import { SCORERS } from "@/lib/scoring/registry";
import { isBuiltIn } from "../context/recipe";
import { NONCE } from "../context/v1/own/probe";

/** The judge is a model, which scores the answers once they are stored. */
const SCORER_NAMES = [...SCORERS.map(({ name }) => name), JUDGE];

const MAX_ITEMS = 10_000;
const MAX_PARTS = 100;

const sentence = z
  .string()
  .trim()
  .min(1)
  .transform((text) => text.replace(/\r\n?/g, "\n"));
const oneOrMore = (most: number) =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(sentence).min(1).max(most));

const answer = z.union([
  sentence,
  z.union([z.number(), z.boolean()]).transform(String),
  // What YAML makes of {nonce} without quotes.
  z.strictObject({ nonce: z.null() }).transform(() => NONCE),
]);
const edits = z.array(z.strictObject({ file: sentence, change: sentence })).min(1);

const itemShape = {
  needle: oneOrMore(MAX_PARTS).optional(),
  document: oneOrMore(MAX_PARTS).optional(),
  file: oneOrMore(MAX_PARTS).optional(),
  question: sentence,
  gold: z.union([answer, z.array(answer).min(1), edits], "give the expected answer, as text or as a list of texts"),
  distractors: oneOrMore(MAX_PARTS).optional(),
  stale: sentence.optional(),
};
export type ItemDefinition = z.infer<z.ZodObject<typeof itemShape>>;

function checkItem({ needle, document, file, question, gold }: ItemDefinition, context: z.RefinementCtx): void {
  const refuse = (message: string) => context.addIssue({ code: "custom", message });
  if ([needle, document, file].filter(Boolean).length !== 1) refuse("give one of needle, document and file");
  const inNeedle = needle?.some((part) => part.includes(NONCE));
  const inGold = JSON.stringify(gold).includes(NONCE);
  if (!inNeedle && (inGold || question.includes(NONCE))) refuse(`no needle states the ${NONCE}`);
  if (inGold && question.includes(NONCE)) refuse(`the question gives away the gold's ${NONCE}`);
}

const listOf = (item: z.ZodType<ItemDefinition>) => z.array(item.superRefine(checkItem)).min(1).max(MAX_ITEMS);

export const itemsSchema = listOf(z.strictObject(itemShape));
/** A file of items may have further columns, such as an id. */
export const itemsFileSchema = listOf(z.object(itemShape));

/** An own probe as a plan states it. */
export const definitionSchema = z.strictObject({
  name: z
    .string()
    .regex(/^[\p{L}\p{N}][\p{L}\p{N}_. -]{0,99}(?<! )$/u, "must be up to 100 letters, digits, spaces, dots and dashes")
    .refine((name) => !isBuiltIn(name), "is the name of a built-in probe"),
  haystack: oneOrMore(MAX_PARTS).optional(),
  system: sentence
    .refine((text) => !text.includes(NONCE), `would give the ${NONCE} away`)
    .default("Read the material, then answer the question at its end. If it does not give the answer, say so."),
  scorer: z.string("name a scorer, such as contains").refine((name) => SCORER_NAMES.includes(name), {
    error: `must be one of ${SCORER_NAMES.join(", ")}`,
  }),
  /** The items, or the file that lists them. */
  items: z.union([z.string(), z.array(z.unknown())], "list the items, or name a file of them"),
});
export type Definition = z.infer<typeof definitionSchema>;

/** Parses YAML, keeping a gold such as 007 or 1.10 as it was typed. */
export function parseYaml(text: string): unknown {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw error;
  visit(document, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || key.value !== "gold") return;
      for (const each of isSeq(value) ? value.items : [value]) {
        if (isScalar(each) && typeof each.value === "number") each.value = each.source;
      }
    },
  });
  return document.toJS();
}
