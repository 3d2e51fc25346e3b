import { entry } from "../conversation";
import { orderEntry, type StrategyKind, turnsIn } from "./types";

export const COMPLETION_MARKER = "TASK COMPLETE";

/** Only a line of its own is a claim. A note such as "write TASK COMPLETE at the end" is not. */
const CLAIM = new RegExp(`^[ \\t*_\`#]*${COMPLETION_MARKER}[ \\t*_\`.!\\r]*$`, "m");

const REQUEST =
  "Write the new contents of your notes file. You will start afresh with only your instructions and this file, so keep everything that later work orders may need.";

const everySo = (turns: number) => (turns === 1 ? "every turn" : `every ${turns} turns`);

/**
 * A loop of short sessions, with the state in a file that the model keeps. It ends on the completion marker, or at the
 * iteration limit, which is as many sessions as the work orders need.
 */
export const reset: StrategyKind = {
  name: "reset",
  usage: "reset:TURNS",
  parse(setting) {
    const size = turnsIn(setting);
    if (size === null) return null;
    return {
      title: `Resetting ${everySo(size)}`,
      interval: { size, unit: "turns" },
      instructions:
        `You start afresh ${everySo(size)}, with only these instructions and a notes file that you keep. ` +
        `When you have answered the last work order, and no sooner, add the line ${COMPLETION_MARKER}.`,
      *prepare({ system, history, order, counted }) {
        if (CLAIM.test(history.at(-1)?.content ?? "")) return "complete";
        if (order.turn === 1 || (order.turn - 1) % size !== 0) return [...history, orderEntry(order)];
        const messages = [...history, entry("user", [counted(REQUEST)])];
        const notes = yield { purpose: "notes", turn: order.turn, system, messages };
        return CLAIM.test(notes.text) ? "complete" : [orderEntry(order, counted("Your notes file:"), notes)];
      },
    };
  },
};
