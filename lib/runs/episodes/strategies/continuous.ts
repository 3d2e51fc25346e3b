import { orderEntry, ready, type Strategy, type StrategyKind } from "./types";

const strategy: Strategy = {
  title: "One long run",
  prepare: ({ history, order }) => ready([...history, orderEntry(order)]),
};

/** Everything stays. The others are measured against it. */
export const continuous: StrategyKind = {
  name: "continuous",
  usage: "continuous",
  parse: (setting) => (setting === undefined ? strategy : null),
};
