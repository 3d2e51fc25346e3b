import { compact } from "./compact";
import { continuous } from "./continuous";
import { isolate } from "./isolate";
import { mask } from "./mask";
import { reset } from "./reset";
import type { Strategy, StrategyKind } from "./types";

export const STRATEGIES: readonly StrategyKind[] = [continuous, compact, reset, mask, isolate];

/** The strategy that a plan names, as in `reset:5`. */
export function findStrategy(written: string): Strategy | null {
  const [name, setting, ...rest] = written.split(":");
  return rest.length > 0 ? null : (STRATEGIES.find((kind) => kind.name === name)?.parse(setting) ?? null);
}
