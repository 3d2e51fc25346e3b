"use client";

import { formatCount, percent, plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { ROUGH_BELOW } from "@/lib/findings/sentences";
import type { ItemSpreadData } from "@/lib/findings/trust/items";
import { FindingsLink } from "./findings-link";

export function ItemSpread({ spread }: { spread: ItemSpreadData }) {
  const { at, verdict, items, failed, worst, standardError, rough, withoutItem } = spread;
  if (items === 0) return <p className="text-muted">No scored trial names its item.</p>;
  if (failed === 0) return <p className="text-muted">No failures in {plural(items, "item")}.</p>;
  const listed = rough ? worst : worst.filter((item) => item.failed > 0).slice(0, 8);
  const others = failed - listed.reduce((sum, item) => sum + item.failed, 0);
  return (
    <div className="max-w-xl space-y-1.5">
      <ul
        aria-label="Failures by item"
        className="grid grid-cols-[fit-content(40%)_1fr_auto] items-center gap-x-3 gap-y-0.5 tabular-nums"
      >
        {listed.map(({ item, failed, n }) => (
          <li key={item} className="col-span-3 grid grid-cols-subgrid items-center">
            <span className="truncate">item {displayLine(item)}</span>
            <span aria-hidden className="h-1.5 rounded-full bg-hover">
              <span className="block h-full rounded-full bg-fail" style={{ width: `${(100 * failed) / n}%` }} />
            </span>
            <FindingsLink
              className="link text-right"
              page="trials"
              view={{
                verdict,
                cell: at,
                filters: { item: [item] },
                outcome: failed > 0 ? ["fail"] : [],
              }}
            >
              {formatCount(failed)} of {formatCount(n)} failed
            </FindingsLink>
          </li>
        ))}
      </ul>
      <p className="text-muted">
        {others > 0 && `The other ${plural(items - listed.length, "item")} had ${plural(others, "failure")}. `}
        {withoutItem > 0 && `Left out: ${plural(withoutItem, "trial")} with no item. `}
        {standardError === null
          ? "One item gives no standard error clustered by item."
          : `Standard error of the accuracy, clustered by item: ${percent(standardError)} points`}
        {standardError !== null && (rough ? `. That is rough: ${items} items are fewer than ${ROUGH_BELOW}.` : ".")}
      </p>
    </div>
  );
}
