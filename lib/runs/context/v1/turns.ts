import type { Gold } from "@/lib/core/trial";
import type { Segment } from "../types";

/*
 * A turn starts with a letter and ends with a blank line. Neither tokenizer merges across such a boundary, so the
 * turns' token counts add up to exactly that of the whole text.
 */
export const user = (text: string) => `User: ${text}\n\n`;
export const assistant = (text: string) => `Assistant: ${text}\n\n`;
export const tool = (command: string, lines: string[]) => `Tool: $ ${command}\n${lines.join("\n")}\n\n`;

export interface Block extends Pick<Segment, "kind" | "label"> {
  text: string;
}

export const distractor = (label: string, text: string): Block => ({ kind: "distractor", label, text });
export const needle = (label: string, text: string): Block => ({ kind: "needle", label, text });

/** What a probe puts into a context. */
export interface Material {
  question: string;
  gold: Gold;
  /** The needle's parts in order, each with the distractors that stay just before it. */
  parts: Block[][];
  /** The probe's own additions to the structured load. */
  load: Block[];
  /** Directly before the question. */
  closing: Block[];
}
