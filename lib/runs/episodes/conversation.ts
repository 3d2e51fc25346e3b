import type { Purpose } from "@/lib/core/episode";
import type { Counted } from "../context/v1/filler";
import type { Message } from "../providers/types";

/** A stretch of a message. `output` is a turn's bulky tool output, or what stands for it. */
export interface Part extends Counted {
  output?: { turn: number };
}

export interface Entry extends Message {
  parts: Part[];
  tokens: number;
}

export const tokensOf = (parts: readonly { tokens: number }[]) => parts.reduce((sum, { tokens }) => sum + tokens, 0);

export function entry(role: Message["role"], parts: Part[]): Entry {
  return { role, parts, content: parts.map(({ text }) => text).join("\n\n"), tokens: tokensOf(parts) };
}

/** One call that an episode wants made. Its messages alternate, and start and end with the user's. */
export interface Request {
  purpose: Purpose;
  turn: number;
  system: Counted;
  messages: Entry[];
}

export const sizeOf = ({ system, messages }: Pick<Request, "system" | "messages">) =>
  system.tokens + tokensOf(messages);

/** All of a request as one text: what is hashed and shown. */
export function textOf({ system, messages }: Request): string {
  return [`[system]\n${system.text}`, ...messages.map(({ role, content }) => `[${role}]\n${content}`)].join("\n\n");
}

/** What the model wrote, with the labels of the lines that were wrong. It never holds an expected answer. */
export interface Written extends Counted {
  wrong: string[];
}

/** Work that yields each call that it needs, and is given the reply. So the same code plays, replays and estimates. */
export type Steps<Result> = Generator<Request, Result, Written>;
