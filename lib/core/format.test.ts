import { expect, it } from "vitest";
import { percent, scoreText } from "./format";
import { displayText } from "./text";

it.each([
  [0.996, 0, "99.6"],
  [0.99996, 1, "99.996"],
  [0.004, 0, "0.4"],
  [1, 1, "100"],
  [2 / 3, 0, "67"],
])("prints %d to %d places as %s", (share, digits, text) => {
  expect(percent(share, digits)).toBe(text);
});

it("shows control characters without moving the text after them", () => {
  expect(displayText("a\0\x1b[2J\ud800\u202e\r\nb")).toBe("a␀␛[2J\ufffd\ufffd\r\nb");
});

it.each([
  [80 / 11, "7.27"],
  [0.1 + 0.2, "0.3"],
  [1 / 30, "0.0333"],
  [9.999, "9.999"],
  [7, "7"],
])("prints the score %d as %s", (score, text) => {
  expect(scoreText(score)).toBe(text);
});
