import { UserError } from "@/lib/core/errors";
import type { ModelSettings } from "./types";

/** The model's reasoning effort, if it has one, as one of the provider's `levels`. */
export function effortAmong<T extends string>(
  levels: readonly T[],
  { id, reasoningEffort }: ModelSettings,
): T | undefined {
  if (reasoningEffort === undefined) return undefined;
  const level = levels.find((known) => known === reasoningEffort);
  if (level) return level;
  throw new UserError(
    "invalid",
    `The reasoningEffort of ${id} is "${reasoningEffort}". Use one of ${levels.join(", ")}.`,
  );
}
