import type { Cell, Estimate } from "@/lib/core/cell";
import { formatBounds, formatCount, percent, uncounted } from "@/lib/core/format";

interface Props {
  cell: Cell;
  showMode: boolean;
  /** For where the bounds are not written out below. */
  showBounds?: boolean;
}

export function AccuracyHeadline({ cell, showMode, showBounds = false }: Props) {
  const { estimate } = cell;
  const beside = [
    estimate && `${formatCount(cell.passed)} of ${formatCount(cell.n)}`,
    estimate && showBounds && formatBounds(estimate),
    uncounted(cell),
    showMode && `needle ${cell.at.mode ?? ""}`,
  ];
  return (
    <p className="flex flex-wrap items-baseline gap-x-2.5">
      <span className="text-2xl font-semibold tracking-tight">
        {estimate ? `${percent(estimate.accuracy)}%` : "None scored"}
      </span>
      <span className="text-muted">{beside.filter(Boolean).join(" · ")}</span>
    </p>
  );
}

const at = (share: number) => `${(share * 100).toFixed(2)}%`;

/** An accuracy and its bounds on a line from 0 to 100%. The figures must be given beside it. */
export function BoundsBar({ estimate: { accuracy, lower, upper } }: { estimate: Estimate }) {
  return (
    <svg aria-hidden className="h-3 w-full overflow-visible px-1">
      <line x1="0" x2="100%" y1="6" y2="6" className="stroke-edge" />
      {[0, 0.25, 0.5, 0.75, 1].map((tick) => (
        <line key={tick} x1={at(tick)} x2={at(tick)} y1="4" y2="8" className="stroke-edge" />
      ))}
      <line x1={at(lower)} x2={at(upper)} y1="6" y2="6" strokeWidth="2" className="stroke-ink" />
      {[lower, upper].map((end, index) => (
        <line key={index} x1={at(end)} x2={at(end)} y1="1" y2="11" strokeWidth="1.5" className="stroke-ink" />
      ))}
      <circle cx={at(accuracy)} cy="6" r="4" className="fill-accent stroke-page" />
    </svg>
  );
}
