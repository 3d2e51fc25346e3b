import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { describeFile } from "../describe";
import { readSample } from "../sample";
import { fileOf } from "../testing";
import { readTable, sheetOf, xlsxOf } from "./testing";

const SEED = { seed: 11, numRuns: 60 };
const HEADER = ["model", "length", "answer", "outcome"];
const ENCODERS: ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => iconv.encode(text, "windows-1252"),
];

describe("CSV", () => {
  it("gives the same records however the table was saved", async () => {
    const answer = fc.string({ unit: fc.constantFrom("a", " ", '"', ",", ";", "\t", "|", "\n", "é ", "n’t") });
    const saved = fc.record({
      answers: fc.array(answer, { minLength: 1 }),
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      ending: fc.constantFrom("\n", "\r\n", "\r"),
      title: fc.constantFrom([], [["Run 3, final"], []], [["Results", "", "", ""]], [["Exported:", "today"]]),
      encode: fc.constantFrom(...ENCODERS),
      chunk: fc.integer({ min: 1, max: 50 }),
    });
    const property = fc.asyncProperty(saved, async ({ answers, delimiter, ending, title, encode, chunk }) => {
      const rows = [...title, HEADER, ["", "", "", ""], ...answers.map((text) => ["m", "1,5", text, "pass"]), HEADER];
      const text = stringify(rows, { delimiter }).replaceAll("\n", ending);
      const expected = answers.map((answer) => ({ model: "m", length: "1,5", answer, outcome: "pass" }));
      const table = { records: expected, problems: [] };
      const csv = await readTable(fileOf(encode(text), { path: "a.csv" }, chunk));
      expect(csv).toMatchObject({ ...table, table: { separator: delimiter } });
      expect(await readTable(xlsxOf({ One: sheetOf(rows) }), "a.xlsx")).toMatchObject(table);
      expect(await readTable(JSON.stringify(expected, null, 2), "a.json")).toMatchObject(table);
    });
    await fc.assert(property, SEED);
  });

  it("reads or reports every row that follows a damaged one", async () => {
    function linesNamedBy(problem: string) {
      const first = parseInt(problem);
      const last = problem.includes("nothing after it") ? 8 : Number(/lines up to (\d+)/.exec(problem)?.[1] ?? first);
      return Array.from({ length: last - first + 1 }, (_, at) => first + at);
    }
    const noise = fc.string({ unit: fc.constantFrom("x", '"', ",", " ", "\xff") });
    const property = fc.asyncProperty(noise, fc.nat(5), async (bad, at) => {
      const rows = [0, 1, 2, 3, 4, 5].map((id) => `m,${id},${id % 2 ? '"a, b"' : "a"},pass`);
      const text = [String(HEADER), ...rows.toSpliced(at, 0, `m,x,${bad}`)].join("\n");
      const { lines, problems } = await readTable(Buffer.from(text, "latin1"));
      expect([...lines, ...problems.flatMap(linesNamedBy)].sort()).toEqual([2, 3, 4, 5, 6, 7, 8]);
    });
    await fc.assert(property, SEED);
  });

  it("never takes rows that a stray quote joins for one", async () => {
    const { records, problems } = await readTable('a,b,c\n1,"x,2\n3,"y",4\n5,a 6" disk,7\n8,"""z""\n",9\n');
    expect(problems).toEqual([expect.stringMatching(/^2: a quote opens .*lines up to 3 were not read/)]);
    expect(records).toEqual([
      { a: "5", b: 'a 6" disk', c: "7" },
      { a: "8", b: '"z"\n', c: "9" },
    ]);
  });

  it("reports ragged rows, totals, remarks and a cut by their true lines", async () => {
    const text = `${String(HEADER)}\nm,1,"a\nb",pass\n\nm,1,a,b,pass\nm,1\nm,2,a,fail\nTotal,3,,\nMade by me,,,\nm,1,"cu`;
    const { lines, problems } = await readTable(text);
    expect(lines).toEqual([2, 7]);
    expect(problems).toEqual(
      [/^5: .*5 cells/, /^6: .*2 cells/, /^8: .*total/, /^9: .*remark/, /^10: .*cut off/].map((cause): unknown =>
        expect.stringMatching(cause),
      ),
    );
  });

  it("drops the space after each separator, and reports a row of units", async () => {
    const { records, problems } = await readTable('a, "b", c\n, (tokens), %\nm, 1, "x,\n y"\nm,2,z\n');
    expect(records).toEqual([
      { a: "m", b: "1", c: "x,\n y" },
      { a: "m", b: "2", c: "z" },
    ]);
    expect(problems).toEqual([expect.stringMatching(/^2: .*units/)]);
  });

  it("obeys sep=, and names empty and repeated headers", async () => {
    const { records, lines, notes } = await readTable("sep=;\n; a ;a;__proto__;\n0;1,5;2;3;\n");
    expect(JSON.stringify(records)).toBe('[{"column 1":"0","a":"1,5","a (2)":"2","__proto__":"3"}]');
    expect(lines).toEqual([3]);
    expect(notes).toContain('"a (2)"');
  });

  it("finds Windows-1252 on the last line, and does not take GBK for it", async () => {
    const late = await readTable(Buffer.from(`a,b\n${"1,2\n".repeat(30_000)}3,can\x92t\n`, "latin1"));
    expect(late.records.at(-1)).toEqual({ a: "3", b: "can’t" });
    expect(late.notes).toContain("Windows-1252");
    const gbk = await readTable(Buffer.from("a,b\n1,\xc4\xe3\xba\xc3\n", "latin1"));
    expect(gbk.problems).toEqual([expect.stringMatching(/^2: .*UTF-8/)]);
  });

  it.each([
    ["windows-1251", "№ 5", "Ответ: Москва"],
    ["windows-1251", "«5»", "Москва"],
    ["shift_jis", "x", "答えは東京です"],
    ["shift_jis", "x", "ソース"],
    ["windows-1253", "x", "Αθήνα"],
  ])("does not take %s for Windows-1252", async (encoding, first, second) => {
    const { records, problems } = await readTable(iconv.encode(`a,b\n1,plain\n2,${first}\n3,${second}\n`, encoding));
    expect(problems.at(-1)).toMatch(/^4: .*save the file as UTF-8/);
    expect(records.map(({ a }) => a)).not.toContain("3");
  });

  it("names the limit on columns", async () => {
    const row = Array.from({ length: 17_000 }, (_, at) => `c${at}`).join();
    await expect(readTable(Buffer.from(`${row}\n${row}\n`))).rejects.toThrow(
      "17000 columns, more than the limit of 16384",
    );
  });

  it.each(["————", "café", "I don’t know, it’s not there", "Größe", "£5", "ÄÖÜ", "20 °C"])(
    "reads a lone %s among plain rows, in UTF-8 and in Windows-1252",
    async (answer) => {
      const text = `model;answer\n${"m;The code is in the text\n".repeat(50)}m;${answer}\n`;
      for (const bytes of [Buffer.from(text), iconv.encode(text, "windows-1252")]) {
        expect((await readTable(bytes)).records.at(-1)).toEqual({ model: "m", answer });
      }
    },
  );

  it.each([
    ["LICENSE", "MIT License\n\nCopyright, 2024\nAll, some\n", "licence"],
    ["notes.txt", "These runs were made on Monday, by us\nand they took a while, sadly\n", "not a table"],
    ["list.txt", "alpha\nbeta\n", "not a table"],
    ["a.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "LFS pointer"],
    ["a.xls", "\xd0\xcf\x11\xe0\0", ".xls"],
  ])("does not take %s for a table", async (path, content, what) => {
    const file = fileOf(Buffer.from(content, "latin1"), { path });
    const sample = await readSample(file);
    expect(sample.table).toBeNull();
    expect(describeFile(file, sample)).toContain(what);
  });
});
