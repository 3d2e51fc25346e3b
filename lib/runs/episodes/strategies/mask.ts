import { plural } from "@/lib/core/format";
import { entry, type Part } from "../conversation";
import { orderEntry, ready, type StrategyKind, turnsIn } from "./types";

/** Old tool output is dropped. Work orders and the model's replies stay. */
export const mask: StrategyKind = {
  name: "mask",
  usage: "mask:TURNS",
  parse(setting) {
    const size = turnsIn(setting);
    if (size === null) return null;
    return {
      title: `Dropping tool output after ${plural(size, "turn")}`,
      interval: { size, unit: "turns" },
      instructions: `Tool output is removed once it is more than ${plural(size, "turn")} old. Your replies stay, so add a line with whatever you may need from it.`,
      prepare({ history, order, counted }) {
        const isOld = ({ output }: Part) => output !== undefined && order.turn - output.turn > size;
        const masked = (part: Part) => (isOld(part) ? counted("[tool output removed]") : part);
        const kept = history.map((each) => (each.parts.some(isOld) ? entry(each.role, each.parts.map(masked)) : each));
        return ready([...kept, orderEntry(order)]);
      },
    };
  },
};
