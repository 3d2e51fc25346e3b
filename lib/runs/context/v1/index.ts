/*
 * Generator 1. Stored recipes rebuild through this folder, so its output must never change, and it takes only types
 * from the rest of the product. To alter a context, add a version.
 */
import { createHash } from "node:crypto";
import type { Recipe } from "@/lib/runs/context/recipe";
import type { CountTokens } from "../tokenizer";
import type { Context } from "../types";
import { longChain } from "./chain";
import { counting, listing } from "./edits";
import { fillerOf } from "./filler";
import { instruction, ROLE, RULE } from "./instruction";
import { layOut, segmentsOf } from "./layout";
import { assertLoad, structuredLoad } from "./load";
import { type Repository, repositoryOf } from "./repository";
import { retrieval } from "./retrieval";
import { type Block, type Material, user } from "./turns";

const MATERIALS: Partial<Record<string, (repository: Repository, mode: Recipe["mode"]) => Material>> = {
  A: (repository, mode) => retrieval(repository, mode, 1),
  A2: (repository, mode) => retrieval(repository, mode, 2),
  A3: (repository, mode) => retrieval(repository, mode, 3),
  B: listing,
  B2: counting,
  C: (repository) => instruction(repository, false),
  C2: (repository) => instruction(repository, true),
};

const OPENING = user("We release on Friday. Go through the repository with me and check that it is in good shape.");

const textOf = (blocks: Block[]) => blocks.map(({ text }) => text).join("");

export function generate(recipe: Recipe, count: CountTokens): Context {
  const repository = repositoryOf(recipe);
  const material =
    MATERIALS[recipe.probe]?.(repository, recipe.mode) ??
    longChain(repository, recipe.mode, Number(recipe.probe.slice("A".length)));
  const { question, gold, parts, closing } = material;
  const load = structuredLoad(repository, material);

  const system = ROLE + RULE;
  const head: Block[] = [
    { kind: "rule", label: "standing rule", text: `${system}\n\n` },
    { kind: "filler", label: "opening request", text: OPENING },
  ];
  const tail: Block[] = [...closing, { kind: "question", label: "question", text: user(question).trimEnd() }];
  const fixed = count(textOf([...head, ...load, ...parts.flat(), ...tail]));
  const filler = fillerOf(repository, recipe.composition, recipe.length - fixed, count);
  const tokens = filler.reduce((sum, turn) => sum + turn.tokens, fixed);

  const blocks = [...head, ...layOut(recipe, parts, load, filler), ...tail];
  assertLoad(blocks, recipe.probe.startsWith("A"));
  if (100 * Math.abs(tokens - recipe.length) > recipe.length) {
    throw new Error(`a context of ${tokens} tokens is more than 1% from its target of ${recipe.length}`);
  }

  const text = textOf(blocks);
  return {
    system,
    prompt: text.slice(system.length + "\n\n".length),
    text,
    segments: segmentsOf(blocks),
    question,
    gold,
    tokens,
    characters: text.length,
    hash: createHash("sha256").update(text).digest("hex"),
  };
}
