import { createHash } from "node:crypto";
import type { Gold } from "@/lib/core/trial";
import type { Recipe } from "@/lib/runs/context/recipe";
import type { CountTokens } from "@/lib/runs/context/tokenizer";
import type { Context } from "@/lib/runs/context/types";
import { segmentsOf } from "../layout";
import { at, digest } from "../random";
import { type Block, distractor, needle } from "../turns";
import { paragraph, takeTokens } from "./cut";
import { fillerTexts, NONCE, type OwnItem, type OwnProbe } from "./probe";

/** Gives the stored texts with these hashes, in order, or throws. */
export type NeedTexts = (hashes: string[]) => Promise<string[]>;

export const QUESTION = "Question: ";
export const OUTDATED = "That is out of date. The current version follows.";

/** Blocks that stay together, after a share of the filler. */
interface Placed {
  blocks: Block[];
  share: number;
}

const SHARES = { front: 0, mid: 0.5, na: 0.5, end: 1 };
/** How far into its own stretch a distractor is. It is off centre, so that none lands on a `mid` needle. */
const DISTRACTOR_OFFSET = 0.3;

/** In tokens: how far a needle may move to reach a natural boundary, and how far the end may fall short for one. */
const reachIn = (filler: number) => Math.min(500, Math.max(50, Math.floor(filler / 100)));
const shortfallIn = (length: number) => Math.min(100, Math.floor(length / 100) - 4);

function filled(gold: Gold, fill: (text: string) => string): Gold {
  if (typeof gold === "string") return fill(gold);
  return gold.every((part) => typeof part === "string") ? gold.map(fill) : gold;
}

/** What an item puts into one context, with its nonces filled in. */
function itemIn(recipe: Recipe, system: string, item: OwnItem, parts: string[]) {
  const { probe, length, position, mode, evidence, contentSeed } = recipe;
  const keys = [probe, recipe.item, contentSeed, length, position, mode, evidence];
  const fill = (text: string, purpose = "gold") =>
    text.replaceAll(
      NONCE,
      `NX${digest("nonce", purpose, ...keys)
        .toString("hex", 0, 5)
        .toUpperCase()}`,
    );
  const gold = filled(item.gold, (text) => fill(text));

  const groups = parts.map((text, index) => {
    const label = parts.length > 1 ? `${item.kind} ${index + 1} of ${parts.length}` : item.kind;
    return [needle(label, item.kind === "needle" ? fill(text) : text)];
  });
  if (mode === "counterfactual" && item.stale !== null) {
    // A nonce that is not the gold names what is asked about, so the stale statement shares it.
    const stale = fill(item.stale, JSON.stringify(item.gold).includes(NONCE) ? "stale" : "gold");
    at(groups, 0).unshift(distractor("stale value", paragraph(`${stale}\n${OUTDATED}`)));
  }
  const needles: Placed[] =
    evidence === "spread"
      ? groups.map((blocks, index) => ({ blocks, share: (index + 0.5) / groups.length }))
      : [{ blocks: groups.flat(), share: SHARES[position] }];
  const distractors = item.distractors.map((text, index) => ({
    blocks: [distractor("distractor", paragraph(fill(text, `distractor ${index}`)))],
    share: (index + DISTRACTOR_OFFSET) / item.distractors.length,
  }));

  const question = fill(item.question);
  const head: Block = { kind: "rule", label: "system prompt", text: `${system}\n\n` };
  const tail: Block = { kind: "question", label: "question", text: QUESTION + question };
  const places = [
    { blocks: [head], share: 0 },
    ...distractors,
    ...(mode === "absent" ? [] : needles),
    { blocks: [tail], share: 1 },
  ];
  return { question, gold, places: places.sort((a, b) => a.share - b.share) };
}

const textOf = (blocks: Block[]) => blocks.map(({ text }) => text).join("");

export async function generateOwn(recipe: Recipe, probe: OwnProbe, need: NeedTexts, count: CountTokens) {
  const item = at(probe.items, recipe.item);
  const parts = recipe.mode === "absent" ? [] : await need(item.parts.map(({ hash }) => hash));
  const { system } = probe;
  const { question, gold, places } = itemIn(recipe, system, item, parts);
  const fixed = count(textOf(places.flatMap(({ blocks }) => blocks)));
  const budget = recipe.length - fixed;
  const reach = reachIn(budget);

  let rest = (await need(fillerTexts(probe, item, recipe).map(({ hash }) => hash))).join("");
  let used = 0;
  let reached = 0;
  const blocks: Block[] = [];
  for (const place of places) {
    if (place.share > reached) {
      const room = budget - used;
      const best = Math.round(budget * place.share) - used;
      const least = best - (place.share === 1 ? shortfallIn(recipe.length) : reach);
      const taken = takeTokens(rest, { least, best, most: Math.min(room, best + reach) }, count);
      if (taken.text !== "") blocks.push({ kind: "filler", label: "haystack", text: taken.text });
      rest = taken.rest;
      used += taken.tokens;
      reached = place.share;
    }
    blocks.push(...place.blocks);
  }

  const tokens = fixed + used;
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
  } satisfies Context;
}
