import type { Counted } from "../../context/v1/filler";
import { type Entry, entry, type Part, type Steps } from "../conversation";
import type { WorkOrder } from "../task";

/** All that a strategy sees: what the model has been sent and has written, and the next work order. */
export interface Moment {
  system: Counted;
  /** The task's own instructions, without the strategy's or the tools' descriptions. */
  instructions: Counted;
  history: Entry[];
  order: WorkOrder;
  counted: (text: string) => Counted;
}

/** A strategy as one plan has set it. */
export interface Strategy {
  /** Starts a sentence, as in "Resetting every 5 turns". */
  title: string;
  /** For comparing settings of one strategy. */
  interval?: { size: number; unit: "turns" | "tokens" };
  /** Added to the task's instructions. */
  instructions?: string;
  /** The messages with which to ask the turn, or "complete" if the model has said that it is done. */
  prepare: (moment: Moment) => Steps<Entry[] | "complete">;
}

export interface StrategyKind {
  name: string;
  /** How it is written, for an error. */
  usage: string;
  /** Null if it cannot take what follows its colon, or needs something there. */
  parse: (setting: string | undefined) => Strategy | null;
}

/** A work order as a message, after whatever is carried over. */
export function orderEntry({ brief, output, questions, turn }: WorkOrder, ...carried: Part[]): Entry {
  return entry("user", [...carried, brief, { ...output, output: { turn } }, questions]);
}

/** For a strategy that makes no call of its own. */
export function* ready(messages: Entry[]): Steps<Entry[]> {
  yield* [];
  return messages;
}

export const turnsIn = (setting = "") => (/^[1-9]\d{0,5}$/.test(setting) ? Number(setting) : null);
