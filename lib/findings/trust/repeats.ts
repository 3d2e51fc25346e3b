import { formatCount, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { probeKey } from "../series";
import type { Result } from "./types";

/** Fewer repeats than this narrow an interval by under 3%. */
export const REPEAT_SHARE = 0.05;

export interface Contexts {
  at: { model: string; probe: string };
  mode: string;
  trials: number;
  /** The trials that have a context hash, and how many distinct contexts they are. */
  hashed: number;
  distinct: number;
}

const NOUNS: Record<string, string> = { absent: "no-needle trial", counterfactual: "counterfactual trial" };
const trialsOf = (count: number, mode: string) => plural(count, NOUNS[mode] ?? "needle-present trial");
const add = (rows: Contexts[], name: "trials" | "hashed" | "distinct") => rows.reduce((sum, row) => sum + row[name], 0);

export function checkRepeats(contexts: Contexts[]): Result[] {
  return [...groupBy(contexts, ({ at }) => probeKey(at)).values()].map((own): Result => {
    const at = own[0]?.at ?? {};
    const repeated = own.filter(({ hashed, distinct }) => hashed - distinct > REPEAT_SHARE * hashed);
    if (repeated.length > 0) {
      const parts = repeated.flatMap(({ mode, hashed, distinct }, index) => [
        index === 0 ? "Its " : ", and its ",
        { text: trialsOf(hashed, mode), answers: { cell: { ...at, mode } } },
        ` are ${plural(distinct, "distinct context")}`,
      ]);
      return { at, status: "concern", phrase: [...parts, ", so their bounds may be too narrow."] };
    }
    const trials = add(own, "trials");
    const hashed = add(own, "hashed");
    if (hashed === 0) return { at, status: "unchecked", phrase: ["The log has no context hashes."] };
    if (trials - hashed > REPEAT_SHARE * trials) {
      const phrase = [`Only ${formatCount(hashed)} of ${plural(trials, "trial")} have a context hash.`];
      return { at, status: "unchecked", phrase };
    }
    const phrase = [`${plural(add(own, "distinct"), "distinct context")} in ${plural(hashed, "trial")}.`];
    return { at, status: "clear", phrase };
  });
}

/** One sentence for each mode that has repeats, over all models and probes. */
export function repeatTotals(contexts: Contexts[]): string[] {
  return [...groupBy(contexts, ({ mode }) => mode)].flatMap(([mode, own]) => {
    const hashed = add(own, "hashed");
    const distinct = add(own, "distinct");
    return distinct < hashed ? [`In all, ${trialsOf(hashed, mode)} are ${plural(distinct, "context")}.`] : [];
  });
}
