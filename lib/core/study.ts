import { type BuiltIn, type Dimension, entriesOf, isOwnFactor, type TrialDimension } from "./condition";
import { UserError } from "./errors";
import type { OwnFactor } from "./factors";

export const CHANGE_KINDS = ["import", "rescore", "setting", "review"] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface Study {
  id: number;
  slug: string;
  title: string | null;
  description: string | null;
  sequence: number;
  factors: OwnFactor[];
}

export interface StudySummary extends Omit<Study, "id"> {
  trials: number;
  models: number;
  /** Some or all of its trials are simulated. */
  simulated: boolean;
  simulatedTrials: number;
  openFlags: number;
  /** Its transcripts, subagents included. */
  threads: { all: number; subagents: number; simulated: number };
  /** The choice of verdict changes a number. A log that gives no outcomes at all does not count as differing. */
  verdictsDiffer: boolean;
}

export const onlyTranscripts = ({ trials, threads }: StudySummary) => trials === 0 && threads.all > 0;

/**
 * The values that each dimension takes in a study, in display order, runs oldest first. Items and seeds can be very
 * many, so of them it holds only a few.
 */
export type FactorValues = Record<BuiltIn | TrialDimension, string[]> & Partial<Record<Dimension, string[]>>;

/** A menu lists no more of a factor's values than this. The reader types to find the rest. */
export const MOST_VALUES_LISTED = 300;

export const NO_VALUES: FactorValues = {
  model: [],
  probe: [],
  length: [],
  position: [],
  mode: [],
  composition: [],
  variant: [],
  unit: [],
  run: [],
  item: [],
  seed: [],
};

export const valuesIn = (values: FactorValues, dimension: Dimension) => values[dimension] ?? [];

const MOST_VALUES_LINKED = 100;

/** Values for a link to filter by, or none where they are too many for an address. */
export const linkable = (values: string[]) => (values.length > MOST_VALUES_LINKED ? [] : values);

/** A list this long may have been cut by `listedValues`, so only the server can find a value. */
export const isCut = (listed: string[]) => listed.length > MOST_VALUES_LISTED;

/** For a page: of each dimension, one more value than a menu lists, and any that `named` gives. Of runs, the latest. */
export function listedValues(values: FactorValues, named: (dimension: Dimension) => string[] = () => []): FactorValues {
  const listed = entriesOf(values).map(([dimension, all]): [Dimension, string[]] => {
    const wanted = new Set(named(dimension));
    const rank = (place: number) => (dimension === "run" ? all.length - 1 - place : place);
    return [dimension, all.filter((value, place) => rank(place) <= MOST_VALUES_LISTED || wanted.has(value))];
  });
  return { ...values, ...Object.fromEntries(listed) };
}

/** The study's own factors, in its order. */
export const ownFactorsIn = (values: FactorValues) => Object.keys(values).filter(isOwnFactor);

/** An episode's turns are pooled, as items are. */
export const TURN = "turn";

/** The strategy that the others are measured against. */
export const CONTINUOUS = "continuous";

/** Whether it has episodes, from rotmap or a file. A factor named `strategy` may also be of single questions. */
export function hasStrategies(values: FactorValues): boolean {
  const given = (name: Dimension) => valuesIn(values, name).filter(Boolean);
  return given("strategy").includes(CONTINUOUS) || (given("strategy").length > 0 && given(TURN).length > 0);
}

/** The own factors that a view keeps apart, unless they are in its `pool`. */
export const splittingFactors = (values: FactorValues, pool: readonly Dimension[] = []) =>
  ownFactorsIn(values).filter((name) => name !== TURN && !pool.includes(name) && valuesIn(values, name).length > 1);

export function isSlug(text: string): boolean {
  return /^[a-z0-9][a-z0-9._-]{0,63}$/i.test(text);
}

export function checkSlug(slug: string): void {
  if (isSlug(slug)) return;
  throw new UserError(
    "invalid",
    `"${slug}" cannot name a study. Use up to 64 letters, digits, dots, hyphens and underscores, starting with a letter or digit.`,
  );
}

export const MAX_TITLE_LENGTH = 120;
export const MAX_DESCRIPTION_LENGTH = 2000;
export const MAX_NAME_LENGTH = 80;

export const NAMEABLE = ["model", "probe"] as const;
export type Nameable = (typeof NAMEABLE)[number];

/** What pages show in place of a value. URLs, the API and exports keep the value. */
export interface DisplayName {
  factor: Nameable;
  value: string;
  name: string;
}
