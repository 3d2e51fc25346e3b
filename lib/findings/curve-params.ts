import { canonicalNumber } from "@/lib/core/condition";
import { checkName, oneOf, ownParams, refuse, single, wholeNumber } from "@/lib/core/params";
import { CURVE_KINDS, type CurveKind } from "./curve";

export const CURVES_PER_PAGE = 24;

export const CURVE_PARAMS = ownParams<{ curve: CurveKind; page: number }>({
  curve: [oneOf(CURVE_KINDS), "length"],
  page: [wholeNumber(1, 1e6), 1],
});

/** A window as people type it: "128k", "1M" or "200,000". Null unless it is a whole number of tokens above 0. */
export function windowIn(text: string): number | null {
  const plain = /^\d{1,3}(,\d{3})+$/.test(text.trim()) ? text.replaceAll(",", "") : text;
  const tokens = Number(canonicalNumber(plain));
  return Number.isInteger(tokens) && tokens > 0 ? tokens : null;
}

export type Windows = [model: string, tokens: number][];

export function printWindows(windows: Windows): string {
  return windows.map(([model, tokens]) => `${model.replace(/[\\,]/g, "\\$&")}:${tokens}`).join(",");
}

/** `model:128k,other:1M`, with a backslash before a comma or backslash in a name. */
function parseWindows(text: string): Windows {
  const windows = new Map<string, number>();
  for (const part of text.match(/(?:\\.|[^,])+/gs) ?? []) {
    const [, name = "", size = ""] = /^(.*):([^:]*)$/s.exec(part) ?? [];
    const model = checkName(name.replace(/\\(.)/gs, "$1"));
    if (windows.has(model)) refuse(`"${model}" is given twice`);
    windows.set(model, windowIn(size) ?? refuse(`"${part}" is not model:tokens`));
  }
  return [...windows];
}

export const BUDGET_PARAMS = ownParams<{ window: Windows }>({ window: [single(parseWindows, printWindows), []] });
