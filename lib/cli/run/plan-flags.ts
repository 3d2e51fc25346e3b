import { UserError } from "@/lib/core/errors";
import { readConfiguration } from "@/lib/runs/config";
import { type Plan, PRESETS } from "@/lib/runs/plan";
import { completePlan, readPlanFile, type WrittenPlan } from "@/lib/runs/plan-file";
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

/** The preset, then the file over it, then the flags over both. `--model` picks from the file's models or the configured ones, or adds one. */
export async function planOf(file: string | undefined, flags: PlanFlags): Promise<Plan> {
  if (file === undefined && !flags.preset)
    throw new UserError("invalid", "Give a plan file, or --preset quick, paper or strategies.");
  const preset: WrittenPlan = flags.preset ? PRESETS[flags.preset] : {};
  const written = file === undefined ? {} : await readPlanFile(file);
  const { models: configured } = await readConfiguration();
  const models =
    flags.model?.map(modelNamed).flatMap((named) => {
      const lists: { name: string }[][] = [written.models ?? [], configured];
      const listed =
        lists.map((list) => list.filter(({ name }) => name === named.name)).find((found) => found.length > 0) ?? [];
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
    grid: (preset.grid ?? written.grid) && { ...preset.grid, ...written.grid },
    episodes: (preset.episodes ?? written.episodes) && { ...preset.episodes, ...written.episodes },
    models: models.map((model) => ({ ...model, ...everyModel })),
  };
  return completePlan(plan, { file, folders: null });
}
