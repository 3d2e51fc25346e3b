import { MAX_COLUMNS } from "@/lib/import/formats/limits";
import type { SourceFile } from "@/lib/import/formats/types";
import type { GridRow } from "../grid";
import { damaged } from "../gzip";
import { numberText, stringText } from "./values";
import type { Workbook } from "./workbook";
import { type Element, isText, readElements } from "./xml";

const MERGE = /mergeCell\s+ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"/g;
const MERGE_CHARS = 64;

/** For a cell such as `A2` that is merged with those below it, the last row that it covers. */
export type Merges = Map<string, number>;

function columnOf(reference: string): number {
  return Buffer.from(reference.replace(/\d+$/, "")).reduce((sum, letter) => sum * 26 + letter - 64, 0) - 1;
}

/** Merges are listed after the rows that they apply to. A search of the text is much faster than a second parse. */
export async function readMerges(part: SourceFile): Promise<Merges> {
  const merges: Merges = new Map();
  let text = "";
  for await (const chunk of part.open()) {
    text = text.slice(-MERGE_CHARS) + Buffer.from(chunk).toString("latin1");
    for (const [, column = "", top = "", bottom] of text.matchAll(MERGE)) merges.set(`${column}${top}`, Number(bottom));
  }
  return merges;
}

function cellText({ attributes: { t: type = "n", s: style = "0" } }: Element, stored: string, book: Workbook): string {
  if (stored === "") return "";
  if (type === "b") return stored === "1" || stored === "true" ? "TRUE" : "FALSE";
  if (type === "n") return numberText(stored, book.kinds[Number(style)] ?? "plain", book.from1904);
  const text = type === "s" ? book.strings[Number(stored)] : stringText(stored);
  if (text === undefined) throw damaged("workbook", "a cell's text is missing");
  return text;
}

/** A cell that is merged downwards gives its value to each row that it covers. */
export async function* readSheet(part: SourceFile, book: Workbook, merges: Merges): AsyncGenerator<GridRow> {
  const merged = new Map<number, { text: string; until: number }>();
  let cells: (string | undefined)[] = [];
  let [line, column, stored] = [0, -1, ""];
  let [hasFormula, uncalculated] = [false, false];

  function endCell(cell: Element) {
    const { r: reference = "", t: type } = cell.attributes;
    column = reference ? columnOf(reference) : column + 1;
    if (!(column >= 0 && column < MAX_COLUMNS)) throw damaged("workbook", "a cell lies outside the sheet");
    const text = cellText(cell, stored, book);
    if (text !== "") cells[column] = text;
    const until = merges.get(reference);
    if (until) merged.set(column, { text, until });
    uncalculated ||= hasFormula && stored === "" && type !== "str";
    [stored, hasFormula] = ["", false];
  }

  function endRow({ attributes }: Element): GridRow {
    line = Number(attributes.r) || line + 1;
    for (const [at, { text, until }] of merged) {
      if (line <= until) cells[at] ??= text;
      else merged.delete(at);
    }
    const texts = Array.from(cells, (cell) => cell ?? "");
    const row = uncalculated
      ? { line, problem: "a formula has no saved result: open the workbook in a spreadsheet and save it again" }
      : { line, cells: texts, size: texts.reduce((sum, text) => sum + text.length, 0) };
    [cells, column, uncalculated] = [[], -1, false];
    return row;
  }

  for await (const elements of readElements(part)) {
    for (const element of elements) {
      if (element.name === "v" || isText(element)) stored += element.text;
      else if (element.name === "f") hasFormula = true;
      else if (element.name === "c") endCell(element);
      else if (element.name === "row" && element.parent?.name === "sheetData") yield endRow(element);
    }
  }
}
