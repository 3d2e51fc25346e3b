import { BLANK_CONDITION, type Condition, FACTORS } from "@/lib/core/condition";
import { base32, contentId, sha256 } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";
import { canonicalJson, canonicalRecord } from "../json/canonical";
import { isObject, type JsonObject } from "../json/object";
import { quoted, RowProblem } from "../problem";
import type { SourceFile } from "../types";
import { Occurrences } from "./occurrences";

/** 80 bits. */
const ID_CHARS = 16;
const TRIAL_ID = /^[0-9a-hjkmnp-tv-z]{16}$/;

/**
 * The columns that give a row an id or a time of its own. They are known by name and not through `--map`, so that
 * remapping keeps ids. Changing this list changes the ids of rows that people have already imported and flagged.
 */
const OWN_IDENTITY = ["id", "uuid", "trial_id", "collected_at", "created_at", "timestamp", "ts"];

function idContent(record: JsonObject, context: Record<string, string>, name: string): string {
  const standsAlone = OWN_IDENTITY.some((column) => (record[column] ?? "") !== "");
  return `[${canonicalRecord(record)},${canonicalJson(context)},${canonicalJson(standsAlone ? null : name)}]`;
}

/** Gives the id of each record of one file, when called on them in order. */
export function trialIds(file: SourceFile, context: Record<string, string>): (record: JsonObject) => string {
  // macOS can hand over an accented name decomposed, and ids must agree between machines.
  const name = (file.name ?? file.path.slice(file.path.lastIndexOf("/") + 1)).normalize("NFC");
  const occurrences = new Occurrences();

  function exportedId({ id = null }: JsonObject): string {
    if (typeof id !== "string" || !TRIAL_ID.test(id)) {
      throw new RowProblem(`the row is marked as a rotmap export, but its id ${quoted(id)} is not a trial id`);
    }
    if (occurrences.next(sha256(id)) > 0) throw new RowProblem(`an earlier row has the same exported id, ${id}`);
    return id;
  }

  return (record) => {
    if (record.rotmap_export === 1) return exportedId(record);
    const content = idContent(record, context, name);
    const digest = sha256(content);
    const earlier = occurrences.next(digest);
    return earlier === 0 ? base32(digest, ID_CHARS) : contentId(`${content}${earlier}`, ID_CHARS);
  };
}

/**
 * The context that went into an id, which early imports did not store: the choice among the trial's factors that gives
 * the id again. Where none does, it is every factor that the trial has.
 */
export function contextBehind(id: string, record: Json, name: string, condition: Condition): Record<string, string> {
  const given = (factors: readonly (typeof FACTORS)[number][]) =>
    Object.fromEntries(factors.map((factor) => [factor, condition[factor]]));
  for (let choice = 0; choice < 2 ** FACTORS.length && isObject(record); choice++) {
    const context = given(FACTORS.filter((_, place) => choice & (1 << place)));
    if (base32(sha256(idContent(record, context, name.normalize("NFC"))), ID_CHARS) === id) return context;
  }
  return given(FACTORS.filter((factor) => condition[factor] !== BLANK_CONDITION[factor]));
}
