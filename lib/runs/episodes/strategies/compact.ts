import { tokensIn } from "@/lib/core/condition";
import { valueLabel } from "@/lib/core/labels";
import { entry, sizeOf } from "../conversation";
import { type Moment, orderEntry, type Strategy, type StrategyKind } from "./types";

const REQUEST =
  "Write a summary of this conversation. It will replace the conversation, so keep everything that later work orders may need.";

function compactingWhen(isDue: (moment: Moment) => boolean): Strategy["prepare"] {
  return function* (moment) {
    const { system, history, order, counted } = moment;
    if (history.length === 0 || !isDue(moment)) return [...history, orderEntry(order)];
    const messages = [...history, entry("user", [counted(REQUEST)])];
    const summary = yield { purpose: "summary", turn: order.turn, system, messages };
    return [orderEntry(order, counted("Your summary of the conversation so far:"), summary)];
  };
}

/** The model summarises, and goes on from the summary: past a size, or where a stage of the task ends. */
export const compact: StrategyKind = {
  name: "compact",
  usage: "compact:TOKENS, compact:boundary",
  parse(setting = "") {
    if (setting === "boundary")
      return { title: "Compacting between stages", prepare: compactingWhen(({ order }) => order.opensStage) };
    const size = tokensIn(setting);
    if (size === null) return null;
    return {
      title: `Compacting past ${valueLabel("length", String(size))} tokens`,
      interval: { size, unit: "tokens" },
      prepare: compactingWhen(({ system, history }) => sizeOf({ system, messages: history }) > size),
    };
  },
};
