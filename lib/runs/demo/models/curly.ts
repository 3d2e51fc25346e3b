import { type SimulatedModel, SLIP_CHANCE, strain } from "./behaviour";

const CURLY_AT_FIRST = 0.03;
const CURLY_AT_LAST = 0.85;

/** The scorer artifact of Jagtap (2026), made to grow with length. */
export const curly: SimulatedModel = {
  name: "sim-curly",
  description: "Always keeps the rule, but a naive scorer misses its curly “can’t”, so it only seems to rot.",
  failureChance: ({ probe }) => (probe === "C" || probe === "C2" ? 0 : SLIP_CHANCE),
  curlyChance: ({ length }) => CURLY_AT_FIRST + strain(length) * (CURLY_AT_LAST - CURLY_AT_FIRST),
};
