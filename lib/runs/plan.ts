import { z } from "zod";
import { MODES } from "@/lib/core/condition";
import {
  COMPOSITIONS,
  EVIDENCE,
  isBuiltIn,
  MAX_HOPS,
  PROBES,
  recipeSchema,
  TOKENIZERS,
  whyUnfit,
} from "./context/recipe";
import { modelsSchema, tokenCount } from "./model";
import { definitionSchema } from "./own/definition";
import type { OwnProbes } from "./own/load";

/** For one attempt. A server of one's own can take most of this to read a long prompt, and is silent meanwhile. */
export const TIMEOUT_SECONDS = 3600;

const someOf = <T extends z.ZodType>(value: T) => z.array(value).min(1);

const length = tokenCount(recipeSchema.shape.length);

const fieldsSchema = z.strictObject({
  models: modelsSchema.min(1),
  probes: z.array(definitionSchema).default([]),
  grid: z.strictObject({
    probes: someOf(z.string()),
    lengths: someOf(length),
    positions: someOf(z.enum(["front", "mid", "end"])).default(["front", "mid", "end"]),
    compositions: someOf(z.enum(COMPOSITIONS)).default(["diverse"]),
    modes: someOf(z.enum(MODES)).default(["present"]),
    evidence: someOf(z.enum(EVIDENCE)).default(["together"]),
    /** Of each built-in probe. An own probe is asked on all of its items. */
    items: z.int().min(1).max(10_000).default(3),
  }),
  /** Each repeat has the next content seed, and so other nonces and counts. */
  repeats: z.int().min(1).max(10_000).default(1),
  contentSeed: z.int().min(0).max(1e9).default(42),
  samplingSeed: z.int().min(0).default(0),
  tokenizer: z.enum(TOKENIZERS).default("cl100k_base"),
  /** In dollars. */
  budget: z.number().min(0).optional(),
  concurrency: z.int().min(1).max(256).default(4),
  timeoutSeconds: z.number().positive().max(86_400).default(TIMEOUT_SECONDS),
  retries: z.int().min(0).max(20).default(3),
  /** A drift anchor is asked again after this many of a model's trials; 0 asks none. */
  anchorEvery: z.int().min(0).default(25),
});

export const planSchema = fieldsSchema.superRefine(({ probes, grid }, context) => {
  const names = probes.map(({ name }) => name);
  names.forEach((name, index) => {
    if (names.indexOf(name) < index)
      context.addIssue({ code: "custom", path: ["probes", index], message: `"${name}" is defined twice` });
  });
  grid.probes.forEach((probe, index) => {
    if (names.includes(probe)) return;
    const known = [...PROBES, `A4 to A${MAX_HOPS}`, ...names].join(", ");
    const message = isBuiltIn(probe) ? whyUnfit(probe, Math.min(...grid.lengths)) : `"${probe}" is none of ${known}`;
    if (message !== null) context.addIssue({ code: "custom", path: ["grid", "probes", index], message });
  });
});

/** `own` is there once the files of its own probes have been read. */
export type Plan = z.infer<typeof planSchema> & { own?: OwnProbes };

/** Plans that lack only their models. */
export const PRESETS = {
  /** Table 1 of Jagtap (2026), with the published run's three repositories and eight seeds. */
  paper: {
    grid: {
      probes: ["A", "B", "C", "A2", "B2", "C2"],
      lengths: [5000, 20_000, 50_000, 90_000, 150_000],
      compositions: ["diverse", "redundant", "distracting"],
      modes: ["present", "absent", "counterfactual"],
      items: 3,
    },
    repeats: 8,
  },
  quick: {
    grid: { probes: ["A", "B2", "C"], lengths: [5000, 20_000, 50_000], modes: ["present", "absent"], items: 2 },
    repeats: 2,
  },
};
