"use client";

import { ArrowRight, ClipboardCopy } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { AccuracyHeadline, BoundsBar } from "@/components/heatmap/accuracy";
import { accuracyDrawing } from "@/components/heatmap/cell-face";
import { HeatmapGrid } from "@/components/heatmap/heatmap-grid";
import { Legend } from "@/components/heatmap/legend";
import { useUnfolded } from "@/components/heatmap/use-unfolded";
import { CoordinatesLabel, useNames, ViewLabel } from "@/components/studies/names";
import { CopyButton, CopyLink } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { Notice, Notices } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { Term } from "@/components/ui/term";
import type { Cell } from "@/lib/core/cell";
import type { Coordinates } from "@/lib/core/condition";
import { formatAccuracy, formatCount, formatTime, plural, points } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import { heatmapLink } from "@/lib/core/links";
import type { ChangeKind } from "@/lib/core/study";
import { displayLine, displayText } from "@/lib/core/text";
import { unitOf } from "@/lib/heatmap/axes";
import { pivot } from "@/lib/heatmap/pivot";
import { usageRange } from "@/lib/heatmap/usage";
import { pinMarkdown } from "@/lib/sharing/markdown";
import {
  type CellPair,
  hasMoved,
  isSimulated,
  type Move,
  type MoveRun,
  pairsOf,
  pinLink,
  type PinReport,
  type Shift,
  shiftText,
  type ShownPin,
} from "@/lib/sharing/pin";
import { DeletePin } from "./delete-pin";

function Total({ cell }: { cell: Cell }) {
  const { estimate, at } = cell;
  return (
    <div className="space-y-2 tabular-nums">
      <AccuracyHeadline cell={cell} showMode={at.mode !== "present"} showBounds />
      {estimate && <BoundsBar estimate={estimate} />}
    </div>
  );
}

function Side({ name, totals, marks, children }: { name: string; totals: Cell[]; marks: string; children: ReactNode }) {
  return (
    <section aria-label={name} className="space-y-2 rounded-lg border p-4">
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <h2 className="font-semibold">{name}</h2>
        {children}
      </div>
      {totals.map((cell) => (
        <Total key={cell.at.mode} cell={cell} />
      ))}
      {totals.length === 0 && <p className="text-muted">No trials.</p>}
      {marks && <p className="text-muted">With {marks}.</p>}
    </section>
  );
}

function PinFigures({ pin, passMarks, status }: Pick<ShownPin, "pin" | "passMarks"> & { status: string }) {
  return (
    <div className="grid gap-3 sm:grid-cols-2">
      <Side name="As pinned" totals={pin.pinned.totals} marks={passMarks.pinned}>
        <p className="text-muted">{formatTime(pin.createdAt)}</p>
      </Side>
      <Side name="Now" totals={pin.current.totals} marks={passMarks.current}>
        <p role="status" className="font-medium">
          {status}
        </p>
      </Side>
    </div>
  );
}

const SIDES = ["As pinned", "Now"] as const;

function PinGrid({ pin, cellLink }: { pin: PinReport; cellLink: (at: Coordinates) => string }) {
  const router = useRouter();
  const [side, setSide] = useState<(typeof SIDES)[number]>("As pinned");
  const { cells } = side === "Now" ? pin.current : pin.pinned;
  const grid = useMemo(
    () => pivot(cells, pin.split.axes, pin.runs, unitOf({}, { unit: pin.split.filters.unit ?? [] })),
    [cells, pin.split, pin.runs],
  );
  const { titles } = useNames();
  // A pin keeps one verdict's numbers, so it has no change between verdicts to colour by.
  const color = pin.view.color === "change" ? "accuracy" : pin.view.color;
  const range = useMemo(() => usageRange(cells, color), [cells, color]);
  const drawing = useMemo(() => accuracyDrawing({ ...pin.view, color }, range), [pin.view, color, range]);
  return (
    <section className="space-y-2">
      <div className="flex items-center gap-3">
        <h2 className="font-semibold">Every cell</h2>
        <Segmented label="Numbers to draw" options={SIDES} value={side} onChange={setSide} />
      </div>
      {"cells" in grid && cells.length > 0 ? (
        <>
          <div className="isolate max-h-[85dvh] overflow-auto">
            <HeatmapGrid
              grid={grid}
              label={`Accuracy ${side.toLowerCase()}`}
              titles={titles}
              drawing={drawing}
              selected={null}
              onSelect={(at) => router.push(cellLink(at))}
            />
          </div>
          <Legend view={{ ...pin.view, color }} grid={grid} />
        </>
      ) : (
        <p className="text-muted">{cells.length > 0 ? "This view is too large to draw." : "No trials."}</p>
      )}
    </section>
  );
}

const FIRST_ROWS = 12;

const changeOf = ({ pinned, current }: CellPair) =>
  pinned?.estimate && current?.estimate ? current.estimate.accuracy - pinned.estimate.accuracy : null;

const figures = (cell: Cell | null) => (cell ? formatAccuracy(cell) : "no trials");

function MovedCells({ pairs, cellLink }: { pairs: CellPair[]; cellLink: (at: Coordinates) => string }) {
  const [all, setAll] = useState(false);
  const rows = pairs
    .map((pair) => ({ ...pair, change: changeOf(pair) }))
    .sort((a, b) => Math.abs(b.change ?? 0) - Math.abs(a.change ?? 0));
  return (
    <section className="space-y-1">
      <h2 className="font-semibold">Cells that moved, largest change first</h2>
      <div className="overflow-x-auto">
        <table aria-label="Cells that moved" className="data-table min-w-xl">
          <thead>
            <tr>
              <th>Cell</th>
              <th>As pinned</th>
              <th>Now</th>
              <th className="text-right">Points</th>
            </tr>
          </thead>
          <tbody>
            {(all ? rows : rows.slice(0, FIRST_ROWS)).map(({ at, pinned, current, change }) => (
              <tr key={JSON.stringify(at)}>
                <th scope="row" className="wrap-anywhere">
                  <Link className="link" href={cellLink(at)}>
                    <CoordinatesLabel at={at} />
                  </Link>
                </th>
                <td>{figures(pinned)}</td>
                <td>{figures(current)}</td>
                <td className="text-right font-medium">{change === null ? "–" : points(change)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {!all && rows.length > FIRST_ROWS && (
        <button className="button" onClick={() => setAll(true)}>
          Show all {formatCount(rows.length)}
        </button>
      )}
    </section>
  );
}

const KIND_NAMES: Record<ChangeKind, string> = {
  import: "import",
  rescore: "rescoring",
  setting: "setting",
  review: "review decision",
};

function Line({ what, author, detail, shift }: { what: string; author: string | null; detail: string; shift: Shift }) {
  return (
    <span className="flex flex-1 items-baseline justify-between gap-4">
      <span className="min-w-0 wrap-anywhere">
        {displayLine(what)}
        <span className="block text-xs text-muted">{displayLine(author ? `${author} · ${detail}` : detail)}</span>
      </span>
      <span className="max-w-1/2 shrink-0 text-right font-medium tabular-nums">{shiftText(shift)}</span>
    </span>
  );
}

function MoveLine({ move, nameCells }: { move: Move; nameCells: boolean }) {
  const { named } = useNames();
  const where =
    move.cellsMoved > move.cells.length
      ? plural(move.cellsMoved, "cell")
      : move.cells.map((at) => coordinatesLabel(named(at))).join("; ");
  const detail = formatTime(move.createdAt) + (nameCells ? ` · in ${where}` : "");
  return <Line what={move.summary} author={move.author} detail={detail} shift={move.shift} />;
}

function Run({ run, nameCells }: { run: MoveRun; nameCells: boolean }) {
  const [first] = run.moves;
  if (first && run.count === 1) return <MoveLine move={first} nameCells={nameCells} />;
  const when = [...new Set([run.from, run.to].map(formatTime))].join(" to ");
  return (
    <details className="group">
      <summary className="flex gap-1.5">
        <span aria-hidden className="h-fit text-muted group-open:rotate-90">
          ▸
        </span>
        <Line what={plural(run.count, KIND_NAMES[run.kind])} author={run.author} detail={when} shift={run.shift} />
      </summary>
      <ol className="mt-2 space-y-1.5 border-l pl-3">
        {run.count > run.moves.length && (
          <li className="text-muted">{formatCount(run.count - run.moves.length)} earlier, then:</li>
        )}
        {run.moves.map((move) => (
          <li key={move.sequence}>
            <MoveLine move={move} nameCells={nameCells} />
          </li>
        ))}
      </ol>
    </details>
  );
}

function PinChanges({ runs, nameCells }: { runs: MoveRun[] | null; nameCells: boolean }) {
  return (
    <section aria-label="What moved the numbers" className="space-y-1">
      <h2 className="font-semibold">What moved the numbers</h2>
      {runs === null ? (
        <p className="text-muted">Changes are not traced for a pin that picks out items or seeds.</p>
      ) : runs.length === 0 ? (
        <p className="text-muted">Nothing yet. An import, rescoring or review that moves them will appear here.</p>
      ) : (
        <ol>
          {runs.map((run, index) => (
            <li key={index} className="border-b py-2">
              <Run run={run} nameCells={nameCells} />
            </li>
          ))}
        </ol>
      )}
    </section>
  );
}

export function PinScreen({ study, pin: given, tally, passMarks, fold }: ShownPin & { study: string }) {
  const { whole, notice } = useUnfolded<PinReport>(fold);
  const pin = whole ?? given;
  const hasCells = fold === null || whole !== null;
  const { view } = pin;
  const namer = useNames();
  const pairs = useMemo(() => pairsOf(pin), [pin]);
  const moved = pairs.filter(hasMoved);
  const several = tally.cells > 1;
  // The heatmap has rows and columns where the cells route has `by`.
  const live = view.by ? { ...view, ...pin.split.axes, by: null } : view;
  const cellLink = (at: Coordinates) => heatmapLink(study, { ...live, cell: { ...view.cell, ...at } });
  const movement = several ? `${formatCount(tally.moved)} of ${plural(tally.cells, "cell")} moved` : "Moved";
  return (
    <main className="mx-auto w-full max-w-6xl space-y-5 px-4 py-5">
      <div className="flex flex-wrap items-start justify-between gap-3">
        <div className="min-w-0 space-y-0.5">
          <h1 className="text-lg font-semibold wrap-anywhere">
            <ViewLabel view={view} />
          </h1>
          <p className="wrap-anywhere text-muted">
            Pinned {pin.author && `by ${displayLine(pin.author)} `}on {formatTime(pin.createdAt)} · {view.verdict}{" "}
            verdict · <Term name="bounds">{view.level}% bounds</Term>
          </p>
        </div>
        <div className="flex flex-wrap gap-2">
          <CopyLink path={pinLink(study, pin.id)} />
          {hasCells && (
            <CopyButton
              icon={<ClipboardCopy />}
              text={() => pinMarkdown({ origin: window.location.origin, study, namer }, pin)}
            >
              Copy as Markdown
            </CopyButton>
          )}
          <DeletePin study={study} pin={pin} />
          <Link className="button button-primary" href={heatmapLink(study, live)}>
            Open the live view <ArrowRight />
          </Link>
        </div>
      </div>
      {isSimulated(pin) && <Notice>These numbers include simulated data.</Notice>}
      <Notices texts={pin.notices} />
      {pin.note && (
        <blockquote className="border-l-2 border-accent pl-3 wrap-anywhere whitespace-pre-wrap">
          {displayText(pin.note)}
        </blockquote>
      )}
      <PinFigures
        pin={pin}
        passMarks={passMarks}
        status={tally.moved > 0 ? `${movement} since it was pinned` : "Same as when pinned"}
      />
      <PinChanges runs={pin.changes} nameCells={several} />
      {several && moved.length > 0 && <MovedCells pairs={moved} cellLink={cellLink} />}
      {notice}
      {several && hasCells && <PinGrid pin={pin} cellLink={cellLink} />}
    </main>
  );
}
