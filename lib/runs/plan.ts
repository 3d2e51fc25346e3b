import { z } from "zod";
import { MODES } from "@/lib/core/condition";
import {
  COMPOSITIONS,
  EVIDENCE,
  isBuiltIn,
  MAX_HOPS,
  MAX_LENGTH,
  PROBES,
  recipeSchema,
  TOKENIZERS,
  whyUnfit,
} from "./context/recipe";
import { episodeRecipeSchema } from "./episodes/recipe";
import { modelsSchema, tokenCount } from "./model";
import { definitionSchema } from "./own/definition";
import type { OwnProbes } from "./own/load";

/** For one attempt. A server of one's own can take most of this to read a long prompt, and is silent meanwhile. */
export const TIMEOUT_SECONDS = 3600;

const someOf = <T extends z.ZodType>(value: T) => z.array(value).min(1);

const length = tokenCount(recipeSchema.shape.length);

const gridSchema = z.strictObject({
  probes: someOf(z.string()),
  lengths: someOf(length),
  positions: someOf(z.enum(["front", "mid", "end"])).default(["front", "mid", "end"]),
  compositions: someOf(z.enum(COMPOSITIONS)).default(["diverse"]),
  modes: someOf(z.enum(MODES)).default(["present"]),
  evidence: someOf(z.enum(EVIDENCE)).default(["together"]),
  /** Of each built-in probe. An own probe is asked on all of its items. */
  items: z.int().min(1).max(10_000).default(3),
});

/** The grid of a plan that has episodes instead. */
const NO_GRID: z.infer<typeof gridSchema> = {
  probes: [],
  lengths: [],
  positions: [],
  compositions: [],
  modes: [],
  evidence: [],
  items: 0,
};

const distinct = <T extends z.ZodType>(value: T) =>
  someOf(value).refine((values) => new Set(values).size === values.length, "must not list a value twice");
const episode = episodeRecipeSchema.shape;

const episodesSchema = z
  .strictObject({
    /** Each is played in every way that the plan lists, with the same content. */
    count: z.int().min(1).max(10_000).default(10),
    turns: episode.turns.default(40),
    turnTokens: tokenCount(episode.turnTokens).default(3000),
    strategies: distinct(episode.strategy),
    onError: distinct(episode.onError).default(["none"]),
    baseline: distinct(tokenCount(episode.baseline)).default([0]),
  })
  .refine(
    ({ turns, turnTokens }) => turns * turnTokens <= MAX_LENGTH,
    `an episode can have at most ${MAX_LENGTH} tokens of tool output in all`,
  );

const fieldsSchema = z.strictObject({
  models: modelsSchema.min(1),
  probes: z.array(definitionSchema).default([]),
  grid: gridSchema.optional(),
  episodes: episodesSchema.optional(),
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

export const planSchema = fieldsSchema
  .superRefine(({ probes, grid, episodes }, context) => {
    if (!grid === !episodes) {
      const message = grid ? "give a grid or episodes, not both: run them as two plans" : "give a grid, or episodes";
      context.addIssue({ code: "custom", path: ["grid"], message });
    }
    const names = probes.map(({ name }) => name);
    names.forEach((name, index) => {
      if (names.indexOf(name) < index)
        context.addIssue({ code: "custom", path: ["probes", index], message: `"${name}" is defined twice` });
    });
    grid?.probes.forEach((probe, index) => {
      if (names.includes(probe)) return;
      const known = [...PROBES, `A4 to A${MAX_HOPS}`, ...names].join(", ");
      const message = isBuiltIn(probe) ? whyUnfit(probe, Math.min(...grid.lengths)) : `"${probe}" is none of ${known}`;
      if (message !== null) context.addIssue({ code: "custom", path: ["grid", "probes", index], message });
    });
  })
  .transform(({ grid = NO_GRID, ...plan }) => ({ ...plan, grid }));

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
  strategies: {
    episodes: {
      count: 8,
      turns: 40,
      turnTokens: 3000,
      strategies: [
        "continuous",
        "compact:30k",
        "compact:60k",
        "compact:boundary",
        "reset:5",
        "reset:10",
        "mask:3",
        "isolate",
      ],
    },
  },
};
