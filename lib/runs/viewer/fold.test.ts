import { expect, test } from "vitest";
import { countCharacters } from "@/lib/core/text";
import { foldedRange, joinFiller } from "./fold";

const part = (kind, start, end) => ({ kind, label: kind, start, end });

test("a fold never cuts a character in two, and ends when the two sides meet", () => {
  const text = "😀".repeat(1000);
  const whole = part("filler", 0, text.length);
  expect(foldedRange(text, whole, { head: 101, tail: 101 })).toEqual({ from: 102, to: 1900 });
  expect(foldedRange(text, whole, { head: 4101, tail: 101 })).toBeNull();
  expect(countCharacters(text)).toBe(1000);
});

test("only adjoining filler is joined", () => {
  const needles = [part("needle", 9, 12), part("needle", 12, 15)];
  expect(joinFiller([part("filler", 0, 4), part("filler", 4, 9), ...needles])).toEqual([
    part("filler", 0, 9),
    ...needles,
  ]);
});

test("a fold starts and ends with a line", () => {
  const text = "one line of filler\r\n".repeat(100);
  const { from, to } = foldedRange(text, part("filler", 0, text.length), { head: 107, tail: 107 });
  expect(text.slice(from, to)).toMatch(/^(one line of filler\r\n)+$/);
});
