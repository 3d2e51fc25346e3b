import { z } from "zod";
import { ownPrice, type Price, priceSchema } from "./cost";
import { UserError } from "./errors";
import { displayLine } from "./text";
import { parseScale, type Scale, scaleName } from "./trial";

/** The study settings from which outcomes and costs are derived. */
export const gradingSchema = z.object({
  /** The lowest score that passes, by the name of its scale. A scale that is left out needs full marks. */
  passMarks: z.record(z.string(), z.number()),
  emptyAsError: z.boolean(),
  /** The team's own prices, by model. Left out where there are none. */
  prices: z.record(z.string(), priceSchema).optional(),
});
export type Grading = z.infer<typeof gradingSchema>;

/** What to change. A price of null gives a model its list price again. */
export const gradingChangeSchema = gradingSchema
  .extend({ prices: z.record(z.string(), priceSchema.nullable()) })
  .partial();
export type GradingChange = z.infer<typeof gradingChangeSchema>;

export const DEFAULT_GRADING: Grading = { passMarks: {}, emptyAsError: false };

export function passMarkOn(scale: Scale, { passMarks }: Grading): number {
  return passMarks[scaleName(scale)] ?? scale.max;
}

export function checkPassMark(name: string, mark: number): Scale {
  const scale = parseScale(name);
  if (!scale) throw new UserError("invalid", `"${name}" is not a scale, such as 1-10.`);
  if (mark >= scale.min && mark <= scale.max) return scale;
  throw new UserError(
    "invalid",
    `The pass mark ${mark} is not on the scores' scale, which is ${scale.min} to ${scale.max}.`,
  );
}

/** The settings after a change, in one spelling: a mark that is full marks is left out, and scales are in order. */
export function changeGrading(before: Grading, change: GradingChange): Grading {
  const marks = Object.entries({ ...before.passMarks, ...change.passMarks })
    .filter(([name, mark]) => mark !== checkPassMark(name, mark).max)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const prices = Object.entries({ ...before.prices, ...change.prices }).flatMap(([model, price]): [string, Price][] =>
    price ? [[model, price]] : [],
  );
  return {
    passMarks: Object.fromEntries(marks),
    emptyAsError: change.emptyAsError ?? before.emptyAsError,
    ...(prices.length > 0 && { prices: Object.fromEntries(prices) }),
  };
}

function priceText({ prices }: Grading, model: string): string {
  const price = ownPrice(prices, model);
  return price ? `$${price.input} in and $${price.output} out for a million tokens` : "its list price";
}

export function repricedModels(before: Grading, after: Grading): string[] {
  const models = Object.keys({ ...before.prices, ...after.prices });
  return models.filter((model) => priceText(before, model) !== priceText(after, model));
}

/** What differs between two settings, in words; nothing where they are the same. */
export function gradingChanges(before: Grading, after: Grading): string[] {
  const marks = Object.keys({ ...before.passMarks, ...after.passMarks })
    .filter((name) => before.passMarks[name] !== after.passMarks[name])
    .map((name) => `the pass mark for scores of ${name} is ${after.passMarks[name] ?? "full marks"}`);
  const empty = `empty answers count as ${after.emptyAsError ? "errors" : "they were scored"}`;
  const prices = repricedModels(before, after).map((model) => `${displayLine(model)} costs ${priceText(after, model)}`);
  return [...marks, ...(before.emptyAsError === after.emptyAsError ? [] : [empty]), ...prices];
}

/** A study's settings, with what they bear on. */
export interface GradingOverview extends Grading {
  scales: { name: string; trials: number }[];
  emptyAnswers: number;
}
