import { canonicalNumber } from "@/lib/core/condition";
import type { Json } from "@/lib/core/trial";
import { leavesOf, plainName } from "../columns";
import { isOverridden } from "../engine/overrides";
import { numberOf, textOf } from "../engine/records";
import { column, converted, derived, fixed, type Source, type Sources } from "../engine/sources";
import { binLength, readCondition } from "../fields/condition";
import type { Field } from "../fields/fields";
import { isNothing, MODE_WORDS, PLACE_WORDS, wordFor } from "../fields/spellings";
import { isObject, type JsonObject, valueAt } from "../json/object";
import { quoted, RowProblem } from "../problem";
import { mapping, type Note, offer, typing } from "../question";
import type { ReadOptions } from "../types";

/** What people call each factor among their own variables, the surest name first. */
const NAMES: [Field, string][] = [
  [
    "length",
    "target_context_length target_length target_tokens context_length context_len ctx_len ctx_length context_size " +
      "context_tokens haystack_length haystack_size haystack_tokens max_length seq_len input_length num_tokens " +
      "n_tokens tokens length",
  ],
  [
    "position",
    "depth_percent depth_pct needle_depth_percent target_depth needle_depth depth target_position needle_position " +
      "needle_pos position",
  ],
  ["probe", "probe probe_kind"],
  ["mode", "needle_mode mode"],
  ["composition", "composition"],
  ["variant", "variant"],
  ["item", "item item_id"],
  ["seed", "seed"],
];
const KNOWN = new Set(NAMES.flatMap(([, names]) => names.split(" ")));

/** More lengths than any designed sweep has. */
const MOST_LENGTHS = 50;
/** Below this many, lengths that all differ may still be a sweep with one trial each. */
const FEW_LENGTHS = 12;
const KEPT_VALUES = 1000;

interface Seen {
  path: string;
  rows: number;
  values: Set<Json>;
}

/** Finds the factors in the free-form part of a tool's records: test variables, sample metadata or a dataset's row. */
export class Variables {
  private readonly seen = new Map<string, Seen>();

  constructor(private readonly places: string[]) {}

  add(record: JsonObject): void {
    for (const place of this.places) {
      const variables = valueAt(record, place);
      for (const [key, value] of isObject(variables) ? leavesOf(variables) : []) {
        const name = plainName(key.slice(key.lastIndexOf(".") + 1));
        if (!KNOWN.has(name) || typeof value === "object" || value === "") continue;
        const path = `${place}.${key}`;
        const seen = this.seen.get(name) ?? { path, rows: 0, values: new Set<Json>() };
        this.seen.set(name, seen);
        if (seen.path !== path) continue;
        seen.rows++;
        if (seen.values.size < KEPT_VALUES) seen.values.add(value);
      }
    }
  }

  /**
   * The sources, and a note for each variable that looks like a factor but was left unread. `forAll` are those of the
   * log as a whole, over which a record's own win.
   */
  read(options: ReadOptions, forAll: Sources = {}): { sources: Sources; notes: Note[] } {
    const sources = { ...forAll };
    const notes: Note[] = [];
    for (const [field, names] of NAMES) {
      const candidates = names.split(" ").flatMap((name) => this.seen.get(name) ?? []);
      const found = candidates.map((seen) => sourcesOf(field, seen)).find((read) => read !== null);
      if (found && field === "position") delete sources.position_unit;
      Object.assign(sources, found);
      const unread = sources[field] || isOverridden(options, field) ? undefined : candidates[0];
      if (unread) notes.push(unreadNote(field, unread));
    }
    if (!sources.length && !isOverridden(options, "length"))
      notes.push(
        offer(
          "No length was found.",
          typing("A column holds it", "length", "column"),
          typing("Give it", "length", "number"),
        ),
      );
    return { sources, notes };
  }
}

/** It offers the variable as the field only if every value can be read so, and else as a variant if it has few. */
function unreadNote(field: Field, { path, values }: Seen): Note {
  function fits(as: Field): boolean {
    try {
      for (const value of values) readCondition({ model: "any", [as]: value });
      return true;
    } catch (error) {
      if (error instanceof RowProblem) return false;
      throw error;
    }
  }
  const text = `${path} does not plainly hold a ${field}, and is left unread.`;
  if (fits(field)) return offer(text, mapping(field, path, "It does"));
  const splits = values.size > 1 && values.size <= FEW_LENGTHS && fits("variant");
  return splits ? offer(text, mapping("variant", path, "Keep its values apart")) : text;
}

/** Among a task's arguments, a vaguer name may be that of an output limit or of a reasoning depth. */
const LENGTH_ARGUMENT =
  /^((target_)?(context|ctx|haystack|input|prompt|seq)_(len|length|size|tokens)s?|target_(length|tokens)|max_seq_lengths|length)$/;
const POSITION_ARGUMENT = /^((needle_)?depth_(percent|pct)|(needle|target)_(depth|pos|position))$/;

/** The length and position that a task's arguments give to all its samples, and the arguments that are left. */
export function readArguments(given: Json | undefined, where: string): { sources: Sources; rest: JsonObject } {
  const sources: Sources = {};
  const rest: [string, Json][] = [];
  for (const [key, logged] of Object.entries(isObject(given) ? given : {})) {
    const name = plainName(key);
    const field = LENGTH_ARGUMENT.test(name) ? "length" : POSITION_ARGUMENT.test(name) ? "position" : null;
    const values = Array.isArray(logged) ? logged : [logged];
    // A list of several is the grid of a sweep.
    if (field && values.length > 1) continue;
    const [value = null] = values;
    const readable = field && !sources[field] && typeof value !== "object" && !isNothing(value);
    const found = readable && argumentSources(field, key, value, where);
    if (found) Object.assign(sources, found);
    else rest.push([key, logged]);
  }
  return { sources, rest: Object.fromEntries(rest) };
}

/** A length as people write it, such as 8000 or "8k". */
export const sizeOf = (value: Json | undefined) =>
  numberOf(value, "count") ?? numberOf(canonicalNumber(textOf(value) ?? ""));

function argumentSources(field: "length" | "position", key: string, value: Json, where: string): Sources | null {
  const source = derived(`${key}, in ${where}`, () => value, `The ${field} ${quoted(value)} is from ${where}.`);
  if (field === "position") return positionSources(source, [value], { path: key, rows: 1, values: new Set([value]) });
  const size = sizeOf(value) ?? -1;
  return size >= 0 ? { length: { ...source, read: () => size, setting: size } } : null;
}

function sourcesOf(field: Field, seen: Seen): Sources | null {
  const source = column(seen.path, `The ${field} is from ${seen.path}.`);
  const values = [...seen.values].filter((value) => !isNothing(value));
  if (field === "length") return lengthSources(source, values, seen);
  if (field === "position") return positionSources(source, values, seen);
  if (field === "mode" && values.some((value) => wordFor(value, MODE_WORDS) === null)) return null;
  return { [field]: source };
}

function lengthSources(source: Source, values: Json[], { path, rows }: Seen): Sources | null {
  const texts = values.map((value) => textOf(value) ?? "");
  if (texts.every((text) => /^\p{L}+$/u.test(text))) return { length: source };
  const sizes = values.map(sizeOf);
  if (sizes.includes(undefined)) return null;
  const round = sizes.every((size = 0) => size % 100 === 0 || size % 128 === 0);
  const scattered = sizes.length > MOST_LENGTHS || (sizes.length > FEW_LENGTHS && sizes.length * 2 > rows);
  if (round || !scattered) return { length: source };
  const measured = converted(column(path), sizeOf);
  return { length: binned(measured), measured };
}

/** A nominal length for each measured one. */
export function binned(measured: Source): Source {
  const binOf = (value: Json | undefined) => {
    const size = numberOf(value, "count");
    return size === undefined ? value : binLength(size);
  };
  const note = `${measured.from ?? "The length"} differs from row to row, so lengths are binned (1k, 2k, 5k, 10k, …). The measured value is kept.`;
  return { ...converted(measured, binOf), note };
}

function positionSources(position: Source, values: Json[], { path }: Seen): Sources | null {
  const marked = (value: Json) => wordFor(value, PLACE_WORDS) !== null || /%$/.test(textOf(value) ?? "");
  const depths = values.filter((value) => !marked(value)).map((value) => numberOf(value) ?? NaN);
  const deepest = Math.max(0, ...depths);
  if (!(deepest <= 100) || depths.some((depth) => depth < 0)) return null;
  if (deepest === 0 || /(percent|pct)$/i.test(path)) return { position };
  if (deepest <= 1) {
    return {
      position,
      position_unit: fixed("fraction", `${path} is at most 1, so it is read as a fraction.`),
    };
  }
  // A small whole number under "position" may be the index of a document.
  if (!/depth/i.test(path) && deepest < 50) return null;
  return { position: { ...position, note: `The depth is from ${path}, in percent.` } };
}
