import type { Json } from "@/lib/core/trial";
import { remembered } from "../remembered";

export type JsonObject = { [key: string]: Json };

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Each way to cut a path in two at a dot. */
const partings = remembered((path) =>
  [...path.matchAll(/\./g)].map(({ index }) => ({ key: path.slice(0, index), rest: path.slice(index + 1) })),
);

/** The value at a dotted path, such as `choices.0.text`. A key that itself holds dots wins over the path it spells. */
export function valueAt(value: Json | undefined, path: string): Json | undefined {
  const whole = child(value, path);
  if (whole !== undefined) return whole;
  for (const { key, rest } of partings(path)) {
    const parent = child(value, key);
    const found = parent === undefined ? undefined : valueAt(parent, rest);
    if (found !== undefined) return found;
  }
  return undefined;
}

function child(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}
