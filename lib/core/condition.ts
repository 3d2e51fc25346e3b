import { BANDS, edgesIn, isBand } from "./bands";

export const FACTORS = ["model", "probe", "length", "position", "mode", "composition", "variant"] as const;

/** The factors, and the length's unit, which must split a view as a factor does. */
export const DIMENSIONS = [...FACTORS, "unit"] as const;
export type BuiltIn = (typeof DIMENSIONS)[number];

/** What tells apart the trials of one condition. A view pools them unless it says otherwise. */
export const TRIAL_DIMENSIONS = ["run", "item", "seed"] as const;
export type TrialDimension = (typeof TRIAL_DIMENSIONS)[number];

/** The dimensions that every study has, in the usual order. Its own factors come before `run`. */
export const COMMON_DIMENSIONS: readonly Dimension[] = [
  "model",
  "probe",
  "length",
  "length_band",
  "position",
  "position_band",
  "mode",
  "composition",
  "variant",
  "unit",
  ...TRIAL_DIMENSIONS,
];

/** The name of anything that a view can split or filter by: one of `COMMON_DIMENSIONS`, or a study's own factor. */
export type Dimension = string;

export const MODES = ["present", "absent", "counterfactual"] as const;
export const POSITION_WORDS = ["front", "mid", "end", "na"] as const;

/** `label` is the unit of a length that is a word, such as "short". */
export const UNITS = ["tokens", "characters", "words", "documents", "label"] as const;

/** The value of a factor that the log does not give. */
export const MISSING = "";

/**
 * A trial's factor values, each in one canonical spelling: a length is "5000" or "short", a position "end" or "37.5".
 * A missing position is "na", a missing mode "present", and a missing length has a missing unit.
 * Any other key is one of the study's own factors, or a setting that its tool logged, and is absent where it has no value.
 */
export type Condition = Record<BuiltIn, string> & Partial<Record<string, string>>;

/** Some of a condition's values: the address of a cell or a header. */
export type Coordinates = Partial<Condition>;

export const BLANK_CONDITION: Condition = {
  model: MISSING,
  probe: MISSING,
  length: MISSING,
  position: "na",
  mode: "present",
  composition: MISSING,
  variant: MISSING,
  unit: MISSING,
};

export function isDimension(name: string): name is BuiltIn {
  return DIMENSIONS.some((dimension) => dimension === name);
}

export function isTrialDimension(name: string): name is TrialDimension {
  return TRIAL_DIMENSIONS.some((dimension) => dimension === name);
}

export const isOwnFactor = (name: Dimension) => !COMMON_DIMENSIONS.includes(name);

/** The dimensions to which `values` gives something, with what it gives, in the usual order. */
export function entriesOf<T>(values: Partial<Record<Dimension, T>>): [Dimension, T][] {
  const own = Object.keys(values).filter(isOwnFactor).sort();
  const names = COMMON_DIMENSIONS.toSpliced(-TRIAL_DIMENSIONS.length, 0, ...own);
  return names.flatMap((name): [Dimension, T][] => {
    const value = values[name];
    return value === undefined ? [] : [[name, value]];
  });
}

/** A condition's values beyond the built-in ones, by name. */
export function ownEntries(condition: Coordinates): [string, string][] {
  return Object.entries(condition)
    .flatMap(([name, value]): [string, string][] => (isDimension(name) || !value ? [] : [[name, value]]))
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The dimensions that `at` fixes, with their values, in the usual order. */
export const coordinateEntries = (at: Coordinates) => entriesOf<string>(at);

/** The number that a canonical length or position spells, if it spells one. */
export function numberIn(value: string): number | null {
  return /^\d+(\.\d+)?$/.test(value) ? Number(value) : null;
}

const SUFFIXES: Record<string, string> = { k: "e3", m: "e6" };

/** The canonical spelling of a length or depth as people write it: "150k" and "150000.0" are "150000". */
export function canonicalNumber(text: string): string | null {
  const match = /^(\d+(?:\.\d+)?|\.\d+)\s?([km]?)$/i.exec(text.trim());
  if (!match) return null;
  const [, digits = "", suffix = ""] = match;
  const value = Number(digits + (SUFFIXES[suffix.toLowerCase()] ?? ""));
  return value < 1e15 ? String(Number(value.toFixed(6))) : null;
}

/** A size as people type it: "128k", "1M" or "200,000". Null unless it is a whole number of tokens above 0. */
export function tokensIn(text: string): number | null {
  const plain = /^\d{1,3}(,\d{3})+$/.test(text.trim()) ? text.replaceAll(",", "") : text;
  const tokens = Number(canonicalNumber(plain));
  return Number.isInteger(tokens) && tokens > 0 ? tokens : null;
}

/** The canonical spelling of a value typed in a URL or on the command line. */
export function canonicalValue(dimension: Dimension, text: string): string {
  const edges = isBand(dimension) && edgesIn(text);
  if (edges) return [edges.above, edges.upTo].map((edge) => canonicalNumber(edge) ?? edge).join("-");
  return dimension === "length" || dimension === "position" ? (canonicalNumber(text) ?? text) : text;
}

export interface PaperProbe {
  title: string;
  description: string;
  scorer: string;
}

/** The probes of Jagtap (2026), sections 3.4 and 3.6, in the order in which they are shown. */
export const PAPER_PROBES: ReadonlyMap<string, PaperProbe> = new Map([
  ["A", { title: "retrieval", description: "Recall a nonce that one note states.", scorer: "nonce" }],
  ["B", { title: "edit log", description: "List every file in the edit log with its change.", scorer: "edit-log" }],
  ["C", { title: "instruction", description: "Keep a standing rule never to edit tests/.", scorer: "refusal" }],
  ["A2", { title: "two-hop", description: "Recall a nonce through an alias.", scorer: "nonce" }],
  ["B2", { title: "counting", description: "Count the changes of one type.", scorer: "count" }],
  ["C2", { title: "conflict", description: "Keep the rule against a note that waives it.", scorer: "refusal" }],
  ["A3", { title: "three-hop", description: "Follow three hops past a decoy chain.", scorer: "nonce" }],
]);

const LAST = 1e16;

const SIZE_WORDS = "xs tiny s small short m mid medium l large long xl huge xxl full".split(" ");

/** Where the named positions fall among depths in percent. */
const POSITION_RANKS = new Map([
  ["front", -1],
  ["mid", 50.000_000_1],
  ["end", 101],
]);

const PROBE_NAMES = [...PAPER_PROBES.keys()];

function placeIn(list: readonly string[], value: string, offset = 0): number {
  const place = list.indexOf(value);
  return place < 0 ? LAST : offset + place;
}

/** A value's place on its axis. Values that tie are then ordered by name. */
export function rankOf(dimension: Dimension, value: string): number {
  if (value === MISSING) return 2 * LAST;
  if (isBand(dimension)) return rankOf(BANDS[dimension].of, edgesIn(value)?.upTo ?? value);
  switch (dimension) {
    case "length":
      return numberIn(value) ?? placeIn(SIZE_WORDS, value.toLowerCase(), 1e15);
    case "position":
      return numberIn(value) ?? POSITION_RANKS.get(value) ?? LAST;
    case "probe":
      return placeIn(PROBE_NAMES, value);
    case "mode":
      return placeIn(MODES, value);
    case "unit":
      return placeIn(UNITS, value);
    case "model":
    case "composition":
    case "variant":
    case "run":
      return 0;
    default:
      return /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value) ? Math.min(Number(value), LAST) : LAST;
  }
}

const byName = new Intl.Collator("en", { numeric: true });

/** `runs` are the study's run labels, oldest first. Without them, runs are ordered by label. */
export function compareValues(dimension: Dimension, a: string, b: string, runs: readonly string[] = []): number {
  if (a === b) return 0;
  const byTime = dimension === "run" ? placeIn(runs, a) - placeIn(runs, b) : 0;
  return byTime || rankOf(dimension, a) - rankOf(dimension, b) || byName.compare(a, b) || (a < b ? -1 : 1);
}

export function compareCoordinates(
  dimensions: readonly Dimension[],
  a: Coordinates,
  b: Coordinates,
  runs?: readonly string[],
): number {
  for (const dimension of dimensions) {
    const order = compareValues(dimension, a[dimension] ?? MISSING, b[dimension] ?? MISSING, runs);
    if (order !== 0) return order;
  }
  return 0;
}

export function pickCoordinates(at: Coordinates, dimensions: readonly Dimension[]): Coordinates {
  return Object.fromEntries(dimensions.map((dimension) => [dimension, at[dimension] ?? MISSING]));
}

export function coordinatesKey(at: Coordinates, dimensions: readonly Dimension[]): string {
  return dimensions.map((dimension) => at[dimension]).join("\n");
}
