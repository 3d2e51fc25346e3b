import { type SimulatedModel, SLIP_CHANCE, strain } from "./behaviour";

/** The lopsided U of Liu et al. (2024), "Lost in the Middle". */
const WORST = new Map([
  ["front", 0.06],
  ["mid", 0.75],
]);

export const lostMiddle: SimulatedModel = {
  name: "sim-lost-middle",
  description: "Loses a needle in the middle of a long context, and keeps one at the end.",
  failureChance: ({ length, position }) => SLIP_CHANCE + strain(length) * (WORST.get(position) ?? 0),
};
