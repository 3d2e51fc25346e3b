import { strToU8, zipSync } from "fflate";
import type { JsonObject } from "../json/object";
import { noteText } from "../question";
import { readSample } from "../sample";
import { fileOf } from "../testing";
import type { SourceFile } from "../types";

export function zipOf(members: Record<string, string | Uint8Array>): Buffer {
  const entries = Object.entries(members).map(([path, content]): [string, Uint8Array] => [
    path,
    typeof content === "string" ? strToU8(content) : content,
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries)));
}

/** A workbook, from each sheet's name and the XML inside it, and any further parts. */
export function xlsxOf(sheets: Record<string, string>, parts: Record<string, string> = {}): Buffer {
  const names = Object.keys(sheets);
  const listed = names.map((name, at) => `<sheet name="${name}" r:id="r${at}"/>`).join("");
  const related = names.map((_, at) => `<Relationship Id="r${at}" Target="worksheets/${at}.xml"/>`).join("");
  const contents = Object.values(sheets).map((xml, at): [string, string] => [
    `xl/worksheets/${at}.xml`,
    `<worksheet>${xml}</worksheet>`,
  ]);
  return zipOf({
    "[Content_Types].xml": "<Types/>",
    "xl/workbook.xml": `<workbook><sheets>${listed}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${related}</Relationships>`,
    ...Object.fromEntries(contents),
    ...parts,
  });
}

export function sheetOf(rows: string[][]): string {
  const cell = (text: string) => `<c t="inlineStr"><is><t><![CDATA[${text}]]></t></is></c>`;
  return `<sheetData>${rows.map((row) => `<row>${row.map(cell).join("")}</row>`).join("")}</sheetData>`;
}

/** Everything that a file's table gives, with each problem as "line: cause". */
export async function readTable(source: string | Uint8Array | SourceFile, path = "run.csv") {
  const { table } = await readSample(
    typeof source === "object" && "open" in source ? source : fileOf(source, { path }),
  );
  const records: JsonObject[] = [];
  const lines: number[] = [];
  const problems: string[] = [];
  for await (const read of table?.records() ?? []) {
    if ("problem" in read) problems.push(`${read.line}: ${read.problem}`);
    else {
      records.push(read.record);
      lines.push(read.line);
    }
  }
  return { table, records, lines, problems, notes: table?.notes.map(noteText).join(" ") };
}
