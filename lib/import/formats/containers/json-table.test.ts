import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_RECORD_BYTES } from "../limits";
import { fileOf, readAll } from "../testing";
import { readJsonDocument } from "./json-document";
import { longListTable } from "./json-list";
import { readTable } from "./testing";

const SEED = { seed: 3 };
const RECORDS = fc.array(fc.record({ answer: fc.string(), more: fc.array(fc.record({ n: fc.nat() })) }), {
  minLength: 1,
});
const read = (text: string | Buffer) => readTable(text, "a.json");

describe("JSON", () => {
  it("reads an array, objects in a row and nested records alike", async () => {
    const property = fc.asyncProperty(RECORDS, fc.constantFrom(0, 2), async (records, indent) => {
      const print = (value: unknown) => JSON.stringify(value, null, indent);
      for (const text of [print(records), records.map(print).join(""), print({ run: { results: records } })]) {
        expect(await read(text)).toMatchObject({ records, problems: [] });
      }
    });
    await fc.assert(property, SEED);
  });

  it("reads a document's longest list a record at a time as it reads the whole, or leaves it", async () => {
    const other = fc.oneof(RECORDS, fc.jsonValue({ maxDepth: 2 }));
    const document = fc.record({ before: other, run: fc.record({ results: RECORDS, rows: other }), after: other });
    let taken = 0;
    const property = fc.asyncProperty(
      document,
      fc.constantFrom(0, 2),
      fc.integer({ min: 40, max: 400 }),
      async (value, indent, step) => {
        const bytes = Buffer.from(JSON.stringify(value, null, indent));
        async function* open() {
          for (let at = 0; at < bytes.length; at += step) yield await Promise.resolve(bytes.subarray(at, at + step));
        }
        const table = await longListTable({ ...fileOf(bytes), open });
        if (!table) return;
        taken++;
        const whole = await read(bytes);
        expect({ ...table, records: null }).toEqual({ ...whole.table, records: null });
        const reads = [];
        for await (const each of table.records()) reads.push(each);
        expect(reads).toMatchObject(whole.records.map((record, at) => ({ line: at + 1, record })));
      },
    );
    await fc.assert(property, SEED);
    expect(taken).toBeGreaterThan(10);
  });

  it.each([
    '[{"a":1},{"a":2}]',
    '[{"a":1},{"a":2},]}',
    '[{"a":1}{"a":2}]}',
    '[{"a":1},3,{"a":2}]}',
    '[{"a":1},{"a":2}]}{}',
  ])("does not read %s a record at a time", async (rest) => {
    expect(await longListTable(fileOf(`{"results":${rest}`))).toBeNull();
  });

  it("reports an array that is cut anywhere, and keeps the records before the cut", async () => {
    const property = fc.asyncProperty(RECORDS, fc.nat(), async (all, cut) => {
      const text = JSON.stringify(all, null, 1);
      const { records, problems } = await read(text.slice(0, 1 + (cut % (text.length - 1))));
      expect(records).toEqual(all.slice(0, records.length));
      expect(problems).toEqual([expect.stringContaining("cut off")]);
    });
    await fc.assert(property, SEED);
  });

  it("reads an array larger than one chunk, by line", async () => {
    const { lines, problems } = await read(`[\n${'{"a":"]\\"}"},\n'.repeat(20_000)}7]`);
    expect([lines.length, lines.at(-1)]).toEqual([20_000, 20_001]);
    expect(problems).toEqual(["20002: the value is 7, not a JSON object"]);
  });

  it("keeps the envelope, and names the lists that it leaves", async () => {
    const { table, notes } = await read('{"model":"m","run":{"id":1,"results":[{"a":1}]},"prompts":[{"p":1},{"p":2}]}');
    expect(table?.recordsAt).toBe("run.results");
    expect(table?.envelope).toEqual({ model: "m", run: { id: 1 }, prompts: [{ p: 1 }, { p: 2 }] });
    expect(notes).toContain('"prompts" (2)');
  });

  it("reads all the lists that are alike", async () => {
    expect((await read('{"x":[{"a":1}],"y":[{"a":2}]}')).records).toEqual([
      { group: "x", a: 1 },
      { group: "y", a: 2 },
    ]);
  });

  it("reads NaN and Windows-1252", async () => {
    const bytes = Buffer.from('{"a":NaN,"b":"\x93x\x94"}\n', "latin1");
    expect(await readJsonDocument(fileOf(bytes))).toEqual({ a: null, b: "“x”" });
    expect((await readTable(bytes, "a.jsonl")).records).toEqual([{ a: null, b: "“x”" }]);
  });
});

it("holds a file of one line to the limit for one record", async () => {
  const line = JSON.stringify({ model: "m", outcome: "pass", prompt: "x".repeat(MAX_RECORD_BYTES) });
  expect((await readAll(fileOf(line, { path: "a.json" }, 2 ** 24))).skipped).toContain("limit of 64 MB for one record");
});
