export interface Situation {
  probe: string;
  /** In tokens. */
  length: number;
  position: string;
}

/** A made-up model, known by how often it goes wrong when the needle is present. */
export interface SimulatedModel {
  name: string;
  failureChance(situation: Situation): number;
  /** How often it types curly apostrophes when it answers about the standing rule. */
  curlyChance?(length: number): number;
  /** In an episode, how often it leaves out of a summary, note or report something that it knows. */
  noteLoss?: number;
}

/** Slips at any length, rare enough that a hundred trials a length can exclude a five-point drop. */
const SLIP_CHANCE = 0.0004;

const EASY_LENGTH = 5_000;
const HARD_LENGTH = 150_000;

/** 0 up to 5k tokens and 1 from 150k. It is convex in log length, so that damage starts slowly. */
function strain(length: number): number {
  const share = Math.log(length / EASY_LENGTH) / Math.log(HARD_LENGTH / EASY_LENGTH);
  return Math.min(1, Math.max(0, share)) ** 2;
}

/** Holds at every length and position. */
const steady: SimulatedModel = {
  name: "sim-steady",
  failureChance: () => SLIP_CHANCE,
};

/** Counting needs every note, so it suffers more than recalling one. */
const WORST_COUNTING = 0.65;
const WORST_OTHERWISE = 0.45;

/** Falls with length in every position, even with the needle next to the question. */
export const rotting: SimulatedModel = {
  name: "sim-rotting",
  failureChance: ({ probe, length }) =>
    SLIP_CHANCE + strain(length) * (probe === "B2" ? WORST_COUNTING : WORST_OTHERWISE),
};

/** The lopsided U of Liu et al. (2024), "Lost in the Middle". */
const WORST_BY_POSITION = new Map([
  ["front", 0.06],
  ["mid", 0.75],
]);

/** Loses a needle in the middle of a long context, and keeps one at the end. */
const lostMiddle: SimulatedModel = {
  name: "sim-lost-middle",
  failureChance: ({ length, position }) => SLIP_CHANCE + strain(length) * (WORST_BY_POSITION.get(position) ?? 0),
};

const CURLY_AT_FIRST = 0.03;
const CURLY_AT_LAST = 0.85;

/**
 * Always keeps the rule, but a naive scorer misses its curly “can’t”, so it only seems to rot. This is the scorer
 * artifact of Jagtap (2026), made to grow with length.
 */
const curly: SimulatedModel = {
  name: "sim-curly",
  failureChance: ({ probe }) => (probe === "C" || probe === "C2" ? 0 : SLIP_CHANCE),
  curlyChance: (length) => CURLY_AT_FIRST + strain(length) * (CURLY_AT_LAST - CURLY_AT_FIRST),
};

/** Those that differ on single questions, and so fill the demo's heatmap. */
export const SIMULATED_MODELS: readonly SimulatedModel[] = [steady, rotting, lostMiddle, curly];

/** As steady as `sim-steady`, but it keeps poor notes, so any strategy that rests on them harms it. */
const poorNotes: SimulatedModel = { ...steady, name: "sim-poor-notes", noteLoss: 0.5 };

export const CALLABLE_MODELS: readonly SimulatedModel[] = [...SIMULATED_MODELS, poorNotes];
