import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitLines } from "./lines";

async function linesOf(bytes: Buffer, step: number, maxBytes?: number) {
  const chunks = Array.from({ length: Math.ceil(bytes.length / step) }, (_, at) =>
    bytes.subarray(at * step, (at + 1) * step),
  );
  const lines = [];
  for await (const batch of splitLines(Readable.from(chunks), maxBytes)) lines.push(...batch);
  return lines;
}

describe("splitLines", () => {
  it("gives the same lines wherever the chunks end, and empties those past the limit", async () => {
    const text = fc.string({ unit: fc.constantFrom("a", "bcd", "é", "\u2028", "\ufffd", "\r", "\n"), maxLength: 40 });
    const property = fc.asyncProperty(text, fc.integer({ min: 1, max: 9 }), async (whole, step) => {
      const parts = whole.split(/\r\n|\r|\n/);
      const expected = parts
        .map((part, at) => ({ number: at + 1, text: part, ended: at < parts.length - 1 }))
        .filter((line) => line.ended || line.text !== "")
        .map((line) => (Buffer.byteLength(line.text) > 8 ? { ...line, text: "", fault: "too long" } : line));
      expect(await linesOf(Buffer.from(whole), step, 8)).toEqual(expected);
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });

  it("lets bad bytes spoil only their own line", async () => {
    const lines = await linesOf(Buffer.from("a\xe2\x80\ncaf\xc3\xa9\n", "latin1"), 3);
    expect(lines).toMatchObject([{ fault: "not UTF-8" }, { text: "café" }]);
  });
});
