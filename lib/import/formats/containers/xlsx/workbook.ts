import { UserError } from "@/lib/core/errors";
import { MAX_DOCUMENT_BYTES, MAX_DOCUMENT_MB } from "@/lib/import/formats/limits";
import type { SourceFile } from "@/lib/import/formats/types";
import { damaged } from "../gzip";
import { numberKind, type NumberKind, stringText } from "./values";
import { eachElement, isText } from "./xml";

export interface Sheet {
  name: string;
  hidden: boolean;
  part: SourceFile;
}

export interface Workbook {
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
