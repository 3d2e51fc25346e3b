import path from "node:path";
import { parse as parseCsv } from "csv-parse/sync";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/core/errors";
import { parseJson, validate } from "@/lib/core/validate";
import { type Definition, type ItemDefinition, itemsFileSchema, itemsSchema, parseYaml } from "./definition";
import { type Reach, readNamed, type TextFile } from "./files";

const parseLines = (text: string) =>
  text
    .split("\n")
    .flatMap((line, index) => (line.trim() === "" ? [] : [parseJson(z.unknown(), line, `Line ${index + 1}`)]));

/** An empty cell is a value that the row does not have. */
const parseTable = (text: string) =>
  parseCsv<Record<string, string>>(text, { columns: true, skip_empty_lines: true }).map((row) =>
    Object.fromEntries(Object.entries(row).filter(([, value]) => value !== "")),
  );

const PARSERS = new Map<string, (text: string) => unknown>([
  [".jsonl", parseLines],
  [".csv", parseTable],
  [".json", parseYaml],
  [".yaml", parseYaml],
  [".yml", parseYaml],
]);

function itemsIn({ name, text }: TextFile): ItemDefinition[] {
  const parse = PARSERS.get(path.extname(name).toLowerCase());
  if (!parse)
    throw new UserError(
      "invalid",
      `A file of items must end in ${[...PARSERS.keys()].join(", ")}, and ${name} does not.`,
    );
  let listed: unknown;
  try {
    listed = parse(text);
  } catch (error) {
    throw new UserError("invalid", `${name} cannot be read. ${messageOf(error).split(/:?\n/)[0] ?? ""}`);
  }
  return validate(itemsFileSchema, listed, `The list of items in ${name}`);
}

/** A probe's items, and the real path of the file that lists them. */
export async function readItems({ items }: Definition, reach: Reach) {
  if (typeof items !== "string") return { items: validate(itemsSchema, items, "Its list of items"), listedIn: [] };
  const file = await readNamed(items, reach);
  return { items: itemsIn(file), listedIn: [file.real] };
}
