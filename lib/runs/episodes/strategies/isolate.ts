import { entry } from "../conversation";
import type { Strategy, StrategyKind } from "./types";

const REQUEST =
  "This is not a work order. Write a short report of the tool output above. Only your report will be kept, so include everything that later work orders may need.";

const strategy: Strategy = {
  title: "Reading tool output in a separate call",
  *prepare({ instructions, history, order, counted }) {
    const messages = [entry("user", [order.output, counted(REQUEST)])];
    const report = yield { purpose: "report", turn: order.turn, system: instructions, messages };
    return [
      ...history,
      entry("user", [order.brief, counted("A helper's report of the tool output:"), report, order.questions]),
    ];
  },
};

/** A separate call reads each bulky output, and only its report enters the main context. */
export const isolate: StrategyKind = {
  name: "isolate",
  usage: "isolate",
  parse: (setting) => (setting === undefined ? strategy : null),
};
