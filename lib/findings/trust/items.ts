import type { Coordinates } from "@/lib/core/condition";
import { formatCount, plural } from "@/lib/core/format";
import { fisherExact } from "@/lib/core/stats/fisher";
import type { Verdict } from "@/lib/core/trial";
import { ROUGH_BELOW } from "../sentences";
import { adjustAmong, CHECK_ALPHA, type Result } from "./types";

/** "A few" items: no more than someone would read one by one, and no more than half of all. */
export const FEW_ITEMS = 5;
/** They must hold most of the failures, and fail this many times as often as the rest. */
export const FAILURE_SHARE = 0.5;
export const FAILURE_RATIO = 3;

export interface ItemCount {
  item: string;
  failed: number;
  n: number;
}

/** Sums over the scored trials that name an item. */
export interface ItemSums {
  at: Coordinates;
  items: number;
  n: number;
  failed: number;
  withoutItem: number;
  /** Σ over items of (failures − expected failures)². */
  squares: number;
  /** The items with the most failures, most first. */
  worst: ItemCount[];
}

export interface ItemSpreadData extends Omit<ItemSums, "squares"> {
  verdict: Verdict;
  /** Clustered by item (Miller, 2024). Null with fewer than two items. */
  standardError: number | null;
  rough: boolean;
}

export function spreadOf({ squares, ...sums }: ItemSums, verdict: Verdict): ItemSpreadData {
  const standardError = sums.items < 2 ? null : Math.sqrt(squares) / sums.n;
  return { ...sums, verdict, standardError, rough: sums.items < ROUGH_BELOW };
}

function whyUnchecked({ items, n }: ItemSpreadData): string | null {
  if (items === 0) return "No scored trial names its item.";
  if (items === 1) return "There is only one item.";
  return items === n ? "Each item was asked once." : null;
}

/** The fewest items that hold most of the failures. They are picked after looking, so p counts every possible pick. */
function concentration({ worst, items, n, failed }: ItemSpreadData) {
  const most = Math.min(FEW_ITEMS, Math.floor(items / 2));
  const few = { items: new Array<string>(), failed: 0, n: 0 };
  let picks = 1;
  for (const next of worst.slice(0, most)) {
    picks *= (items - few.items.length) / (few.items.length + 1);
    few.items.push(next.item);
    few.failed += next.failed;
    few.n += next.n;
    if (few.failed <= FAILURE_SHARE * failed) continue;
    const rest = { passed: failed - few.failed, n: n - few.n };
    if (few.failed / few.n < (FAILURE_RATIO * rest.passed) / rest.n) continue;
    const p = Math.min(1, picks * most * fisherExact({ passed: few.failed, n: few.n }, rest));
    if (p < CHECK_ALPHA) return { ...few, p };
  }
  return null;
}

export function checkItems(spreads: ItemSpreadData[]): Result[] {
  const found = spreads.map((spread) => (whyUnchecked(spread) ? null : concentration(spread)));
  const adjusted = adjustAmong(spreads.map(({ failed }, index) => (failed > 0 ? (found[index]?.p ?? 1) : undefined)));
  return spreads.map((spread, index): Result => {
    const { at, verdict, failed, items } = spread;
    const why = whyUnchecked(spread);
    const few = found[index];
    if (why) return { at, status: "unchecked", phrase: [why] };
    if (failed === 0) return { at, status: "clear", phrase: ["There are no failures."] };
    if (!few || (adjusted[index] ?? 1) >= CHECK_ALPHA) {
      const text = plural(failed, "failure");
      const rest = ` among ${plural(items, "item")}, with no concentration shown.`;
      return { at, status: "clear", phrase: [{ text, answers: { verdict, cell: at, outcome: ["fail"] } }, rest] };
    }
    const text = `${formatCount(few.failed)} of its ${formatCount(failed)} failures`;
    const one = few.items.length === 1;
    return {
      at,
      status: "concern",
      phrase: [
        { text, answers: { verdict, cell: at, outcome: ["fail"], filters: { item: few.items } } },
        ` come from ${one ? "one item" : `${few.items.length} items`} of ${formatCount(items)}, so the result may not carry over to other items.`,
      ],
    };
  });
}
