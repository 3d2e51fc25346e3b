import fc from "fast-check";
import { expect, it } from "vitest";
import { readAll } from "../testing";
import { CSV_HEADER, csvLines, escapeFormula, exportRow } from "./write";

it("lets no text start a formula, by an escape that can be undone", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."'=+-@\t\r a1"), maxLength: 4 });
  fc.assert(
    fc.property(texts, (text) => {
      expect(escapeFormula(text)).not.toMatch(/^[=+\-@\t\r]/);
      expect(escapeFormula(text).replace(/^'(?='*[=+\-@\t\r])/, "")).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

it("escapes text but not numbers, and tells empty from missing", async () => {
  const { trials } = await readAll('{"model":"@m","answer":"","gold":"=1","score":-1,"score_min":-2}');
  const outcomes = { logged: "fail", rescored: "fail", reviewed: "pass" };
  const cells = csvLines([exportRow({ trial: trials[0], outcomes, excluded: null, decisions: [], flags: [] })]).split(
    ",",
  );
  const row = Object.fromEntries(CSV_HEADER.split(",").map((column, index) => [column, cells[index]]));
  expect(row).toMatchObject({
    model: `"'@m"`,
    gold: `"'=1"`,
    score: "-1",
    answer: '""',
    question: "",
    reviewed: '"pass"',
  });
});
