import type { Json } from "@/lib/core/trial";
import { isObject } from "./object";

/** One spelling for equal values: sorted keys and no white space, as in RFC 8785. Ids depend on every byte of it. */
export function canonicalJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.keys(value)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key] ?? null)}`);
  return `{${members.join(",")}}`;
}
