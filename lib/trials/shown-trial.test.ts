import { expect, it } from "vitest";
import { shownTrial } from "./shown-trial";

const hay = (length) => "h😀y ".repeat(length / 5);
const trialOf = (answer, spans = [], more = {}) => ({
  ...{ answer, question: null, gold: null, error: null, record: { answer }, decisions: [{ spans }] },
  ...more,
});
const rangeOf = (text, part) => ({ start: text.indexOf(part), end: text.indexOf(part) + part.length });
const cut = (text, { start, end }) => text.slice(start, end);

it("leaves a long answer of plain words whole", () => {
  const answer = "Let me think. ".repeat(10_000);
  expect(shownTrial(trialOf(answer), null)).toMatchObject({ answer, gaps: {} });
});

it("keeps the evidence, the cause and a match in their places, and counts what it leaves out", () => {
  const answer = `Start ${hay(4e5)}It is 42.${hay(4e5)}can’t${hay(4e5)}a Zebra${hay(4e5)} end`;
  const cause = { ranges: [rangeOf(answer, "’")] };
  const shown = shownTrial(trialOf(answer, [rangeOf(answer, "It is 42.")]), cause, "zebra");
  expect(cut(shown.answer, shown.decisions[0].spans[0])).toBe("It is 42.");
  expect(cut(shown.answer, shown.cause.ranges[0])).toBe("’");
  expect(shown.answer).toMatch(/^Start .* end$/);
  expect(shown.answer).toContain("a Zebra");
  expect(shown.answer.isWellFormed()).toBe(true);

  const words = shown.gaps.answer.map((gap) => cut(shown.answer, gap));
  const leftOut = words.reduce((sum, each) => sum + Number(each.replace(/\D/g, "")), 0);
  expect(words).toHaveLength(4);
  expect([...shown.answer].length - words.join("").length + leftOut).toBe([...answer].length);
});

it("keeps both ends of evidence that is itself very long", () => {
  const answer = `${hay(1e5)}<${hay(4e5)}>${hay(1e5)}`;
  const shown = shownTrial(trialOf(answer, [{ start: 1e5, end: 5e5 + 2 }]), null);
  expect(cut(shown.answer, shown.decisions[0].spans[0])).toMatch(/^<.*left out.*>$/);
});

it("is small however long each text is", () => {
  const text = hay(5e5);
  const shown = shownTrial(trialOf(text, [], { question: text, gold: [text], error: text }), null);
  expect(Object.keys(shown.gaps)).toEqual(["answer", "question", "gold", "error"]);
  expect(JSON.stringify(shown).length).toBeLessThan(20_000);
});
