import { resolve } from "node:path";
import { Option } from "commander";
import { UserError } from "@/lib/core/errors";
import { checkSlug } from "@/lib/core/study";
import { VERDICTS } from "@/lib/core/trial";
import { dimensionsOf, type Factored, hasDimension, requireView } from "@/lib/core/url";
import { splitAssignments } from "@/lib/core/validate";
import type { View } from "@/lib/core/view";
import { readConfiguration } from "@/lib/runs/config";

export function repeatable(flags: string, description: string): Option {
  return new Option(flags, `${description} (repeatable)`).argParser((text, earlier?: string[]) => [
    ...(earlier ?? []),
    text,
  ]);
}

export function studyOption(): Option {
  return new Option("--study <slug>", "the study").makeOptionMandatory().argParser((slug) => {
    checkSlug(slug);
    return slug;
  });
}

export const verdictOption = () =>
  new Option("--verdict <verdict>", "the outcomes to count (default: reviewed)").choices(VERDICTS);
export const whereOption = () => repeatable("--where <factor=value>", "keep only trials with this value");

export interface ViewFlags {
  where?: string[];
  by?: string;
  verdict?: string;
  level?: string;
  target?: string;
}

/** The view that a command's flags describe, read by the same schema as a URL. Without the study, a server checks the names. */
export function viewOf({ where = [], by, verdict, level, target }: ViewFlags, study: Factored = null): View {
  const query = new URLSearchParams(splitAssignments(where, "--where"));
  for (const name of query.keys()) {
    if (!hasDimension(study, name))
      throw new UserError("invalid", `--where takes one of ${dimensionsOf(study).join(", ")}, not "${name}".`);
  }
  for (const [name, text] of Object.entries({ by, verdict, level, target }))
    if (text !== undefined) query.set(name, text);
  return requireView(query, study);
}

export const configOption = () =>
  new Option("--config <file>", "the models, plans and haystack folders that jobs may use").env("ROTMAP_CONFIG");

/** Checks the file, and names it where the web app, which is bundled apart, will look. */
export async function chooseConfiguration(file: string | undefined): Promise<void> {
  if (file) process.env.ROTMAP_CONFIG = resolve(file);
  await readConfiguration();
}
