import { z } from "zod";
import { canonicalNumber, MODES } from "@/lib/core/condition";
import { type ModelSettings, PROVIDER_NAMES } from "./providers/types";
import { COMPOSITIONS, EVIDENCE, PROBES, recipeSchema, TOKENIZERS } from "./context/recipe";

const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, "must hold no control character");
const someOf = <T extends z.ZodType>(value: T) => z.array(value).min(1);

const length = z.preprocess(
  (value) => (typeof value === "string" ? Number(canonicalNumber(value) ?? NaN) : value),
  recipeSchema.shape.length,
);

/** The provider that a model's name gives away, if it does. */
function providerOf(id: string, baseUrl?: string): ModelSettings["provider"] | undefined {
  if (id.startsWith("sim-")) return "simulated";
  if (baseUrl !== undefined) return "compatible";
  if (id.startsWith("claude-")) return "anthropic";
  return /^(gpt-|chatgpt-|o\d)/.test(id) ? "openai" : undefined;
}

const modelSchema = z
  .strictObject({
    /** What the heatmap calls it, and what the provider does unless `id` says otherwise. */
    name: label,
    id: label.optional(),
    provider: z.enum(PROVIDER_NAMES).optional(),
    variant: label.optional(),
    baseUrl: z.url({ protocol: /^https?$/ }).optional(),
    apiKeyEnv: z
      .string()
      .regex(/^[A-Z_][A-Z0-9_]*$/, "must be the name of an environment variable, not a key")
      .optional(),
    maxOutputTokens: z.int().min(1).default(4096),
    temperature: z.number().min(0).max(2).optional(),
    reasoningEffort: label.optional(),
    /** In dollars for a million tokens. */
    price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
  })
  .transform((model, context) => {
    const id = model.id ?? model.name;
    const provider = model.provider ?? providerOf(id, model.baseUrl);
    const refuse = (message: string) => {
      context.addIssue({ code: "custom", message });
      return z.NEVER;
    };
    if (!provider)
      return refuse(`name the provider of "${model.name}": openai, anthropic, or compatible with a baseUrl`);
    if (provider !== "simulated") return { ...model, id, provider };
    if (!model.name.startsWith("sim-")) return refuse('a simulated model\'s name must start with "sim-"');
    return { ...model, id, provider, price: model.price ?? { input: 0, output: 0 } };
  });

export const planSchema = z
  .strictObject({
    models: someOf(z.preprocess((model) => (typeof model === "string" ? { name: model } : model), modelSchema)),
    grid: z.strictObject({
      probes: someOf(z.enum(PROBES)),
      lengths: someOf(length),
      positions: someOf(z.enum(["front", "mid", "end"])).default(["front", "mid", "end"]),
      compositions: someOf(z.enum(COMPOSITIONS)).default(["diverse"]),
      modes: someOf(z.enum(MODES)).default(["present"]),
      evidence: someOf(z.enum(EVIDENCE)).default(["together"]),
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
    timeoutSeconds: z.number().positive().max(7200).default(300),
    retries: z.int().min(0).max(20).default(3),
    /** A drift anchor is asked again after this many of a model's trials; 0 asks none. */
    anchorEvery: z.int().min(0).default(25),
  })
  .superRefine(({ models, budget }, context) => {
    models.forEach((model, index) => {
      const refuse = (message: string) => context.addIssue({ code: "custom", path: ["models", index], message });
      if (budget !== undefined && !model.price) refuse(`a budget needs the price of "${model.name}"`);
      if (models.slice(0, index).some(({ name, variant }) => name === model.name && variant === model.variant)) {
        refuse(`"${model.name}" is listed twice; give each its own variant`);
      }
    });
  });

export type Plan = z.infer<typeof planSchema>;
export type PlannedModel = Plan["models"][number];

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
