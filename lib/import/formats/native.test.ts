import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { FIELDS } from "./fields/fields";
import { fileOf, jsonLines, readAll } from "./testing";

const read = (row: object, options = {}) => readAll(jsonLines({ model: "m", ...row }), options);

describe("the native format", () => {
  it.each<[object, object]>([
    [{}, { outcome: "unscored", answer: null, condition: { position: "na", mode: "present", length: "", unit: "" } }],
    [{ length: "150k", position: "37.50%" }, { condition: { length: "150000", unit: "tokens", position: "37.5" } }],
    [
      { length: 0, length_unit: "documents", position: 0 },
      { condition: { length: "0", unit: "documents", position: "0" } },
    ],
    [{ length: "short" }, { condition: { length: "short", unit: "label" } }],
    [
      { outcome: false, answer: "", error: "" },
      { outcome: "fail", answer: "", error: null },
    ],
    [
      { outcome: "fail", error: { code: 429 }, scorer: "nonce" },
      { outcome: "error", error: '{"code":429}', scorer: null },
    ],
    [{ probe: "C", outcome: "fail" }, { scorer: null }],
    [
      { probe: "C", score: 0.5 },
      { scorer: null, outcome: "unscored", score: { value: 0.5, min: 0, max: 1 } },
    ],
    [{ probe: "C" }, { scorer: "refusal" }],
    [
      { probe: "C", outcome: true, scorer: "count" },
      { scorer: "count", outcome: "pass" },
    ],
    [{ gold: [{ file: "a", change: "b" }] }, { gold: [{ file: "a", change: "b" }] }],
    [{ collected_at: "2026-01-02 03:04:05" }, { collectedAt: Date.UTC(2026, 0, 2, 3, 4, 5) }],
    [{ collected_at: 1781675048.436 }, { collectedAt: 1781675048436 }],
    [
      { item: "a\0\ud800", answer: "a\0\ud800" },
      { item: "a\ufffd\ufffd", answer: "a\0\ud800" },
    ],
    [{ seed: "😀".repeat(200) }, { seed: "😀".repeat(200) }],
  ])("reads row %#", async (row, trial) => {
    expect((await read(row)).trials).toMatchObject([{ ...trial, record: row }]);
  });

  it.each<[string, unknown]>([
    ["outcome", "maybe"],
    ["outcome", 2],
    ["mode", "hidden"],
    ["position", 101],
    ["position", "aside"],
    ["length", -1],
    ["length", true],
    ["length_unit", "pages"],
    ["scorer", "judge"],
    ["score", 7],
    ["gold", [null]],
    ["question", {}],
    ["truncated", "perhaps"],
    ["measured", 1.5],
    ["collected_at", "2026-02-30"],
    ["probe", "p".repeat(201)],
  ])("names a bad %s", async (field, value) => {
    expect((await read({ [field]: value })).problems).toEqual([expect.stringMatching(`^1: ${field} is `)]);
  });

  it("gives a trial or a problem for any value in any field", async () => {
    const rows = fc.dictionary(fc.constantFrom(...FIELDS), fc.jsonValue(), { maxKeys: 3 });
    const property = fc.asyncProperty(rows, async (row) => {
      const { trials, problems } = await read(row, { format: "native" });
      expect(trials.length + problems.length).toBe(1);
    });
    await fc.assert(property, { seed: 7, numRuns: 1000 });
  });

  it("follows --map's dotted paths, and lets --set overrule a column", async () => {
    const row = { out: { choices: [{ text: "hi" }] }, "a.b": true };
    const { trials } = await read(row, { map: { answer: "out.choices.0.text", outcome: "a.b" }, set: { model: "n" } });
    expect(trials).toMatchObject([{ answer: "hi", outcome: "pass", condition: { model: "n" } }]);
  });

  it.each([
    [{ map: { modle: "x" } }, /--map names "modle"/],
    [{ set: { modle: "x" } }, /--set names "modle"/],
    [{ set: { mode: "hidden" } }, /In --set, mode is "hidden"/],
    [{ map: { probe: "x" }, set: { probe: "y" } }, /Both/],
    [{ map: { answer: "constructor" } }, /No row has the column "constructor"/],
    [{ format: "xml" }, /rot-tax, .*native/],
  ])("refuses the options %j", async (options, message) => {
    await expect(read({}, options)).rejects.toMatchObject({ code: "invalid", message: expect.stringMatching(message) });
  });

  it("leaves another tool's columns to the table format, unless it is named", async () => {
    const row = { passed: true, context_length: 1000, response: "x" };
    expect(await read(row)).toMatchObject({ format: "table", trials: [{ outcome: "pass" }] });
    expect((await read(row, { format: "native" })).notes.join()).toMatch(/--map length=context_length.*unscored/);
  });

  it("reads a CSV whatever its header's case, with lists as JSON", async () => {
    const csv = 'Model, Length Unit ,LENGTH,Gold,Outcome\nm,words,"1,000","[""a"",""b""]",TRUE\n';
    expect(await readAll(fileOf(csv, { path: "a.csv" }))).toMatchObject({
      format: "native",
      trials: [{ gold: ["a", "b"], outcome: "pass", condition: { length: "1000", unit: "words" } }],
    });
  });

  it.each([
    ["a.jsonl", "", "empty"],
    ["a.jsonl", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"],
    ["a.png", "\x89PNG\r\n", "PNG"],
    ["a.md", '# Title\nFor example:\n{"model":"m"}\n', "Markdown"],
  ])("says what %s is", async (path, content, what) => {
    expect((await readAll(fileOf(Buffer.from(content, "latin1"), { path }))).skipped).toContain(what);
  });
});
