import type { Condition } from "./condition";
import { groupBy } from "./group";
import { type Outcome, OUTCOMES, type Outcomes } from "./trial";

// A digest is what findings need of some trials, packed so that a million are read in a fraction of a second. It holds
// sums for each group of like trials, and each trial's time and context, as ranks and distinct counts cannot be summed.
// Digests are stored, so a release that changes their form or their content must empty them in a migration.

interface Kind extends Outcomes {
  item: string | null;
  /** Drift anchors are in no count, but the check for drift reads them. */
  anchor: boolean;
  /** By the log and a scorer, or by either and an upheld flag. */
  judgedTwice: boolean;
}

export interface DigestedTrial extends Kind {
  conditionId: string;
  measured: number | null;
  time: number | null;
  /** A hash of the context and the question. */
  context: number | null;
}

/** Trials that are alike in their condition, item and outcomes. */
export interface TrialGroup extends Kind {
  condition: Condition;
  trials: number;
  /** How many have a measured length, and the sum of those. */
  measured: number;
  tokens: number;
  /** Of those that have one. */
  times: number[];
  contexts: number[];
}

const ANCHOR = 1 << 6;
const JUDGED_TWICE = 1 << 7;

function codeOf({ logged, rescored, reviewed, anchor, judgedTwice }: Kind): number {
  const outcomes = OUTCOMES.indexOf(logged) | (OUTCOMES.indexOf(rescored) << 2) | (OUTCOMES.indexOf(reviewed) << 4);
  return outcomes | (anchor ? ANCHOR : 0) | (judgedTwice ? JUDGED_TWICE : 0);
}

function outcomeAt(code: number, shift: number): Outcome {
  const outcome = OUTCOMES[(code >> shift) & 3];
  if (outcome === undefined) throw new RangeError(`A digest has the unknown code ${code}`);
  return outcome;
}

function emptyGroup(condition: Condition, item: string | null, code: number): TrialGroup {
  return {
    condition,
    item,
    logged: outcomeAt(code, 0),
    rescored: outcomeAt(code, 2),
    reviewed: outcomeAt(code, 4),
    anchor: (code & ANCHOR) !== 0,
    judgedTwice: (code & JUDGED_TWICE) !== 0,
    trials: 0,
    measured: 0,
    tokens: 0,
    times: [],
    contexts: [],
  };
}

type Sums = [
  item: string | null,
  code: number,
  trials: number,
  measured: number,
  tokens: number,
  times: number,
  contexts: number,
];
type Header = [conditionId: string, groups: Sums[]][];

const isList = (value: unknown): value is unknown[] => Array.isArray(value);
const isSums = (value: unknown) => isList(value) && value.length === 7;

/** Checks the shape alone, as a study can have a million groups, and only `packDigest` writes them. */
function isHeader(value: unknown): value is Header {
  return isList(value) && value.every((part) => isList(part) && isList(part[1]) && part[1].every(isSums));
}

const BYTES = Float64Array.BYTES_PER_ELEMENT;

/** In the order of their keys, so that the same trials give the same digest. */
const sortedGroups = <T>(all: T[], keyOf: (each: T) => string) =>
  [...groupBy(all, keyOf)].sort(([a], [b]) => (a < b ? -1 : 1));

/** One line of JSON with the sums, and one of base64 with each group's times and then its contexts. */
export function packDigest(trials: DigestedTrial[]): string {
  const numbers = Buffer.alloc(2 * BYTES * trials.length);
  let end = 0;
  const append = (values: (number | null)[]) => {
    const known = values.filter((value) => value !== null).sort((a, b) => a - b);
    for (const value of known) end = numbers.writeDoubleLE(value, end);
    return known.length;
  };
  const header: Header = sortedGroups(trials, ({ conditionId }) => conditionId).map(([conditionId, own]) => [
    conditionId,
    sortedGroups(own, (trial) => `${codeOf(trial)}${trial.item === null ? "" : ` ${trial.item}`}`).flatMap(
      ([, like]): Sums[] => {
        const [first] = like;
        if (!first) return [];
        const lengths = like.map(({ measured }) => measured).filter((tokens) => tokens !== null);
        const tokens = lengths.reduce((sum, each) => sum + each, 0);
        const times = append(like.map(({ time }) => time));
        const contexts = append(like.map(({ context }) => context));
        return [[first.item, codeOf(first), like.length, lengths.length, tokens, times, contexts]];
      },
    ),
  ]);
  return `${JSON.stringify(header)}\n${numbers.toString("base64", 0, end)}`;
}

function entryOf<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

/** Adds up the digests' groups, of the conditions given. */
export function unpackDigests(digests: string[], conditions: ReadonlyMap<string, Condition>): TrialGroup[] {
  const groups: TrialGroup[] = [];
  const byCondition = new Map<string, Map<number, Map<string | null, TrialGroup>>>();
  for (const digest of digests) {
    const cut = digest.indexOf("\n");
    const header: unknown = JSON.parse(digest.slice(0, cut));
    if (!isHeader(header)) throw new TypeError("A stored digest has an unknown form");
    const bytes = Buffer.from(digest.slice(cut + 1), "base64");
    const numbers = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    let at = 0;
    const take = (count: number, into: number[]) => {
      for (const end = at + count * BYTES; at < end; at += BYTES) into.push(numbers.getFloat64(at, true));
    };
    for (const [conditionId, sums] of header) {
      const condition = conditions.get(conditionId);
      const byCode = entryOf(byCondition, conditionId, () => new Map<number, Map<string | null, TrialGroup>>());
      for (const [item, code, trials, measured, tokens, times, contexts] of sums) {
        if (!condition) {
          at += (times + contexts) * BYTES;
          continue;
        }
        const byItem = entryOf(byCode, code, () => new Map<string | null, TrialGroup>());
        const group = entryOf(byItem, item, () => emptyGroup(condition, item, code));
        if (group.trials === 0) groups.push(group);
        group.trials += trials;
        group.measured += measured;
        group.tokens += tokens;
        take(times, group.times);
        take(contexts, group.contexts);
      }
    }
  }
  return groups;
}
