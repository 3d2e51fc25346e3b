import { sha256 } from "@/lib/core/ids";
import type { Json, Trial } from "@/lib/core/trial";
import { Occurrences } from "./formats/ids/occurrences";
import { canonicalRecord } from "./formats/json/canonical";
import { isObject } from "./formats/json/object";

/** What a row is known by in other files. */
export interface RowKey {
  /** Equal for equal records. */
  digest: bigint;
  /** The digest plus the number of equal records before it, and so unique within its file. */
  key: bigint;
  /** The length of its record's text. */
  size: number;
}

/** Gives the key of each record of one file, when called on them in order. */
export function rowKeys(): (record: Json) => RowKey {
  const occurrences = new Occurrences();
  return (record) => {
    const text = canonicalRecord(record);
    const hash = sha256(text);
    // One bit is left free, so that the sum fits Postgres's bigint.
    const digest = hash.readBigInt64BE() >> 1n;
    return { digest, key: digest + BigInt(occurrences.next(hash)), size: text.length };
  };
}

const ID_COLUMNS = ["id", "trial_id"];
const TIME_COLUMNS = ["collected_at", "created_at", "timestamp", "ts"];
const UUID = /[0-9a-f]{8}-?[0-9a-f]{4}-?[0-9a-f]{4}-?[0-9a-f]{4}-?[0-9a-f]{12}/i;
/** In a column that is called so, any spelling of 128 bits will do: Inspect's has 22 letters and digits. */
const SHORT_UUID = /^[\w-]{22,}$/;
/** A clock's time to the second but for midnight, which is how a bare date is often written; or seconds since 1970. */
const INSTANT = /(?<!\d)(?!00:00:00(?!\.\d*[1-9]))\d\d?:\d\d:\d\d|^\d{10}/;

/** Whether a row has a uuid or a time of its own. A counter recurs in every run, and so does a question's uuid. */
export function isUnique({ record, item }: Pick<Trial, "record" | "item">): boolean {
  if (!isObject(record)) return false;
  const texts = (columns: string[]) =>
    columns.flatMap((column) => {
      const value = record[column];
      return typeof value === "string" || typeof value === "number" ? String(value) : [];
    });
  return (
    texts(ID_COLUMNS).some((text) => text !== item && UUID.test(text)) ||
    texts(["uuid"]).some((text) => text !== item && SHORT_UUID.test(text)) ||
    texts(TIME_COLUMNS).some((text) => INSTANT.test(text))
  );
}
