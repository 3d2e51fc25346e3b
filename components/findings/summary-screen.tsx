"use client";

import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useView, type ViewControl } from "@/components/studies/use-view";
import { TargetField } from "@/components/studies/view-controls";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice } from "@/components/ui/notice";
import { Pager } from "@/components/ui/pager";
import { Popover } from "@/components/ui/popover";
import { SaveChart } from "@/components/ui/save-chart";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { Term } from "@/components/ui/term";
import { ESTIMATED } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { answersLink } from "@/lib/core/links";
import { isCut } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { linkedView } from "@/lib/findings/series";
import { summaryChart } from "@/lib/findings/summary/chart";
import { answersOf, fewOf, pointAt } from "@/lib/findings/summary/figures";
import { type Against, CHART_KINDS, type ChartKind, undrawnRows } from "@/lib/findings/summary/panels";
import { printWindows, SUMMARY_PARAMS, type Windows } from "@/lib/findings/summary/params";
import type { ShownSummary } from "@/lib/findings/summary/shown";
import type { ModelRow, Point, Summary } from "@/lib/findings/summary/types";
import { FittedChart } from "./fitted-chart";
import { SummaryTable } from "./summary-table";

const KIND_LABELS: Record<ChartKind, string> = { length: "By length", window: "By share of window", cost: "By cost" };

function chooseProbes({ view, go }: ViewControl, chosen: string[] | null) {
  const { probe, ...others } = view.filters;
  go({ filters: chosen ? { ...others, probe: chosen } : others });
}

/** With no filter every probe is pooled, so every box is ticked. */
function ProbeChoice({ control, probes }: { control: ViewControl; probes: string[] }) {
  const { label, title } = useNames();
  const chosen = probes.filter((probe) => control.view.filters.probe?.includes(probe) ?? true);
  function toggle(probe: string) {
    const next = probes.filter((each) => chosen.includes(each) !== (each === probe));
    chooseProbes(control, next.length === probes.length ? null : next);
  }
  const trigger = (
    <button className="button">
      <span className="text-muted">Probes</span>
      {chosen.length === probes.length ? "all" : `${chosen.length} of ${probes.length}`} <ChevronDown />
    </button>
  );
  return (
    <Popover label="Probes" trigger={trigger}>
      {probes.map((probe) => {
        const name = displayLine(`${label("probe", probe)} ${title("probe", probe) ?? ""}`.trim());
        return (
          <div key={probe} className="flex min-w-52 items-center gap-2 rounded pl-2 hover:bg-hover">
            <label className="flex min-h-7 flex-1 cursor-pointer items-center gap-2 wrap-anywhere">
              <input
                type="checkbox"
                checked={chosen.includes(probe)}
                disabled={chosen.length === 1 && chosen.includes(probe)}
                onChange={() => toggle(probe)}
              />
              {name}
            </label>
            <button
              className="button button-quiet"
              aria-label={`Only ${name}`}
              onClick={() => chooseProbes(control, [probe])}
            >
              only
            </button>
          </div>
        );
      })}
    </Popover>
  );
}

function Chart({ summary, against }: { summary: Summary; against: Against }) {
  const { slug } = useStudy();
  const { shown } = useView();
  const linkTo = (row: ModelRow, { length }: Point) =>
    answersLink(slug, linkedView(shown, answersOf(row, summary.verdict, length)));
  return <FittedChart draw={(width) => summaryChart(summary, { ...against, width, theme: "auto", linkTo }) ?? ""} />;
}

interface Props {
  summary: ShownSummary;
  /** The study's, as `listedValues` gives them. */
  probes: string[];
  kind: ChartKind;
  length: string;
  /** The windows that the price list knows, and those that the reader gave. */
  listed: Windows;
  typed: Windows;
  /** What the checks found. */
  children: ReactNode;
}

export function SummaryScreen({ summary, probes, kind, length, listed, typed, children }: Props) {
  const { slug } = useStudy();
  const control = useView(SUMMARY_PARAMS.names);
  const { view, go } = control;
  const { rows, lengths, shared } = summary;
  if (rows.length === 0) {
    return (
      <EmptyState title="Nothing to summarise">
        <p>No scored trial with the needle present matches this view. Remove a filter, or try another verdict.</p>
      </EmptyState>
    );
  }

  const windows = new Map([...listed, ...typed]);
  const against = { kind, length, windows };
  const undrawn = undrawnRows(summary, against);
  const unplaced = undrawn.filter(({ curve }) => curve.length > 0).map(({ name }) => name);
  const offered: Record<ChartKind, boolean> = {
    length: true,
    window: rows.some(({ at, curve }) => at.unit === "tokens" && curve.length > 0),
    cost: summary.columns.cost,
  };
  const estimated = rows.some((row) => pointAt(row, length)?.spend?.estimated);
  const kinds = CHART_KINDS.filter((each) => offered[each] || each === kind);

  function setWindow(model: string, tokens: number | null) {
    const next = typed.filter(([other]) => other !== model);
    if (tokens !== null) next.push([model, tokens]);
    go({}, { window: next.length > 0 ? printWindows(next) : null });
  }

  return (
    <div className="mx-auto w-full max-w-6xl space-y-4 px-4 py-5">
      <h2 className="max-w-5xl text-lg leading-snug font-medium tracking-tight wrap-anywhere">{summary.sentence}</h2>
      <div className="flex flex-wrap items-center gap-2">
        <TargetField value={view.target} onChange={(target) => go({ target })} />
        {probes.length > 1 && !isCut(probes) && <ProbeChoice control={control} probes={probes} />}
        {(lengths.length > 1 || lengths.some((each) => each !== length)) && (
          <Select
            label="Compare at"
            options={lengths.includes(length) ? lengths : [...lengths, length]}
            value={length}
            render={(each) => valueLabel("length", each)}
            onChange={(atLength) => go({}, { atLength })}
          />
        )}
        <div className="flex flex-wrap items-center gap-2 md:ml-auto">
          {kinds.length > 1 && (
            <Segmented
              label="Chart"
              options={kinds}
              value={kind}
              render={(each) => KIND_LABELS[each]}
              onChange={(curve) => go({}, { curve: curve === "length" ? null : curve })}
            />
          )}
          {undrawn.length < rows.length && (
            <SaveChart name={`${slug}-summary`} svg={() => summaryChart(summary, against) ?? ""} />
          )}
        </div>
      </div>
      <Chart summary={summary} against={against} />
      {unplaced.length > 0 && (
        <p className="wrap-anywhere text-muted">
          Not drawn: {fewOf(unplaced)}.{" "}
          {kind === "window"
            ? "A share needs lengths in tokens, and a window, which you can type in the table."
            : "A model needs a right answer at this length, and a known cost above 0."}
        </p>
      )}
      {summary.cautions.length > 0 && (
        <Notice>
          {summary.cautions.join(" ")}{" "}
          {shared.length > 0 && (
            <button className="font-medium underline underline-offset-2" onClick={() => chooseProbes(control, shared)}>
              Use the probes that they share
            </button>
          )}
        </Notice>
      )}
      <SummaryTable
        summary={summary}
        length={length}
        windows={kind === "window" ? windows : undefined}
        onWindow={setWindow}
        onProbes={(chosen) => chooseProbes(control, chosen)}
      />
      <Pager things="rows" {...summary.paging} onChange={(to) => go({}, { page: to === 1 ? null : String(to) })} />
      <p className="text-muted">
        In brackets are exact 95% <Term name="bounds">bounds</Term>. {estimated && `A cost marked ~ is ${ESTIMATED}. `}
        {children}
      </p>
    </div>
  );
}
