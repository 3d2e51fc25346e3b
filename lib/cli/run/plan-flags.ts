import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import { type Plan, planSchema, PRESETS } from "@/lib/runs/plan";
import { PROVIDER_NAMES } from "@/lib/runs/providers/types";

export interface PlanFlags {
  preset?: keyof typeof PRESETS;
  model?: string[];
  baseUrl?: string;
  price?: string;
  repeats?: string;
  budget?: string;
  concurrency?: string;
}

const fileSchema = z.looseObject({
  models: z
    .array(z.union([z.string().transform((name) => ({ name })), z.looseObject({ name: z.string() })]))
    .optional(),
  grid: z.looseObject({}).optional(),
});

async function readPlanFile(file: string) {
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    throw new UserError("not_found", `The plan ${file} cannot be read: ${messageOf(error)}`);
  });
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    // The message's later lines quote the file, which might hold a key.
    throw new UserError("invalid", `The plan ${file} is not YAML: ${messageOf(error).split(/:?\n/)[0] ?? ""}.`);
  }
  return validate(fileSchema, value, `The plan ${file}`);
}

/** `anthropic:claude-x` or `gpt-x`. A colon after anything else is the model's own, as in `llama3:8b`. */
function modelNamed(text: string) {
  const provider = PROVIDER_NAMES.find((name) => text.startsWith(`${name}:`));
  return provider ? { provider, name: text.slice(provider.length + 1) } : { name: text };
}

function priceIn(text: string) {
  const [, input, output] = /^(\d*\.?\d+),(\d*\.?\d+)$/.exec(text) ?? [];
  if (output === undefined)
    throw new UserError("invalid", `--price takes dollars for a million input and output tokens, as in 1.25,10.`);
  return { input: Number(input), output: Number(output) };
}

/** The preset, then the file over it, then the flags over both. `--model` picks from the file's models, or adds one. */
export async function planOf(file: string | undefined, flags: PlanFlags): Promise<Plan> {
  if (file === undefined && !flags.preset)
    throw new UserError("invalid", "Give a plan file, or --preset quick or --preset paper.");
  const preset = flags.preset && PRESETS[flags.preset];
  const written = file === undefined ? {} : await readPlanFile(file);
  const models =
    flags.model?.map(modelNamed).flatMap((named) => {
      const listed = written.models?.filter(({ name }) => name === named.name) ?? [];
      return listed.length > 0 ? listed.map((model) => ({ ...model, ...named })) : [named];
    }) ?? written.models;
  if (!models)
    throw new UserError("invalid", "Name a model with --model. To try it with no key, use --model sim-rotting.");

  const everyModel = {
    ...(flags.baseUrl && { baseUrl: flags.baseUrl }),
    ...(flags.price && { price: priceIn(flags.price) }),
  };
  const numbers = (["repeats", "budget", "concurrency"] as const).flatMap((name) =>
    flags[name] === undefined ? [] : [[name, flags[name].trim() === "" ? NaN : Number(flags[name])] as const],
  );
  const plan = {
    ...preset,
    ...written,
    ...Object.fromEntries(numbers),
    grid: { ...preset?.grid, ...written.grid },
    models: models.map((model) => ({ ...model, ...everyModel })),
  };
  return validate(planSchema, plan, file === undefined ? "The plan" : `The plan ${file}`);
}
