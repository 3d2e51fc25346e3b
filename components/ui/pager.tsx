import { formatCount } from "@/lib/core/format";

interface Props {
  /** What is listed, in the plural. */
  things: string;
  page: number;
  size: number;
  total: number;
  onChange: (page: number) => void;
}

export function Pager({ things, page, size, total, onChange }: Props) {
  if (total <= size) return null;
  const last = Math.ceil(total / size);
  const step = (label: string, to: number) => (
    <button className="button" disabled={to < 1 || to > last || to === page} onClick={() => onChange(to)}>
      {label}
    </button>
  );
  return (
    <div role="group" aria-label={`Pages of ${things}`} className="flex flex-wrap items-center justify-end gap-2 py-2">
      <span className="text-muted tabular-nums">
        {formatCount((page - 1) * size + 1)}–{formatCount(Math.min(total, page * size))} of {formatCount(total)}{" "}
        {things}
      </span>
      {last > 2 && step("First", 1)}
      {step("Previous", page - 1)}
      {step("Next", page + 1)}
      {last > 2 && step("Last", last)}
    </div>
  );
}
