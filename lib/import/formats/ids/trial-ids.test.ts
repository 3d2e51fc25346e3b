import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { contentId, sha256 } from "@/lib/core/ids";
import { fileOf, jsonLines, readAll } from "../testing";
import type { ReadOptions, SourceFile } from "../types";
import { Occurrences } from "./occurrences";

const ROW = { model: "m", outcome: "pass", reply: "x" };

async function ids(text: string, file: Partial<SourceFile> = {}, options: Partial<ReadOptions> = {}) {
  return (await readAll(fileOf(text, file), options)).trials.map((trial) => trial.id);
}

describe("trial ids", () => {
  it("are the first 80 bits of SHA-256 over a fixed spelling", async () => {
    // printf abc | openssl sha256 -binary | basenc --base32hex, in Crockford's alphabet.
    expect(contentId("abc", 16)).toBe("q9w1dfwf077ymga1");
    const content = '[{"model":"m","outcome":"pass","reply":"x"},{},"run.jsonl"]';
    expect(await ids(jsonLines(ROW, ROW))).toEqual([contentId(content, 16), contentId(`${content}1`, 16)]);
  });

  it("ignore key order, white space, the folder, --map and what --set gives besides factors", async () => {
    const options = { map: { answer: "reply", id: "reply" }, set: { scorer: "nonce" } };
    const respelled = '{ "reply": "\\u0078",  "outcome": "pass", "model": "m" }';
    expect(await ids(respelled, { path: "a/b/run.jsonl" }, options)).toEqual(await ids(jsonLines(ROW)));
  });

  it("depend on the file's name only where a row has no id or time", async () => {
    const text = jsonLines(ROW, { ...ROW, id: 0 }, { ...ROW, collected_at: 1 });
    const first = await ids(text);
    const other = await ids(text, { path: "other.jsonl" });
    expect(first.map((id, at) => id === other[at])).toEqual([false, true, true]);
    expect(await ids(text, { path: "upload", name: "run.jsonl" })).toEqual(first);
  });

  it("depend on the factors that --set gives, however they are spelled", async () => {
    const at = (length: string) => ids(jsonLines(ROW), {}, { set: { length } });
    expect(await at("5k")).toEqual(await at("5000"));
    expect(await at("5k")).not.toEqual(await at("6k"));
  });

  it("are kept from an export", async () => {
    const row = { ...ROW, rotmap_export: 1, id: "0123456789abcdef" };
    const { trials, problems } = await readAll(jsonLines(row, row, { ...row, id: "../x" }));
    expect(trials.map((trial) => trial.id)).toEqual([row.id]);
    expect(problems).toEqual([expect.stringContaining("same exported id"), expect.stringContaining("not a trial id")]);
  });

  it("are all different, and stay as a file grows", async () => {
    const rows = fc.array(fc.record({ model: fc.constantFrom("a", "b"), outcome: fc.boolean() }), { minLength: 1 });
    const property = fc.asyncProperty(rows, rows, async (first, more) => {
      const grown = await ids(jsonLines(...first, ...more));
      expect(new Set(grown).size).toBe(first.length + more.length);
      expect(grown.slice(0, first.length)).toEqual(await ids(jsonLines(...first)));
    });
    await fc.assert(property, { seed: 7 });
  });
});

describe("Occurrences", () => {
  it("counts as a Map would, in at most 16 bytes a distinct row", () => {
    const occurrences = new Occurrences();
    const expected = new Map<string, number>();
    let wrong = 0;
    for (let row = 0; row < 200_000; row++) {
      const key = String(row % 7 === 0 ? row % 50 : row % 150_000);
      const before = expected.get(key) ?? 0;
      expected.set(key, before + 1);
      if (occurrences.next(sha256(key)) !== before) wrong++;
    }
    expect(wrong).toBe(0);
    expect(occurrences.bytes / expected.size).toBeLessThanOrEqual(16);
  });
});
