import { type SimulatedModel, SLIP_CHANCE } from "./behaviour";

export const steady: SimulatedModel = {
  name: "sim-steady",
  description: "Holds at every length and position.",
  failureChance: () => SLIP_CHANCE,
};
