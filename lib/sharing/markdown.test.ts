import { expect, it } from "vitest";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { markdownLine, markdownTable } from "./markdown";

const site = { origin: "http://localhost", study: "s" };
const counts = { n: 24, passed: 16, errors: 1, unscored: 0, estimate: { accuracy: 2 / 3, lower: 0.447, upper: 0.844 } };
const numbers = (model, simulated) => ({
  cells: [{ ...counts, at: { model } }],
  totals: [{ ...counts, at: { mode: "present" } }],
  simulated,
});

it("gives a cell as one line", () => {
  expect(markdownLine(site, { ...DEFAULT_VIEW, cell: { model: "m" } }, numbers("m", false))).toBe(
    "[m](http://localhost/s/s?cell=model:m): 16/24 (and 1 error), 66.7% [44.7, 84.4] (exact 95% bounds, reviewed verdict, study s)",
  );
});

it("keeps a name inside its link and its column, and marks simulated data", () => {
  const lines = markdownTable(site, DEFAULT_VIEW, numbers("a|b](x) <i>", true)).split("\n");
  expect(lines[0]).toContain("**simulated data**");
  expect(lines.at(-1)).toBe(
    String.raw`| [a\|b\](x) \<i\>](http://localhost/s/s?cell=model:a%7Cb%5D%28x%29%20%3Ci%3E) | 16/24 (and 1 error) | 66.7% | [44.7, 84.4] | reviewed |`,
  );
});
