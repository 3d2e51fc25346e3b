import { describe, expect, it } from "vitest";
import { readTable, sheetOf, xlsxOf } from "./testing";

const PARTS = {
  "xl/sharedStrings.xml":
    "<sst><si><t>value</t></si><si><r><t>a_x000D_\n</t></r><r><t>&amp;b</t></r><rPh><t>ignored</t></rPh></si></sst>",
  "xl/styles.xml":
    '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0 &quot;days&quot;"/></numFmts><cellXfs>' +
    '<xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="22"/><xf numFmtId="164"/></cellXfs></styleSheet>',
};
const read = (sheets: Record<string, string>) => readTable(xlsxOf(sheets, PARTS), "a.xlsx");
const below = (cell: string) =>
  `<sheetData><row><c r="B1" t="s"><v>0</v></c></row><row r="5">${cell}</row></sheetData>`;
const rows = (...lines: string[]) => sheetOf(lines.map((line) => line.split(",")));

describe("xlsx", () => {
  it.each([
    ['t="s"', "1", "a\n&b"],
    ['t="b"', "0", "FALSE"],
    ['t="e"', "#N/A", "#N/A"],
    ["", "0.30000000000000004", "0.3"],
    ["", "1.28E5", "128000"],
    ['s="1"', "0.07", "7%"],
    ['s="2"', "45292.5", "2024-01-01T12:00:00"],
    ['s="3"', "12", "12"],
  ])("reads the cell %s %s", async (attributes, stored, value) => {
    const { records, lines } = await read({ One: below(`<c r="B5" ${attributes}><v>${stored}</v></c>`) });
    expect([records, lines]).toEqual([[{ value }], [5]]);
  });

  it("reports a formula that was never calculated", async () => {
    expect((await read({ One: below('<c r="B5"><f>1+1</f><v/></c>') })).problems.join()).toMatch(/^5: a formula/);
  });

  it("gives a merged cell to each of its rows", async () => {
    const sheet = rows("model,n", "m,1", ",2", ",3").replace(
      '<c t="inlineStr"><is><t><![CDATA[m]',
      '<c r="A2" t="inlineStr"><is><t><![CDATA[m]',
    );
    const { records } = await read({ One: `${sheet}<mergeCells><mergeCell ref="A2:A3"/></mergeCells>` });
    expect(records.map((record) => record.model)).toEqual(["m", "m", ""]);
  });

  it("joins sheets with the same columns, and names the others", async () => {
    const { records, notes } = await read({
      About: rows("Hello"),
      X: rows("a,b", "1,2"),
      Y: rows("b,a", "3,4"),
      Z: "",
    });
    expect(records).toEqual([
      { a: "1", b: "2", sheet: "X" },
      { a: "4", b: "3", sheet: "Y" },
    ]);
    expect(notes).toContain('other columns: "About".');
  });
});
