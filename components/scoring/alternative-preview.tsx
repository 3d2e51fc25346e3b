import { useEffect, useMemo, useState } from "react";
import { accuracyDrawing } from "@/components/heatmap/cell-face";
import { HeatmapGrid } from "@/components/heatmap/heatmap-grid";
import { Legend } from "@/components/heatmap/legend";
import { Chip } from "@/components/studies/filters";
import { CoordinatesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import type { ViewControl } from "@/components/studies/use-view";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorText, Notice } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { messageOf } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import { uiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { carried, withoutList } from "@/lib/core/view";
import { type ScorerPreview, withPreview } from "@/lib/scoring/comparison";
import { findScorer } from "@/lib/scoring/registry";
import type { ScanProgress } from "@/lib/scoring/rescore-report";
import { FlipList } from "./flip-list";
import { scan, ScanProgressBar } from "./scan-progress";

interface PreviewState {
  url: string | null;
  data?: ScorerPreview;
  error?: string;
  progress?: ScanProgress;
}

const isPreview = (value: unknown): value is ScorerPreview =>
  typeof value === "object" && value !== null && "flips" in value;

/** Reads a preview again whenever the study changes, and stops a scan that nobody waits for any more. */
function usePreview(url: string | null): PreviewState {
  const { sequence } = useStudy();
  const [state, setState] = useState<PreviewState>({ url });
  useEffect(() => {
    if (url === null) return;
    const stop = new AbortController();
    const update = (changes: Partial<PreviewState>) => {
      if (!stop.signal.aborted) setState((old) => ({ ...(old.url === url && old), url, error: undefined, ...changes }));
    };
    scan(url, { signal: stop.signal }, (progress) => update({ progress })).then(
      (data) => update(isPreview(data) ? { data } : { error: "The server’s reply was not a preview." }),
      (error: unknown) => update({ error: messageOf(error) }),
    );
    return () => stop.abort();
  }, [url, sequence]);
  return state.url === url ? state : { url };
}

/** The study as it is, beside the study as an alternative scorer would have it. */
export function AlternativePreview({ name, control }: { name: string; control: ViewControl }) {
  const { slug } = useStudy();
  const { shown: view, note } = control;
  const whole = usePreview(withPreview(uiLink(slug, "scorer-preview", carried(view)), name));
  const chosen = usePreview(view.cell && withPreview(uiLink(slug, "scorer-preview", withoutList(view)), name));
  const { data } = whole;
  const { target, bounds } = view;
  const drawing = useMemo(() => accuracyDrawing({ color: "accuracy", target, bounds }), [target, bounds]);
  const scorer = findScorer(name);
  if (whole.error) return <ErrorText>{displayLine(whole.error)}</ErrorText>;
  if (!data) return <ScanProgressBar progress={whole.progress ?? null} />;
  if (data.scored === 0) {
    return (
      <EmptyState title="Nothing to preview">
        <p>
          {name} stands in for the {scorer?.alternativeTo} scorer, which applies to no answer in this view.
        </p>
      </EmptyState>
    );
  }
  const listed = view.cell ? chosen : whole;
  const sides = [
    { label: `Now, under ${scorer?.alternativeTo ?? "the usual scorer"}`, grid: data.before },
    { label: `Under ${name}`, grid: data.after },
  ];
  return (
    <div className="space-y-8">
      <PageSection title={`Preview under ${name}`} about={scorer?.description}>
        <p>
          <b className="font-semibold">
            {formatCount(data.flipped)} of {plural(data.scored, "answer")} would flip
          </b>{" "}
          under the {data.verdict} verdict. The answers are the same on both sides, and a preview stores nothing.
        </p>
        <div className="grid gap-x-10 gap-y-4 lg:grid-cols-2">
          {sides.map(({ label, grid }) => (
            <div key={label} className="min-w-0 space-y-1">
              <h3 className="border-b pb-1 font-medium">{label}</h3>
              {"cells" in grid ? (
                <div className="isolate max-h-[80dvh] overflow-auto">
                  <HeatmapGrid
                    {...{ grid, label }}
                    titles={data.titles}
                    drawing={drawing}
                    selected={view.cell}
                    onSelect={(cell) => note({ cell })}
                  />
                </div>
              ) : (
                <Notice>This view has too many cells to draw. Narrow it with a filter.</Notice>
              )}
            </div>
          ))}
        </div>
        {sides[0] && "cells" in sides[0].grid && <Legend view={{ ...view, color: "accuracy" }} grid={sides[0].grid} />}
      </PageSection>
      <PageSection
        title="Answers that flip"
        about={`With the text that ${name} rests on. Choose a cell to see its own.`}
      >
        {view.cell && (
          <Chip name="cell" onRemove={() => note({ cell: null })}>
            <CoordinatesLabel at={view.cell} />
          </Chip>
        )}
        <ErrorText>{listed.error}</ErrorText>
        {listed.data ? (
          <FlipList flips={listed.data.flips} flipped={listed.data.flipped} />
        ) : (
          !listed.error && <ScanProgressBar progress={listed.progress ?? null} />
        )}
      </PageSection>
    </div>
  );
}
