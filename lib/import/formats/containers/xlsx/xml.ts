import { SaxesParser } from "saxes";
import { UserError } from "@/lib/core/errors";
import { MAX_NESTING, MAX_RECORD_BYTES, MAX_RECORD_MB } from "@/lib/import/formats/limits";
import type { SourceFile } from "@/lib/import/formats/types";
import { damaged } from "../gzip";

/** An element as it closes. Names have no namespace prefix. */
export interface Element {
  name: string;
  attributes: Record<string, string>;
  text: string;
  parent?: Element;
}

/** Each element, after those inside it, in batches. Only its ancestors are held. */
export async function* readElements(part: SourceFile): AsyncGenerator<Element[]> {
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

export async function eachElement(part: SourceFile | undefined, visit: (element: Element) => void): Promise<void> {
  if (part) for await (const elements of readElements(part)) elements.forEach(visit);
}

/** A piece of a string's text, as against the pronunciation that Japanese Excel keeps beside it. */
export function isText({ name, parent }: Element): boolean {
  return name === "t" && parent?.name !== "rPh";
}
