"use client";

import { clsx } from "clsx";
import { X } from "lucide-react";
import { type ComponentType, useEffect } from "react";
import { useNames, ViewLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { type Loaded, useLiveData } from "@/components/studies/use-live-data";
import type { ViewControl } from "@/components/studies/use-view";
import { AnswerList, AnswerPreview } from "@/components/trials/answer-list";
import { ListChips } from "@/components/trials/list-filters";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { ErrorText } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { Term } from "@/components/ui/term";
import type { Level } from "@/lib/core/cell";
import { compareCellLink } from "@/lib/core/compare-url";
import { costPerPassText, formatCount, latencyText, meanScoreText, percent, scoreText } from "@/lib/core/format";
import { namedView, viewTitle } from "@/lib/core/labels";
import { answersLink, uiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { type View, withoutList } from "@/lib/core/view";
import { type CellPanel as PanelData, type CellSummary, panelView } from "@/lib/heatmap/heatmap";
import { AccuracyHeadline, BoundsBar } from "./accuracy";

function CellFigures({ cell, level, showMode }: { cell: CellSummary; level: Level; showMode: boolean }) {
  const { estimate, precision } = cell;
  return (
    <div className="space-y-2 tabular-nums">
      <AccuracyHeadline cell={cell} showMode={showMode} />
      {estimate && precision && (
        <>
          <BoundsBar estimate={estimate} />
          <Facts>
            <Fact name={<Term name="bounds">{level}% bounds</Term>}>
              {percent(estimate.lower)} – {percent(estimate.upper)}
            </Fact>
            <Fact name={<Term name="failureCeiling">Failure-rate ceiling</Term>}>
              {percent(precision.failureCeiling)}% <span className="text-muted">one-sided</span>
            </Fact>
            <Fact name={<Term name="detectableDrop">Detectable drop</Term>}>
              {precision.detectableDrop === null ? null : `${percent(precision.detectableDrop)} points`}
            </Fact>
            <Fact name="Mean score">
              {cell.score && `${meanScoreText(cell.score)}, of ${formatCount(cell.score.graded)}`}
            </Fact>
            <Fact name="Pass mark">{typeof cell.passMark === "number" ? scoreText(cell.passMark) : null}</Fact>
            <Fact name="Cost">{costPerPassText(cell)}</Fact>
            <Fact name="Latency">{latencyText(cell)}</Fact>
          </Facts>
        </>
      )}
    </div>
  );
}

/** A cell's failures, grouped by what the model said. */
function FailureSummary({ panel: { failures, summaries }, view }: { panel: PanelData; view: View }) {
  const { slug } = useStudy();
  const { groups, among } = failures;
  if (groups.length === 0) return null;
  const failed = summaries.reduce((sum, cell) => sum + cell.n - cell.passed, 0);
  const others = among - groups.reduce((sum, group) => sum + group.count, 0);
  return (
    <section aria-label="Failures by answer">
      <h3 className="caption pb-0.5">
        Failures by answer{among < failed && `, in ${formatCount(among)} of the ${formatCount(failed)}`}
      </h3>
      {groups.map(({ text, preview, expected, count }) => {
        const quote = preview?.trim() ? '"' : "";
        return (
          <Link
            key={text}
            href={answersLink(slug, { ...withoutList(view), outcome: ["fail"], text: [text] })}
            className="-mx-1.5 flex rounded px-1.5 py-0.5 whitespace-pre hover:bg-hover"
          >
            <span className="font-medium tabular-nums">{formatCount(count)} × </span>
            <span className="truncate">
              {quote}
              <AnswerPreview text={preview} />
              {quote}
            </span>
            {expected !== null && (
              <span className="max-w-1/2 shrink-0 truncate whitespace-pre text-muted">
                , expected {displayLine(expected)}
              </span>
            )}
          </Link>
        );
      })}
      {others > 0 && <p className="py-0.5 text-muted">and {formatCount(others)} with other answers</p>}
    </section>
  );
}

const TABS = {
  All: { outcome: [], only: [], count: (cell) => cell.n + cell.errors + cell.unscored },
  Failed: { outcome: ["fail"], only: [], count: (cell) => cell.n - cell.passed },
  Flagged: { outcome: [], only: ["flagged"], count: (cell) => cell.flagged },
} satisfies Record<string, Pick<View, "outcome" | "only"> & { count: (cell: CellSummary) => number }>;

const TAB_NAMES = ["All", "Failed", "Flagged"] as const;

function Answers({ control, panel, loading }: { control: ViewControl; panel: PanelData; loading: boolean }) {
  const { slug } = useStudy();
  const view = control.shown;
  const { trials, total } = panel.answers;
  const current = TAB_NAMES.find(
    (name) => String([TABS[name].outcome, TABS[name].only]) === String([view.outcome, view.only]),
  );
  const countOf = (name: keyof typeof TABS) => panel.summaries.reduce((sum, cell) => sum + TABS[name].count(cell), 0);
  return (
    <>
      <div className="flex items-center justify-between gap-2 px-4 pb-2">
        <Segmented
          label="Answers to list"
          options={TAB_NAMES}
          value={current}
          onChange={(name) => control.note({ outcome: TABS[name].outcome, only: TABS[name].only })}
          render={(name) => `${name} ${formatCount(countOf(name))}`}
        />
        <Link className="link" href={answersLink(slug, view)}>
          Table
        </Link>
      </div>
      <div className="flex flex-wrap gap-2 px-4 pb-2 empty:hidden">
        <ListChips view={view} onChange={control.note} except={current ? ["outcome", "only"] : []} />
        {!loading && total !== countOf(current ?? "All") && (
          <p className="self-center text-muted">
            {formatCount(total)} of {formatCount(countOf(current ?? "All"))}
          </p>
        )}
      </div>
      <div className={clsx("border-t", loading && "opacity-60")}>
        <AnswerList trials={trials} view={view} />
        {total === 0 && <p className="px-4 py-6 text-center text-muted">No answers of this kind here.</p>}
        {total > trials.length && (
          <Link className="link block px-4 py-3" href={answersLink(slug, view)}>
            All {formatCount(total)} in the table
          </Link>
        )}
      </div>
    </>
  );
}

/** What a feature above the heatmap shows under a cell's figures. */
export type CellExtra = ComponentType<{ view: View }> | null;

/** Render it with the cell as its key, so that one cell's figures never stand under another's name. */
export function CellPanel({
  control,
  loaded,
  Extra,
  onClose,
}: {
  control: ViewControl;
  loaded: Loaded<PanelData> | null;
  Extra: CellExtra;
  onClose: () => void;
}) {
  const { slug, simulated } = useStudy();
  const view = control.shown;
  const { data: panel, error, isLoading } = useLiveData(uiLink(slug, "panel", panelView(view)), loaded);

  const named = { ...view, ...namedView(view, useNames()) };
  const title = panel && viewTitle({ slug, simulated }, named, panel.summaries).title;
  useEffect(() => {
    if (title) document.title = `${title} · rotmap`;
  }, [title]);

  return (
    <section aria-label="Cell" aria-busy={isLoading}>
      <div className="sticky top-0 z-10 flex items-start justify-between gap-2 bg-page pt-2.5 pr-2 pl-4">
        <h2 className="pt-1 font-semibold wrap-anywhere">
          <ViewLabel view={view} />
        </h2>
        <Link className="link ml-auto pt-1" href={compareCellLink(slug, view)}>
          Compare
        </Link>
        <button aria-label="Close the cell" className="button button-quiet" onClick={onClose}>
          <X />
        </button>
      </div>
      <div className="space-y-3 px-4 pb-3">
        <ErrorText>{error?.message}</ErrorText>
        {!panel && !error && (
          <div role="progressbar" aria-label="Loading the cell" className="h-32 animate-pulse rounded-md bg-wash" />
        )}
        {panel?.summaries.length === 0 && <p className="text-muted">No trials are in this cell.</p>}
        {panel?.summaries.map((cell) => (
          <CellFigures
            key={cell.at.mode}
            cell={cell}
            level={view.level}
            showMode={panel.summaries.length > 1 || cell.at.mode !== "present"}
          />
        ))}
        {Extra && <Extra view={view} />}
        {panel && <FailureSummary panel={panel} view={view} />}
      </div>
      {panel && panel.summaries.length > 0 && <Answers control={control} panel={panel} loading={isLoading} />}
    </section>
  );
}
