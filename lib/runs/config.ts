// All that a job may call or read comes from here, and so from the operator. A request only picks by name.
import { realpath } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import { modelsSchema, modelTitle, type PlannedModel } from "./model";
import { PRESETS } from "./plan";
import { type PlanOrigin, readPlanFile, readYaml, type WrittenPlan } from "./plan-file";
import { CALLABLE_MODELS } from "./simulated/models";

const paths = z.array(z.string().min(1)).default([]);
const fileSchema = z.strictObject({ models: modelsSchema.default([]), plans: paths, haystacks: paths });

export interface Configuration {
  /** The operator's, and then the simulated ones. */
  models: PlannedModel[];
  /** Each plan's file, by its name. */
  plans: Map<string, string>;
  /** The real paths of the folders whose files a job may read. */
  haystacks: string[];
}

function withSimulated(own: PlannedModel[]): PlannedModel[] {
  const others = CALLABLE_MODELS.filter(({ name }) => !own.some((model) => modelTitle(model) === name));
  return [...own, ...modelsSchema.parse(others.map(({ name }) => name))];
}

/** Read afresh for each use, so that an edit needs no restart. */
export async function readConfiguration(file = process.env.ROTMAP_CONFIG): Promise<Configuration> {
  if (!file) return { models: withSimulated([]), plans: new Map(), haystacks: [] };
  const what = `The configuration ${file}`;
  const written = validate(fileSchema, (await readYaml(file, what)) ?? {}, what);
  const beside = (relative: string) => path.resolve(path.dirname(file), relative);
  const plans = new Map<string, string>();
  for (const plan of written.plans) {
    const { name } = path.parse(plan);
    if (plans.has(name) || Object.hasOwn(PRESETS, name))
      throw new UserError("invalid", `${what} is not valid: there is a plan "${name}" already. Rename ${plan}.`);
    plans.set(name, beside(plan));
  }
  const haystacks = written.haystacks.map((folder) =>
    realpath(beside(folder)).catch((error: unknown) => {
      throw new UserError("not_found", `${what} lists a haystack folder that cannot be read: ${messageOf(error)}`);
    }),
  );
  return { models: withSimulated(written.models), plans, haystacks: await Promise.all(haystacks) };
}

export function configuredModel({ models }: Configuration, title: string): PlannedModel {
  const model = models.find((each) => modelTitle(each) === title);
  if (model) return model;
  const known = models.map(modelTitle).join(", ");
  throw new UserError("invalid", `The configuration (ROTMAP_CONFIG) has no model "${title}". It has ${known}.`);
}

export const planNames = ({ plans }: Configuration) => [...plans.keys(), "quick", "paper", "strategies"];

/** A plan of the operator's, or a preset, with what `completePlan` must know of it. */
export async function configuredPlan(
  config: Configuration,
  name: string,
): Promise<{ written: WrittenPlan; origin: PlanOrigin }> {
  const file = config.plans.get(name);
  const origin = { file, folders: config.haystacks };
  if (file !== undefined) return { written: await readPlanFile(file), origin };
  const preset = Object.entries(PRESETS).find(([each]) => each === name);
  if (preset) return { written: preset[1], origin };
  const known = planNames(config).join(", ");
  throw new UserError("invalid", `The configuration (ROTMAP_CONFIG) has no plan "${name}". It has ${known}.`);
}
