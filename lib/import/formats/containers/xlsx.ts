import { SaxesParser } from "saxes";
import { UserError } from "@/lib/core/errors";
import {
  MAX_DOCUMENT_BYTES,
  MAX_DOCUMENT_MB,
  MAX_NESTING,
  MAX_RECORD_BYTES,
  MAX_RECORD_MB,
  MAX_TABLE_COLUMNS,
} from "../limits";
import type { SourceFile } from "../types";
import { damaged } from "./bytes";
import type { GridRow } from "./grid";

// The cells of an xlsx file, a row at a time. The libraries that stream a sheet (exceljs, hucre) leave merged cells
// empty, and those that load it whole take about 80 times the file's size in memory. read-excel-file also gives 7% as
// 0.07, a formula without a result as an empty cell, and hidden sheets like any other.

/** An element as it closes. Names have no namespace prefix. */
interface Element {
  name: string;
  attributes: Record<string, string>;
  text: string;
  parent?: Element;
}

/** Each element, after those inside it, in batches. Only its ancestors are held. */
async function* readElements(part: SourceFile): AsyncGenerator<Element[]> {
  const parser = new SaxesParser();
  const decoder = new TextDecoder();
  const open: Element[] = [];
  const closed: Element[] = [];
  let pending = 0;
  function addText(text: string) {
    const element = open.at(-1);
    if (element) element.text += text;
  }
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ name, attributes }) => {
    if (open.length >= MAX_NESTING) throw new Error(`it is nested deeper than ${MAX_NESTING} levels`);
    open.push({ name: name.slice(name.indexOf(":") + 1), attributes, text: "", parent: open.at(-1) });
  });
  parser.on("closetag", () => closed.push(...open.splice(-1)));
  try {
    for await (const chunk of part.open()) {
      parser.write(decoder.decode(chunk, { stream: true }));
      pending = closed.length > 0 ? 0 : pending + chunk.length;
      if (pending > MAX_RECORD_BYTES) {
        throw new UserError("too_large", `A cell is longer than the limit of ${MAX_RECORD_MB} MB for one record.`);
      }
      yield closed.splice(0);
    }
    parser.close();
  } catch (error) {
    throw damaged("workbook", error);
  }
}

async function eachElement(part: SourceFile | undefined, visit: (element: Element) => void): Promise<void> {
  if (part) for await (const elements of readElements(part)) elements.forEach(visit);
}

/** A piece of a string's text, as against the pronunciation that Japanese Excel keeps beside it. */
function isText({ name, parent }: Element): boolean {
  return name === "t" && parent?.name !== "rPh";
}

type NumberKind = "plain" | "percent" | "date" | "time";

/** Excel keeps 15 significant digits. Those after them are noise from the binary form. */
const DIGITS = 15;
const DAY_SECONDS = 86_400;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
const LAST_DAY = 2_900_000;

const within = (id: number, from: number, to: number) => id >= from && id <= to;

/** Formats with no `code` are the built-in ones of ECMA-376, part 1, 18.8.30. */
function numberKind(id: number, code: string | undefined): NumberKind {
  if (code === undefined) {
    if (within(id, 9, 10)) return "percent";
    if (within(id, 18, 21) || within(id, 45, 47)) return "time";
    return within(id, 14, 22) || within(id, 27, 36) || within(id, 50, 58) ? "date" : "plain";
  }
  const bare = code.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  if (bare.includes("%")) return "percent";
  if (/[yd]/i.test(bare)) return "date";
  return /[hs]/i.test(bare) ? "time" : "plain";
}

const rounded = (value: number) => String(Number(value.toPrecision(DIGITS)));

/** A stored number as a CSV file would hold it, with dates in ISO 8601. */
function numberText(stored: string, kind: NumberKind, from1904: boolean): string {
  const value = Number(stored);
  if (stored.trim() === "" || !Number.isFinite(value)) return stored;
  if (kind === "percent") return `${rounded(value * 100)}%`;
  if (kind === "plain" || value < 0 || value > LAST_DAY) return /^-?\d+$/.test(stored) ? stored : rounded(value);
  const iso = new Date((from1904 ? EPOCH_1904 : EPOCH_1900) + Math.round(value * DAY_SECONDS) * 1000).toISOString();
  return kind === "time" && value < 1 ? iso.slice(11, 19) : iso.slice(0, 19).replace("T00:00:00", "");
}

/** XML cannot hold control characters, so Excel writes them as `_x000D_`. */
function stringText(stored: string): string {
  return stored
    .replace(/_x([0-9a-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}

export interface Sheet {
  name: string;
  hidden: boolean;
  part: SourceFile;
}

interface Workbook {
  sheets: Sheet[];
  strings: string[];
  /** By a cell's style number. */
  kinds: NumberKind[];
  from1904: boolean;
}

async function readStrings(part: SourceFile | undefined): Promise<string[]> {
  if (part && part.size > MAX_DOCUMENT_BYTES) {
    const message = `Its text is larger than the limit of ${MAX_DOCUMENT_MB} MB for one workbook. Save it as CSV.`;
    throw new UserError("too_large", message);
  }
  const strings: string[] = [];
  let text = "";
  await eachElement(part, (element) => {
    if (isText(element)) text += element.text;
    if (element.name !== "si") return;
    strings.push(stringText(text));
    text = "";
  });
  return strings;
}

async function readKinds(part: SourceFile | undefined): Promise<NumberKind[]> {
  const codes = new Map<number, string | undefined>();
  const ids: number[] = [];
  await eachElement(part, ({ name, attributes, parent }) => {
    if (name === "numFmt" && parent?.name === "numFmts") codes.set(Number(attributes.numFmtId), attributes.formatCode);
    if (name === "xf" && parent?.name === "cellXfs") ids.push(Number(attributes.numFmtId));
  });
  return ids.map((id) => numberKind(id, codes.get(id)));
}

/** Null when these are not the members of an xlsx file. */
export async function readWorkbook(members: SourceFile[]): Promise<Workbook | null> {
  const parts = new Map(members.map((member) => [member.path.toLowerCase(), member]));
  const main = parts.get("xl/workbook.xml");
  if (!main) return null;

  const byId = new Map<string | undefined, SourceFile | undefined>();
  const byType = new Map<string | undefined, SourceFile | undefined>();
  await eachElement(parts.get("xl/_rels/workbook.xml.rels"), ({ attributes: { Id, Type, Target } }) => {
    if (!Target) return;
    const part = parts.get((Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`).toLowerCase());
    byId.set(Id, part);
    byType.set(Type?.split("/").at(-1), part);
  });

  const sheets: Sheet[] = [];
  let from1904 = false;
  await eachElement(main, ({ name, attributes }) => {
    if (name === "workbookPr") from1904 ||= attributes.date1904 === "1" || attributes.date1904 === "true";
    if (name !== "sheet") return;
    const part = byId.get(Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1]);
    if (!part) throw damaged("workbook", "a sheet is missing");
    sheets.push({ name: attributes.name ?? "", hidden: (attributes.state ?? "visible") !== "visible", part });
  });
  const strings = await readStrings(byType.get("sharedStrings") ?? parts.get("xl/sharedstrings.xml"));
  return { sheets, strings, kinds: await readKinds(byType.get("styles") ?? parts.get("xl/styles.xml")), from1904 };
}

const MERGE = /mergeCell\s+ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"/g;
const MERGE_CHARS = 64;

/** For a cell such as `A2` that is merged with those below it, the last row that it covers. */
type Merges = Map<string, number>;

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
  let line = 0;
  let column = -1;
  let stored = "";
  let hasFormula = false;
  let uncalculated = false;

  function endCell(cell: Element) {
    const { r: reference = "", t: type } = cell.attributes;
    column = reference ? columnOf(reference) : column + 1;
    if (!(column >= 0 && column < MAX_TABLE_COLUMNS)) throw damaged("workbook", "a cell lies outside the sheet");
    const text = cellText(cell, stored, book);
    if (text !== "") cells[column] = text;
    const until = merges.get(reference);
    if (until) merged.set(column, { text, until });
    uncalculated ||= hasFormula && stored === "" && type !== "str";
    stored = "";
    hasFormula = false;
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
    cells = [];
    column = -1;
    uncalculated = false;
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
