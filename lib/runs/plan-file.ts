import { readFile } from "node:fs/promises";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/core/errors";
import { validate } from "@/lib/core/validate";
import { hasPrice, withListPrices } from "./cost";
import { parseYaml } from "./own/definition";
import { loadOwnProbes } from "./own/load";
import { type Plan, planSchema } from "./plan";

/** `what` names the file in an error, as in "The plan a.yaml". */
export async function readYaml(file: string, what: string): Promise<unknown> {
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    throw new UserError("not_found", `${what} cannot be read: ${messageOf(error)}`);
  });
  try {
    return parseYaml(text);
  } catch (error) {
    // The message's later lines quote the file, which might hold a key.
    throw new UserError("invalid", `${what} is not YAML: ${messageOf(error).split(/:?\n/)[0] ?? ""}.`);
  }
}

const writtenSchema = z.looseObject({
  models: z
    .array(z.union([z.string().transform((name) => ({ name })), z.looseObject({ name: z.string() })]))
    .optional(),
  grid: z.looseObject({}).optional(),
  episodes: z.looseObject({}).optional(),
});

/** A plan as its file has it, which flags or a job may still add to. */
export type WrittenPlan = z.infer<typeof writtenSchema>;

export async function readPlanFile(file: string): Promise<WrittenPlan> {
  return validate(writtenSchema, await readYaml(file, `The plan ${file}`), `The plan ${file}`);
}

export interface PlanOrigin {
  /** Undefined for a preset. */
  file: string | undefined;
  /** The real paths of the only folders whose files it may read. Null from a terminal, where it may read any. */
  folders: string[] | null;
}

/** Checks a plan, finds the prices that it leaves out, and reads the files of its own probes. */
export async function completePlan(written: object, { file, folders }: PlanOrigin): Promise<Plan> {
  const what = file === undefined ? "The plan" : `The plan ${file}`;
  const plan = validate(planSchema, written, what);
  const models = await withListPrices(plan.models);
  const unpriced = models.find((model) => !hasPrice(model));
  if (plan.budget !== undefined && unpriced)
    throw new UserError("invalid", `${what} is not valid: a budget needs the price of "${unpriced.name}".`);
  if (file === undefined || plan.probes.length === 0) return { ...plan, models };
  return { ...plan, models, own: await loadOwnProbes(plan, { file, folders }) };
}
