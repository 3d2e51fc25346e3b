import { canonicalValue, tokensIn } from "@/lib/core/condition";
import { checkName, oneOf, optional, ownParams, refuse, single, wholeNumber } from "@/lib/core/params";
import { CHART_KINDS, type ChartKind } from "./panels";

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
    windows.set(model, tokensIn(size) ?? refuse(`"${part}" is not model:tokens`));
  }
  return [...windows];
}

export const SUMMARY_PARAMS = ownParams<{ curve: ChartKind; atLength: string | null; window: Windows; page: number }>({
  curve: [oneOf(CHART_KINDS), "length"],
  atLength: [optional(single((text) => canonicalValue("length", checkName(text)), String)), null],
  window: [single(parseWindows, printWindows), []],
  page: [wholeNumber(1, 1e6), 1],
});
