import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_JSON_OBJECTS, MAX_NESTING, MAX_RECORD_BYTES } from "../limits";
import { fileOf, jsonLines, readAll } from "../testing";
import { parseJson } from "./parse";

const SEED = { seed: 7 };
const GOOD = '{"model":"m","outcome":"pass"}';

const ENCODERS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(text, "utf16le"),
  (text) => Buffer.from(text, "utf16le").swap16(),
];

describe("JSON Lines", () => {
  it("reads the same answers in any encoding, line ending and chunk size", async () => {
    // U+0A0A and U+0A00 beside U+0100 put the bytes of a line feed inside and across UTF-16 code units.
    const answer = fc.oneof(fc.string({ unit: "binary" }), fc.constant("\u0100\u0a0a\u0a00\u0100\u2028\0\ud800"));
    const saved = fc.record({
      answers: fc.array(answer, { minLength: 1 }),
      encode: fc.constantFrom(...ENCODERS),
      bom: fc.constantFrom("", "\ufeff"),
      ending: fc.constantFrom("\n", "\r\n", "\n \n"),
      chunk: fc.integer({ min: 1, max: 70 }),
    });
    const property = fc.asyncProperty(saved, async ({ answers, encode, bom, ending, chunk }) => {
      const text = bom + answers.map((answer) => JSON.stringify({ model: "m", answer })).join(ending);
      const { trials, problems } = await readAll(fileOf(encode(text), {}, chunk));
      expect(problems).toEqual([]);
      expect(trials.map((trial) => trial.answer)).toEqual(answers);
    });
    await fc.assert(property, SEED);
  });

  it("finds the byte order of UTF-16 that is mostly digits and has no mark", async () => {
    const text = jsonLines({ model: "m", answer: "2026-04-23T20:23:58.989Z 019dbc03-79ee ".repeat(9) });
    for (const encode of ENCODERS)
      expect((await readAll(fileOf(encode(text)))).trials).toMatchObject([{ condition: { model: "m" } }]);
  });

  it("accounts for every line, whatever its bytes", async () => {
    const noise = fc
      .uint8Array()
      .map((bytes) => Buffer.from([0x7b, ...bytes.filter((byte) => byte !== 0x0a && byte !== 0x0d)]));
    const json = fc.json().map((text) => Buffer.from(text));
    const property = fc.asyncProperty(fc.array(fc.oneof(noise, json)), async (lines) => {
      const bytes = Buffer.concat([Buffer.from(GOOD), ...lines].flatMap((line) => [line, Buffer.from("\n")]));
      const { trials, problems } = await readAll(fileOf(bytes));
      expect(trials.length + problems.length).toBe(lines.length + 1);
      expect(problems.join("")).not.toMatch(/[\p{Cc}\p{Cs}]/u);
    });
    await fc.assert(property, SEED);
  });

  it("reports a bad first line, invalid UTF-8 and a cut last line by number", async () => {
    const bytes = Buffer.from(`oops\n\n{"model":"caf\xc3\xa9"}\n{"model":"caf\xe9"}\n[1]\n{"model":"m","ans`, "latin1");
    const { trials, problems } = await readAll(fileOf(bytes));
    expect(trials).toHaveLength(1);
    expect(problems).toEqual([
      expect.stringMatching(/^1: .*not valid JSON/),
      expect.stringMatching(/^4: .*not valid UTF-8/),
      expect.stringMatching(/^5: .*not a JSON object/),
      expect.stringMatching(/^6: .*cut off/),
    ]);
    expect((await readAll('{"model":"m","ans')).problems).toEqual([expect.stringMatching(/^1: .*cut off/)]);
  });

  it("refuses a record past a limit, and reads on", async () => {
    const deep = `{"model":"m","x":${"[".repeat(MAX_NESTING)}${"]".repeat(MAX_NESTING)}}`;
    const long = jsonLines({ model: "m", answer: "x".repeat(MAX_RECORD_BYTES) });
    const { trials, problems } = await readAll(`${deep}\n${long}${GOOD}`);
    expect(problems).toEqual([expect.stringMatching(/^1: .*100 levels/), expect.stringMatching(/^2: .*64 MB/)]);
    expect(trials).toHaveLength(1);
  });

  it("keeps apart integers that a double would merge", async () => {
    const { trials } = await readAll('{"model":"m","seed":9007199254740992}\n{"model":"m","seed":9007199254740993}');
    expect(trials.map((trial) => trial.seed)).toEqual(["9007199254740992", "9007199254740993"]);
  });

  it("reads Python's NaN as missing, and leaves strings alone", () => {
    const text = String.raw`[NaN, -Infinity, 1e999, 0.12345678901234568, "NaN \" [ 12345678901234567890 \\"]`;
    expect(parseJson(text)).toEqual([
      null,
      "-Infinity",
      "1e999",
      0.12345678901234568,
      'NaN " [ 12345678901234567890 \\',
    ]);
  });
});

it("refuses a record of more objects than the limit, but not text that looks like them", () => {
  const objects = `[${"{},".repeat(MAX_JSON_OBJECTS - 1)}{}]`;
  expect(() => parseJson(objects)).toThrow("more than the limit of 4,000,000 objects and lists");
  expect(parseJson(`"${objects}"`)).toHaveLength(objects.length);
});
