"use client";

import { useStudy } from "@/components/studies/study-context";
import { useLiveData } from "@/components/studies/use-live-data";
import { Link } from "@/components/ui/link";
import { ErrorText } from "@/components/ui/notice";
import type { Cell } from "@/lib/core/cell";
import { formatAccuracy } from "@/lib/core/format";
import { answersLink, uiLink } from "@/lib/core/links";
import { HISTORY_RUNS } from "@/lib/core/run";
import { displayLine } from "@/lib/core/text";
import { type View, withoutList } from "@/lib/core/view";

const height = (share: number) => `${((1 - share) * 100).toFixed(2)}%`;

/** The view's cell in one run, whichever runs the view kept. */
function inRun(view: View, { run = "", mode = "present" }: Cell["at"]): View {
  const { run: _replaced, ...cell } = view.cell ?? {};
  const modes = view.filters.mode && { mode: [mode] };
  return { ...withoutList(view), cell, filters: { ...view.filters, ...modes, run: [run] } };
}

function Point({ cell: { estimate } }: { cell: Cell }) {
  return (
    <svg aria-hidden className="h-12 w-full overflow-visible">
      {estimate ? (
        <>
          <line x1="50%" x2="50%" y1={height(estimate.upper)} y2={height(estimate.lower)} className="stroke-muted" />
          <circle cx="50%" cy={height(estimate.accuracy)} r="2.5" className="fill-accent" />
        </>
      ) : (
        <text x="50%" y="60%" textAnchor="middle" className="fill-muted text-xs">
          ×
        </text>
      )}
    </svg>
  );
}

/** A cell's accuracy and bounds in each run, from 0 to 100%. */
export function CellHistory({ view }: { view: View }) {
  const { slug } = useStudy();
  const { data: cells, error } = useLiveData<Cell[]>(uiLink(slug, "history", withoutList(view)));
  if (error) return <ErrorText>{error.message}</ErrorText>;
  // Its room is kept while it loads, so that the answers below do not move under the pointer.
  if (!cells) return <div className="h-23" />;
  if (cells.length < 2) return null;
  const nameOf = (cell: Cell | undefined) => displayLine(cell?.at.run ?? "");
  const mode = cells[0]?.at.mode ?? "present";
  return (
    <section aria-label="History" className="h-23">
      <h3 className="caption">
        Run by run{cells.length === HISTORY_RUNS && `, the last ${HISTORY_RUNS}`}
        {mode !== "present" && `, needle ${mode}`}
      </h3>
      <div className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-1.5 text-xs text-muted">
        <div aria-hidden className="flex flex-col justify-between text-right leading-3">
          <span>100%</span>
          <span>0</span>
        </div>
        <ol className="flex">
          {cells.map((cell) => {
            const words = `${nameOf(cell)}: ${formatAccuracy(cell)}`;
            return (
              <li key={cell.at.run} className="min-w-0 flex-1">
                <Link
                  href={answersLink(slug, inRun(view, cell.at))}
                  title={words}
                  aria-label={words}
                  className="block py-1.5 -outline-offset-2 hover:bg-hover"
                >
                  <span className="block border-y">
                    <Point cell={cell} />
                  </span>
                </Link>
              </li>
            );
          })}
        </ol>
        <p aria-hidden className="col-start-2 flex justify-between gap-4 leading-3.5">
          <span className="truncate">{nameOf(cells[0])}</span>
          <span className="truncate">{nameOf(cells.at(-1))}</span>
        </p>
      </div>
    </section>
  );
}
