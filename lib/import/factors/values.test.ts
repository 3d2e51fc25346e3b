import fc from "fast-check";
import { expect, it } from "vitest";
import { factorValue, freeName, parseFactor, parseFactors } from "./values";

it.each([
  ["0.7", [0.7, "0.70", " .7 ", "0,7", "7e-1"]],
  ["1000", [1000, "1000.0", "1e+03"]],
  ["0", [0, -0, "0.0", "-0"]],
  ["true", [true, "True", "TRUE"]],
  ["007", ["007"]],
  ["12345678901234567891", ["12345678901234567891"]],
  ["1.2.3", ["1.2.3"]],
  ["-", ["-"]],
  ["none", ["none"]],
  ["a b", ["a\nb", " a  b"]],
  ["é", ["é", "e\u0301"]],
  ['{"a":1,"b":2}', [{ b: 2, a: 1 }]],
  [undefined, [undefined, null, "", " ", "NaN"]],
])("spells %s one way", (value, spellings) => {
  expect(spellings.map(factorValue)).toEqual(spellings.map(() => value));
});

it("keeps apart values that differ only in what cannot be stored", () => {
  const long = "x".repeat(300);
  expect(new Set([`${long}a`, `${long}b`, "a\0", "a\x01", "a\ud800"].map(factorValue)).size).toBe(5);
});

it("makes any text short, storable and stable", () => {
  const unit = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 300, size: "max" }), (text) => {
      const value = factorValue(text) ?? "";
      expect(value).not.toMatch(/[\p{Cc}\p{Cs}]/u);
      expect(value.length).toBeLessThanOrEqual(200);
      expect(factorValue(value) ?? "").toBe(value);
    }),
    { seed: 1 },
  );
});

it.each([
  ["Prompt Style", "prompt_style", "Prompt Style"],
  ["metadata.topP", "top_p", "metadata.topP"],
  ["t=a=b", "t", "a=b"],
])("reads %s as the factor %s", (text, name, column) => {
  expect(parseFactor(text)).toEqual({ name, column });
});

it.each([
  [["config.level"], /cannot be named "level".*config_level=config.level/],
  [["model"], /use --map/],
  [["Bad Name=x"], /lower-case/],
  [["t="], /needs the name of a column/],
  [["a.k", "b.k"], /would both be the factor k/],
])("refuses %j", (texts, message) => {
  expect(() => parseFactors(texts)).toThrow(message);
});

it("finds a free name for any column", () => {
  expect([freeName("a.k", []), freeName("a.k", ["k"]), freeName("level", [])]).toEqual(["k", "a_k", "setting_level"]);
});
