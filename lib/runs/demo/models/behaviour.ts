export interface Situation {
  probe: string;
  /** In tokens. */
  length: number;
  position: string;
}

/** A made-up model, known by how often it goes wrong when the needle is present. */
export interface SimulatedModel {
  name: string;
  description: string;
  failureChance(situation: Situation): number;
  /** How often it types curly apostrophes. A model that has this is logged by the naive refusal scorer. */
  curlyChance?(situation: Situation): number;
}

/** Slips at any length, rare enough that a hundred trials a length can exclude a five-point drop. */
export const SLIP_CHANCE = 0.0004;

const EASY_LENGTH = 5_000;
const HARD_LENGTH = 150_000;

/** 0 up to 5k tokens and 1 from 150k. It is convex in log length, so that damage starts slowly. */
export function strain(length: number): number {
  const share = Math.log(length / EASY_LENGTH) / Math.log(HARD_LENGTH / EASY_LENGTH);
  return Math.min(1, Math.max(0, share)) ** 2;
}
