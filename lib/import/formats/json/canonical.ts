import type { Json } from "@/lib/core/trial";

/** Needs no escape, as nearly every key and many a value. `JSON.stringify` takes long to find that out. */
const PLAIN = /^[ !#-[\]-~]*$/;

const quote = (text: string) => (PLAIN.test(text) ? `"${text}"` : JSON.stringify(text));

/** One spelling for equal values: sorted keys and no white space, as in RFC 8785. Ids depend on every byte of it. */
export function canonicalJson(value: Json): string {
  if (typeof value === "string") return quote(value);
  if (typeof value === "number" && Number.isFinite(value)) return String(value);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  let members = "";
  for (const key of Object.keys(value).sort())
    members += `${members && ","}${quote(key)}:${canonicalJson(value[key] ?? null)}`;
  return `{${members}}`;
}

let latest: { record: Json; text: string } | undefined;

/** The same for a record, which is never changed. Its id and then its row's key are made from this text. */
export function canonicalRecord(record: Json): string {
  if (latest?.record !== record) latest = { record, text: canonicalJson(record) };
  return latest.text;
}
