import { realpath } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { isUserError, UserError } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import { textHash } from "@/lib/core/ids";
import { quote } from "@/lib/scoring/scorers/judgement";
import { type CountTokens, loadTokenizer } from "../context/tokenizer";
import { OUTDATED, QUESTION } from "../context/v1/own";
import { boundaryIn, paragraph } from "../context/v1/own/cut";
import { fillerNeeded, NONCE, type OwnItem, type OwnProbe, type StoredText, tokensIn } from "../context/v1/own/probe";
import type { Plan } from "../plan";
import type { Definition, ItemDefinition } from "./definition";
import { type LeftOut, type Reach, readHaystack, readNamed, type TextFile } from "./files";
import { goldFinder, type Searched, searched, staleOf, whyUnscorable } from "./gold";
import { readItems } from "./items";
import { secretIn, secretName } from "./secrets";

/** A plan's own probes, with their files read. It is plain data, so that it can be passed to a thread. */
export interface OwnProbes {
  probes: Map<string, { material: string; probe: OwnProbe; leftOut: LeftOut[] }>;
  /** By hash. */
  texts: Map<string, string>;
}

/** A longer file is kept in parts, so that contexts can start within it and a study stores only what was sent. */
const PART_CHARS = 100_000;

const refuse = (message: string) => new UserError("invalid", message);

function partsOf({ name, text }: TextFile): string[] {
  const parts: string[] = [];
  for (let rest = text; rest.trim() !== "";) {
    const { place } = boundaryIn(rest, { least: PART_CHARS / 2, best: PART_CHARS, most: PART_CHARS });
    parts.push(paragraph(`File: ${name}${parts.length > 0 ? " (continued)" : ""}\n${rest.slice(0, place)}`));
    rest = rest.slice(place);
  }
  return parts;
}

/** A text as it will be sent, with the name and the real path of its file, if it has one. */
interface Part {
  text: string;
  file: string | null;
  real: string | null;
}

/** An item with its needle or documents. */
interface ReadItem {
  item: ItemDefinition;
  parts: Part[];
}

async function readItem(item: ItemDefinition, reach: Reach): Promise<ReadItem> {
  const parts: Part[] = (item.needle ?? item.document ?? []).map((text) => ({
    text: paragraph(text),
    file: null,
    real: null,
  }));
  for (const named of item.file ?? []) {
    const { name, real, text } = await readNamed(named, reach);
    const secret = secretName(real) ?? secretIn(text);
    if (secret !== null) throw refuse(`${named} is not sent, because ${secret}.`);
    parts.push({ text: paragraph(`File: ${name}\n${text}`), file: name, real });
  }
  return { item, parts };
}

/** The probe's files, or with no haystack its items' documents, which then pad one another. */
async function fillerOf({ haystack }: Definition, items: ReadItem[], own: string[], reach: Reach) {
  if (haystack) {
    const { files, leftOut } = await readHaystack(haystack, own, reach);
    const parts = files.flatMap((file) => partsOf(file).map((text) => ({ text, file: file.name, real: file.real })));
    return { parts, leftOut };
  }
  if (items.some(({ item }) => item.needle)) throw refuse("A needle needs a haystack: list globs of your files.");
  const documents = new Map(items.flatMap(({ parts }) => parts).map((part) => [part.text, part]));
  return { parts: [...documents.values()], leftOut: [] };
}

/** What a plan's probes are read with. */
interface Loading {
  grid: Plan["grid"];
  reach: Reach;
  count: CountTokens;
  /** Adds a text to those that the plan keeps. */
  keep: (part: Pick<Part, "text" | "file">) => StoredText;
}

/** Starts a refusal's message with where it arose. */
async function within<T>(place: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw isUserError(error) ? new UserError(error.code, `${place}: ${error.message}`) : error;
  }
}

function ownItem(
  { item, parts }: ReadItem,
  definition: Definition,
  filler: (Part & Searched)[],
  { keep }: Loading,
): OwnItem {
  const { scorer, system, haystack } = definition;
  const evidence = parts.map(({ text }) => text);
  const unscorable = whyUnscorable(item, scorer);
  if (unscorable !== null) throw refuse(`The scorer ${scorer} cannot use its gold: ${unscorable}.`);

  const goldIn = goldFinder(item, scorer, evidence);
  const givenAway = (gold: string, where: string) =>
    refuse(`Its gold ${quote(gold)} already occurs in ${where}, so a model could pass without the needle.`);
  const distractors = item.distractors ?? [];
  const early = goldIn(searched([system, ...distractors].join("\n")));
  if (early !== undefined) throw givenAway(early, "a distractor or the system prompt");
  const without = filler.flatMap((part, place) => {
    if (parts.some(({ text, real }) => text === part.text || (real !== null && real === part.real))) return [place];
    const gold = goldIn(part);
    if (gold === undefined) return [];
    if (haystack) throw givenAway(gold, `the haystack, in ${part.file ?? ""}`);
    return [place];
  });
  return {
    kind: item.needle ? "needle" : "document",
    parts: parts.map(keep),
    question: item.question,
    gold: item.gold,
    distractors,
    stale: staleOf(item, scorer, item.needle ?? evidence),
    without,
  };
}

/** A nonce's length in tokens varies, but is never more than its characters. */
const NONCE_TOKENS = 12;
/** For the blank lines and the words that part an item's texts. */
const JOINT_TOKENS = 4;

/** Refuses an item that cannot be asked in every mode at the shortest length. */
function checkRoom(item: OwnItem, { parts }: ReadItem, system: string, { grid, count }: Loading): void {
  const stale = grid.modes.includes("counterfactual") ? item.stale : "";
  if (stale === null)
    throw refuse("Its gold is not stated word for word, so the counterfactual control needs a `stale` statement.");
  const others = [system, QUESTION + item.question, ...item.distractors, ...(stale ? [stale, OUTDATED] : [])];
  const filled = [...others, ...(item.kind === "needle" ? parts.map(({ text }) => text) : [])];
  const nonces = filled.join().split(NONCE).length - 1;
  const needed = others.reduce(
    (sum, text) => sum + count(text) + JOINT_TOKENS,
    tokensIn(item.parts) + nonces * NONCE_TOKENS,
  );
  const shortest = Math.min(...grid.lengths);
  if (needed > shortest)
    throw refuse(`It takes about ${plural(needed, "token")}, more than the shortest length, ${formatCount(shortest)}.`);
}

function checkSupply({ items, haystack }: OwnProbe, leftOut: LeftOut[], hasGlobs: boolean, { grid }: Loading): void {
  const length = Math.max(...grid.lengths);
  const total = tokensIn(haystack);
  for (const item of items) {
    const usable = total - tokensIn(item.without.flatMap((place) => haystack[place] ?? []));
    if (grid.modes.every((mode) => fillerNeeded(item, { length, mode }) <= usable)) continue;
    const short = `${plural(usable, "token")}, too short for the longest length, ${formatCount(length)}`;
    if (!hasGlobs) throw refuse(`An item's padding, from the other documents, is ${short}. Add a haystack.`);
    const [first] = leftOut;
    const lost = first ? ` It lost ${plural(leftOut.length, "file")}, such as ${first.file}: ${first.reason}.` : "";
    throw refuse(`The haystack is ${short}. Add files, or drop that length.${lost}`);
  }
}

async function loadProbe(definition: Definition, loading: Loading) {
  const { reach, keep } = loading;
  const { items: listed, listedIn } = await readItems(definition, reach);
  const read: ReadItem[] = [];
  for (const [index, item] of listed.entries()) read.push(await within(`item ${index}`, () => readItem(item, reach)));
  const { parts, leftOut } = await fillerOf(definition, read, [await realpath(reach.file), ...listedIn], reach);

  const { system, scorer } = definition;
  const probe: OwnProbe = { system, scorer, items: [], haystack: [] };
  for (const part of parts) {
    probe.haystack.push(keep(part));
    // A server that is reading a plan must go on answering.
    await breathe();
  }
  const filler = parts.map((part) => ({ ...part, ...searched(part.text) }));
  for (const [index, each] of read.entries()) {
    await within(`item ${index}`, () => {
      const item = ownItem(each, definition, filler, loading);
      checkRoom(item, each, system, loading);
      probe.items.push(item);
    });
    await breathe();
  }
  checkSupply(probe, leftOut, definition.haystack !== undefined, loading);
  return { probe, leftOut };
}

/** Reads the files of the own probes that a plan's grid names, and refuses a probe that could not be asked fairly. */
export async function loadOwnProbes({ probes: definitions, grid, tokenizer }: Plan, reach: Reach): Promise<OwnProbes> {
  const count = await loadTokenizer(tokenizer);
  const own: OwnProbes = { probes: new Map(), texts: new Map() };
  function keep({ text, file }: Pick<Part, "text" | "file">): StoredText {
    const hash = textHash(text);
    own.texts.set(hash, text);
    return { hash, file, tokens: count(text) };
  }
  for (const definition of definitions.filter(({ name }) => grid.probes.includes(name))) {
    const loaded = await within(`Probe ${definition.name}`, () => loadProbe(definition, { grid, reach, count, keep }));
    const text = JSON.stringify(loaded.probe);
    const material = textHash(text);
    own.texts.set(material, text);
    own.probes.set(definition.name, { ...loaded, material });
  }
  return own;
}
