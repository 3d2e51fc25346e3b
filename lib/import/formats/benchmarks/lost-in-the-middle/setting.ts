import type { Json } from "@/lib/core/trial";
import type { Fields } from "@/lib/import/formats/fields/fields";
import { readPosition } from "@/lib/import/formats/fields/position";
import { type JsonObject, valueAt } from "@/lib/import/formats/json/object";
import type { SourceFile } from "@/lib/import/formats/types";
import { isGeneric, partsOf } from "../path";

/** How many documents or key-value pairs a context holds, and the index of the one with the answer. */
export interface Setting {
  count: number | null;
  index: number | null;
}

const COUNT = /(\d+)_(?:total_documents|keys)/;
const INDEX = /gold_at_(\d+)/;
const CLOSED_BOOK = /closed[_-]?book/;
const ORACLE = /(?:^|[_-])oracle(?![a-z])/;
const DATA_SET = /nq-open|kv-retrieval/;
const NOT_THE_MODEL = new RegExp(
  [DATA_SET, COUNT, INDEX, CLOSED_BOOK, ORACLE].map((each) => each.source).join("|"),
  "g",
);
const EDGES = /^[_.-]+|[_.-]+$/g;
/** Folders further up are the user's own. */
const NEAREST_FOLDERS = 3;

export function settingInPath(file: SourceFile): Setting {
  const { folders, stem } = partsOf(file);
  const names = [stem, ...folders.slice(-NEAREST_FOLDERS).reverse()];
  const number = (pattern: RegExp) => names.map((name) => pattern.exec(name)?.[1]).find(Boolean);
  // Closed-book runs read the oracle's questions, and carry both words.
  if (names.some((name) => CLOSED_BOOK.test(name))) return { count: 0, index: null };
  const count = number(COUNT);
  const index = number(INDEX);
  if (!index && names.slice(0, 2).some((name) => ORACLE.test(name))) return { count: 1, index: null };
  return { count: count ? Number(count) : null, index: index ? Number(index) : null };
}

/** Null for a row that does not hold its context. */
export function settingInRow(record: JsonObject): Setting | null {
  const within = (list: Json[], isGold: (entry: Json) => boolean): Setting => {
    const index = list.findIndex(isGold);
    return { count: list.length, index: index < 0 ? null : index };
  };
  const { model_documents: documents, model_ordered_kv_records: pairs, key } = record;
  if (Array.isArray(pairs)) return within(pairs, (pair) => valueAt(pair, "0") === key);
  return Array.isArray(documents) ? within(documents, (document) => valueAt(document, "isgold") === true) : null;
}

export function factorsOf({ count, index }: Setting, task: "qa" | "kv"): Fields {
  if (count === 0) return { probe: "closedbook" };
  if (count === 1 && task === "qa") return { probe: "oracle", length: 1 };
  if (count === null || index === null) return { probe: task, length: count };
  const size = { length: String(count), unit: "documents" };
  return { probe: task, length: count, position: readPosition({ position: index, position_unit: "index" }, size) };
}

/** Reads `<data set and setting>-<model>-predictions<run>[-scored]`. `twins` is what a scored copy shares. */
export function namesInPath(file: SourceFile): { model: string | null; run: string; twins: string } {
  const twins = partsOf(file).stem.replace(/[_-]scored/, "");
  const [, before = "", after = ""] = /^(.*)predictions(.*)$/.exec(twins) ?? [];
  const model = before.replace(NOT_THE_MODEL, "").replace(EDGES, "");
  return { model: isGeneric(model) ? null : model, run: after.replace(EDGES, ""), twins };
}
