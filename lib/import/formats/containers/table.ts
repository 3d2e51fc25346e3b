import type { RecordLine } from "../json/json-lines";
import type { JsonObject } from "../json/object";

/** A file's records, whatever they were saved in. */
export interface Table {
  /** In `csv` (any separator) and `xlsx` every value is a string, under its header as written, trimmed. */
  kind: "jsonl" | "json" | "csv" | "xlsx";
  /** In a JSON document whose records are nested, all the rest of the document. */
  envelope: JsonObject;
  /** In such a document, the dotted path to the records. */
  recordsAt?: string;
  /** In `csv`, what parts the cells. Values stay as written, so a `;` hints at decimal commas. */
  separator?: string;
  /** What was inferred about the way it was saved, in sentences. */
  notes: string[];
  /** Can be called any number of times. */
  records(): AsyncIterable<RecordLine>;
}
