import type { Json } from "@/lib/core/trial";

export type JsonObject = { [key: string]: Json };

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value at a dotted path, such as `choices.0.text`. A key that itself holds dots wins over the path it spells. */
export function valueAt(value: Json | undefined, path: string): Json | undefined {
  const whole = child(value, path);
  if (whole !== undefined) return whole;
  for (let dot = path.indexOf("."); dot >= 0; dot = path.indexOf(".", dot + 1)) {
    const parent = child(value, path.slice(0, dot));
    const found = parent === undefined ? undefined : valueAt(parent, path.slice(dot + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

function child(value: Json | undefined, key: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(key) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}
