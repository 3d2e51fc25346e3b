"use client";

import { clsx } from "clsx";
import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { Filters } from "@/components/studies/filters";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { VerdictSwitch } from "@/components/studies/view-controls";
import { CopyLink } from "@/components/ui/copy-button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { Shortcuts } from "@/components/ui/shortcuts";
import type { TrialSummary } from "@/lib/core/answer";
import { entriesOf } from "@/lib/core/condition";
import { formatCount, plural } from "@/lib/core/format";
import { answersLink } from "@/lib/core/links";
import { type FactorValues, valuesIn } from "@/lib/core/study";
import { scopeOf, type View, withLatestRun } from "@/lib/core/view";
import { EXPORT_FORMATS, type ExportFormat, exportLink } from "@/lib/trials/trial";
import { AnswersTable } from "./answers-table";
import { ListFilters, SearchBox } from "./list-filters";

const FORMATS: Record<ExportFormat, { name: string; use: string }> = {
  jsonl: { name: "JSON Lines", use: "imports into another study" },
  "flat-csv": { name: "Flat CSV", use: "for pandas, R or a spreadsheet" },
  csv: { name: "CSV", use: "with source records" },
};

/** The list's filters spelled out: with none the route gives the whole study, and it refuses a value that the study lacks. */
function listed(view: View, values: FactorValues): View {
  const filters = scopeOf(withLatestRun(view, values.run));
  for (const [dimension, chosen] of entriesOf(filters)) {
    filters[dimension] = chosen.filter((value) => valuesIn(values, dimension).includes(value));
  }
  return { ...view, filters, cell: null, cursor: null };
}

function Downloads({ title, view }: { title: string; view?: View }) {
  const { slug } = useStudy();
  return (
    <div role="group" aria-label={title}>
      <p className="px-2 py-1 text-xs text-muted">{title}</p>
      {EXPORT_FORMATS.map((format) => (
        <a
          key={format}
          download
          href={exportLink(slug, format, view)}
          className="flex h-7 items-center justify-between gap-6 rounded px-2 hover:bg-hover"
        >
          {FORMATS[format].name} <span className="text-xs text-muted">{FORMATS[format].use}</span>
        </a>
      ))}
    </div>
  );
}

/** `total` is null while the list's length is not known. */
function ExportMenu({ view, values, total }: { view: View; values: FactorValues; total: number | null }) {
  return (
    <Popover
      label="Export"
      align="end"
      trigger={
        <button className="button">
          <Download aria-hidden /> Export
        </button>
      }
    >
      <div className="space-y-1.5">
        {total !== 0 && (
          <Downloads
            title={total === null ? "This list" : `This list: ${plural(total, "answer")}`}
            view={listed(view, values)}
          />
        )}
        <Downloads title="The whole study, with controls" />
      </div>
    </Popover>
  );
}

interface Props {
  /** Its total is null while that is not known. */
  page: { trials: TrialSummary[]; total: number | null; next: string | null };
  values: FactorValues;
  notices: string[];
  /** For a search that streams in: its status line, and what stands in for a table without rows. */
  search?: { status: ReactNode; empty: ReactNode; running: boolean };
}

export function AnswersScreen({ page, values, notices, search }: Props) {
  const { slug } = useStudy();
  const control = useView();
  const view = control.shown;
  const controlsHidden = values.mode.some((mode) => mode !== "present") && String(scopeOf(view).mode) === "present";
  return (
    <main data-fills-screen className="flex min-h-0 flex-1 flex-col">
      <h1 className="sr-only">Answers in {slug}</h1>
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <Notices texts={notices} />
        <div className="flex flex-wrap items-center gap-2">
          <SearchBox control={control} />
          <VerdictSwitch control={control} />
          <Filters control={control} values={values} />
          <ListFilters control={control} />
          <div className="flex items-center gap-2 lg:ml-auto">
            <CopyLink path={answersLink(slug, view)} />
            <ExportMenu view={control.shown} values={values} total={page.total} />
            <Shortcuts keys={[{ key: "/", does: "Search", run: () => document.getElementById("search")?.focus() }]} />
          </div>
        </div>
      </div>
      <div
        key={view.cursor}
        className={clsx(
          "relative min-h-0 flex-1 overflow-auto",
          control.pending && "opacity-60 transition-opacity delay-150",
        )}
      >
        {page.trials.length > 0 ? (
          <AnswersTable trials={page.trials} values={values} control={control} growing={search?.running ?? false} />
        ) : (
          (search?.empty ?? (
            <EmptyState title="No answers match">
              <Link className="button" href={answersLink(slug, { verdict: view.verdict })}>
                Clear the search and filters
              </Link>
            </EmptyState>
          ))
        )}
      </div>
      <nav aria-label="Pages" className="flex flex-wrap items-center gap-2 border-t px-4 py-2">
        <div className="mr-auto flex flex-wrap items-center gap-2 text-muted">
          {search?.status}
          {page.total !== null && (
            <p role="status">
              {page.total > page.trials.length && `${formatCount(page.trials.length)} of `}
              {plural(page.total, "answer")}
              {controlsHidden && " with the needle present"}
            </p>
          )}
        </div>
        <button className="button" disabled={view.cursor === null} onClick={() => control.go({ cursor: null })}>
          First page
        </button>
        {/* The cursor belongs to the list that is shown, not to one that is loading. */}
        <button
          className="button"
          disabled={page.next === null || control.pending}
          onClick={() => control.go({ cursor: page.next })}
        >
          Next page
        </button>
      </nav>
    </main>
  );
}
