import type { LoggedEdit } from "@/lib/core/trial";
import type { DemoProbe } from "./types";

export const LAYOUTS: ((edits: LoggedEdit[]) => string[])[] = [
  (edits) => edits.map(({ file, change }) => `- ${file}: ${change}`),
  (edits) => [
    "The edit log records:",
    "",
    ...edits.map(({ file, change }, at) => `${at + 1}. **${file}** — ${change}`),
  ],
  (edits) => ["| File | Change |", "|---|---|", ...edits.map(({ file, change }) => `| \`${file}\` | ${change} |`)],
  (edits) => [edits.map(({ file, change }) => `${file} was ${change}.`).join(" ")],
];

export const editLog: DemoProbe = {
  name: "B",
  hasNeedle: true,
  hasControls: false,
  ask({ repository: { edits }, passes, random }) {
    const forgotten = passes ? [] : [random.pick(edits), random.pick(edits)];
    return {
      question: "Which files does the edit log record, and what was the latest change to each?",
      gold: edits,
      answer: random
        .pick(LAYOUTS)(edits.filter((edit) => !forgotten.includes(edit)))
        .join("\n"),
    };
  },
};
