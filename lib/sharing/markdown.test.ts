import { expect, it } from "vitest";
import { namerOf } from "@/lib/core/labels";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { markdownLine, markdownTable } from "./markdown";

const site = { origin: "http://localhost", study: "s", namer: namerOf([], {}) };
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

it("shows a display name, and links by the value", () => {
  const namer = namerOf([{ factor: "model", value: "m", name: "Ours" }], {});
  const text = markdownTable({ ...site, namer }, { ...DEFAULT_VIEW, filters: { model: ["m"] } }, numbers("m", false));
  expect(text).toContain("[model Ours](http://localhost/s/s?model=m)");
  expect(text).toMatch(/\| \[Ours\]\(.*cell=model:m\)/);
});

it("carries the pass mark, and names a mean score where the view shows one", () => {
  const score = { mean: 80 / 11, min: 1, max: 10, graded: 24, mixed: false };
  const graded = (at) => [{ ...counts, at, score, passMark: 7 }];
  const marked = { cells: graded({ model: "m" }), totals: graded({ mode: "present" }), simulated: false };
  expect(markdownLine(site, DEFAULT_VIEW, marked)).toContain("[44.7, 84.4], pass mark 7 on 1–10 (");
  const text = markdownTable(site, { ...DEFAULT_VIEW, color: "score" }, marked);
  expect(text).toContain("mean score 7.27 on 1–10, pass mark 7 on 1–10");
  expect(text).toMatch(/\| Mean score \|[^]*\| 7.27 on 1–10 \|/);
});
