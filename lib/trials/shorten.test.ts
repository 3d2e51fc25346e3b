import { expect, test } from "vitest";
import { shortenRecord } from "./shorten";

test("a small record is left as it is", () => {
  const record = { a: [1, null, { b: "text" }], c: true };
  expect(shortenRecord(record)).toEqual({ record, shortened: false });
});

test.each([
  ["one long string", "😀".repeat(1e6)],
  ["many short ones", Array.from({ length: 1e5 }, (_, index) => [`k${index}`, index])],
])("%s shrinks, and the fields after it stay", (_name, prompt) => {
  const { record, shortened } = shortenRecord({ prompt, output_tokens: 7 });
  expect([shortened, record.output_tokens]).toEqual([true, 7]);
  expect(JSON.stringify(record).length).toBeLessThan(50_000);
  expect(JSON.stringify(record)).toMatch(/more (characters|values)/);
});
