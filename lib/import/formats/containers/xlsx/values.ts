export type NumberKind = "plain" | "percent" | "date" | "time";

/** Excel keeps 15 significant digits. Those after them are noise from the binary form. */
const DIGITS = 15;
const DAY_SECONDS = 86_400;
const EPOCH_1900 = Date.UTC(1899, 11, 30);
const EPOCH_1904 = Date.UTC(1904, 0, 1);
const LAST_DAY = 2_900_000;

const within = (id: number, from: number, to: number) => id >= from && id <= to;

/** Formats with no `code` are the built-in ones of ECMA-376, part 1, 18.8.30. */
export function numberKind(id: number, code: string | undefined): NumberKind {
  if (code === undefined) {
    if (within(id, 9, 10)) return "percent";
    if (within(id, 18, 21) || within(id, 45, 47)) return "time";
    return within(id, 14, 22) || within(id, 27, 36) || within(id, 50, 58) ? "date" : "plain";
  }
  const bare = code.slice(0, 255).replace(/"[^"]*"|\[[^\]]*\]|[\\_*]./g, "");
  if (bare.includes("%")) return "percent";
  if (/[yd]/i.test(bare)) return "date";
  return /[hs]/i.test(bare) ? "time" : "plain";
}

const rounded = (value: number) => String(Number(value.toPrecision(DIGITS)));

/** A stored number as a CSV file would hold it, with dates in ISO 8601. */
export function numberText(stored: string, kind: NumberKind, from1904: boolean): string {
  const value = Number(stored);
  if (stored.trim() === "" || !Number.isFinite(value)) return stored;
  if (kind === "percent") return `${rounded(value * 100)}%`;
  if (kind === "plain" || value < 0 || value > LAST_DAY) return /^-?\d+$/.test(stored) ? stored : rounded(value);
  const iso = new Date((from1904 ? EPOCH_1904 : EPOCH_1900) + Math.round(value * DAY_SECONDS) * 1000).toISOString();
  return kind === "time" && value < 1 ? iso.slice(11, 19) : iso.slice(0, 19).replace("T00:00:00", "");
}

/** XML cannot hold control characters, so Excel writes them as `_x000D_`. */
export function stringText(stored: string): string {
  return stored
    .replace(/_x([0-9a-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}
