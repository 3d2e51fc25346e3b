import { z } from "zod";
import { MODES, POSITION_WORDS } from "@/lib/core/condition";

export const PROBES = ["A", "B", "C", "A2", "B2", "C2", "A3"] as const;
export const COMPOSITIONS = ["diverse", "redundant", "distracting"] as const;
export const TOKENIZERS = ["cl100k_base", "o200k_base"] as const;

/** `spread` scatters the parts of a needle that has several, such as the hops of A2, over the context. */
export const EVIDENCE = ["together", "spread"] as const;

export const MIN_LENGTH = 2000;
export const MAX_LENGTH = 2_000_000;

export const MAX_HOPS = 1000;
/** The room that a chain of four or more hops needs: for each hop with its decoys, and for all the rest. */
const HOP_TOKENS = 100;
const CHAIN_TOKENS = 1000;

/** The hops of a probe that is named as a chain, such as A2 or A12, whether or not there is one so long. */
export function hopsOf(probe: string): number | null {
  return /^A([2-9]|[1-9]\d+)$/.test(probe) ? Number(probe.slice(1)) : null;
}

export const isBuiltIn = (probe: string) => PROBES.some((name) => name === probe) || hopsOf(probe) !== null;

/** Why a built-in probe cannot be asked at a length; null when it can. */
export function whyUnfit(probe: string, length: number): string | null {
  const hops = hopsOf(probe) ?? 0;
  if (hops > MAX_HOPS) return `a chain has at most ${MAX_HOPS} hops, so there is no probe ${probe}`;
  const needed = CHAIN_TOKENS + HOP_TOKENS * hops;
  return length < needed && needed > MIN_LENGTH ? `probe ${probe} needs a length of at least ${needed} tokens` : null;
}

/** All that a context is built from. It is stored in place of the prompt. */
export const recipeSchema = z
  .object({
    /** The generator's version. A released one never changes its bytes. */
    generator: z.int().min(1),
    tokenizer: z.enum(TOKENIZERS),
    probe: z.string(),
    /** Of an own probe: the hash of the text that holds its `OwnProbe`. */
    material: z.hash("sha256").optional(),
    length: z.int().min(MIN_LENGTH).max(MAX_LENGTH),
    position: z.enum(POSITION_WORDS),
    composition: z.enum(COMPOSITIONS),
    mode: z.enum(MODES),
    evidence: z.enum(EVIDENCE),
    /** Which synthetic repository, or which of an own probe's items. */
    item: z.int().min(0),
    contentSeed: z.int().min(0),
  })
  .superRefine(({ probe, material, length }, context) => {
    if (material !== undefined) return;
    const message = isBuiltIn(probe) ? whyUnfit(probe, length) : "it is not a built-in probe";
    if (message !== null) context.addIssue({ code: "custom", path: ["probe"], message });
  });
export type Recipe = z.infer<typeof recipeSchema>;

/** What a study calls one version of an own probe and its files. */
export const versionOf = (material: string) => `v-${material.slice(0, 8)}`;
