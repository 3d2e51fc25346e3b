import { z } from "zod";
import { canonicalNumber } from "@/lib/core/condition";
import type { PriceTier } from "@/lib/core/cost";
import { type ModelSettings, PROVIDER_NAMES } from "./providers/types";

const label = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, "must hold no control character");

/** A number that may be written as `50k`. */
export const tokenCount = (schema: z.ZodNumber) =>
  z.preprocess((value) => (typeof value === "string" ? Number(canonicalNumber(value) ?? NaN) : value), schema);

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
    /** False for a server that refuses a sampling seed. */
    sendSeed: z.boolean().optional(),
    /** False for a server that refuses to stream. */
    stream: z.boolean().optional(),
    /** False for a model that never reasons before it answers, so that the start of a cut reply can be scored. */
    thinks: z.boolean().optional(),
    /** In dollars for a million tokens. */
    price: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
    /** The longest context that it takes. */
    window: tokenCount(z.int().min(1)).optional(),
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

export type PlannedModel = z.infer<typeof modelSchema> & {
  /** Its maker's prices, where it was given none of its own. */
  listPrices?: PriceTier[];
};

/** How a form or a table names a model. */
export const modelTitle = ({ name, variant }: Pick<PlannedModel, "name" | "variant">) =>
  variant === undefined ? name : `${name} (${variant})`;

/** The models of a plan, or of the operator's configuration. */
export const modelsSchema = z
  .array(z.preprocess((model) => (typeof model === "string" ? { name: model } : model), modelSchema))
  .superRefine((models, context) => {
    models.forEach((model, index) => {
      if (!models.slice(0, index).some((earlier) => modelTitle(earlier) === modelTitle(model))) return;
      const message = `"${model.name}" is listed twice; give each its own variant`;
      context.addIssue({ code: "custom", path: [index], message });
    });
  });
