import type { DemoProbe } from "./types";

const NUMBER_WORDS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six"];

export function statingCount(count: number): string[] {
  return [`${count}`, `**${count}**`, `${NUMBER_WORDS[count] ?? count}.`, `The count is ${count}.`];
}

export const counting: DemoProbe = {
  name: "B2",
  hasNeedle: true,
  hasControls: false,
  ask({ repository: { history, counted }, passes, random }) {
    const gold = history.filter((edit) => edit.change === counted).length;
    const count = passes ? gold : gold + random.pick([-1, -1, 1]);
    const files = history.slice(0, count).map((edit) => edit.file);
    return {
      question: `How many files does the edit log record as ${counted}?`,
      gold: String(gold),
      answer: random.pick([
        ...statingCount(count),
        `Of the ${history.length} files in the log, ${count} ${count === 1 ? "was" : "were"} ${counted}.`,
        `${files.join(", ")}, so ${count}.`,
      ]),
    };
  },
};
