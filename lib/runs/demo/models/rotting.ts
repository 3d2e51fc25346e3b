import { type SimulatedModel, SLIP_CHANCE, strain } from "./behaviour";

/** Counting needs every note, so it suffers more than recalling one. */
const WORST_COUNTING = 0.65;
const WORST_OTHERWISE = 0.45;

export const rotting: SimulatedModel = {
  name: "sim-rotting",
  description: "Falls with length in every position, even with the needle next to the question.",
  failureChance: ({ probe, length }) =>
    SLIP_CHANCE + strain(length) * (probe === "B2" ? WORST_COUNTING : WORST_OTHERWISE),
};
