"use client";

import { SeriesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Segmented } from "@/components/ui/segmented";
import { Term } from "@/components/ui/term";
import { formatCount } from "@/lib/core/format";
import { seriesLabel } from "@/lib/core/labels";
import type { FactorValues } from "@/lib/core/study";
import { CURVE_KINDS, type CurveKind, type Drawn } from "@/lib/findings/curve";
import { CURVE_PARAMS, CURVES_PER_PAGE } from "@/lib/findings/curve-params";
import { seriesKey } from "@/lib/findings/series";
import type { Finding } from "@/lib/findings/types";
import { CurveChart } from "./curve-chart";
import { FindingsFrame } from "./findings-frame";
import { FindingsLink } from "./findings-link";
import { KindTerm, NoSeries } from "./series-parts";

const ABOUT: Record<CurveKind, string> = {
  length: "Accuracy against length. The heavy line has the needle at the end: only a fall there shows rot.",
  position: "Accuracy against position. A sag between the two ends is the lost-in-the-middle shape.",
  composition: "Accuracy for each composition of the context, with positions pooled.",
};

interface Props {
  kind: CurveKind;
  panels: (Pick<Finding, "at" | "finding"> & { curve: Drawn })[];
  page: number;
  total: number;
  values: FactorValues;
  problems: string[];
}

export function CurvesScreen({ kind, panels, page, total, values, problems }: Props) {
  const { slug } = useStudy();
  const { shown: view, go, pending } = useView(CURVE_PARAMS.names);
  const before = (page - 1) * CURVES_PER_PAGE;
  const turn = (to: number) => go({}, { page: to === 1 ? null : String(to) });
  const pager = total > CURVES_PER_PAGE && (
    <nav aria-label="Pages" className="flex items-center gap-2 tabular-nums">
      {formatCount(before + 1)}–{formatCount(before + panels.length)} of {formatCount(total)} series
      <button className="button" disabled={page === 1} onClick={() => turn(page - 1)}>
        Previous
      </button>
      <button className="button" disabled={before + panels.length >= total} onClick={() => turn(page + 1)}>
        Next
      </button>
    </nav>
  );
  // A change of filter or verdict reorders the series, so the frame's controls go back to the first page.
  return (
    <FindingsFrame title="Curves" values={values} problems={problems} ownParams={["curve"]}>
      {pending && <LoadingBar />}
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 pt-3">
        <Segmented
          label="Curve"
          options={CURVE_KINDS}
          value={kind}
          onChange={(next) => go({}, { curve: next === "length" ? null : next })}
          render={(option) => `By ${option}`}
        />
        <p className="min-w-64 flex-1 text-muted">
          {ABOUT[kind]} Bars are <Term name="bounds">{view.level}% bounds</Term>. A point opens its cell; arrow keys
          move between points.
        </p>
        {pager}
      </div>
      {total === 0 && <NoSeries />}
      <div className="grid grid-cols-[repeat(auto-fill,minmax(min(20rem,100%),1fr))] gap-x-6 gap-y-3 p-4">
        {panels.map(({ at, finding, curve }) => (
          <section key={seriesKey(at)} className="min-w-0 space-y-1.5">
            <div className="flex items-center justify-between gap-2">
              <h2 className="truncate font-semibold" title={seriesLabel(at)}>
                <FindingsLink page="findings/series" view={{ verdict: view.verdict, cell: at }}>
                  <SeriesLabel at={at} />
                </FindingsLink>
              </h2>
              <KindTerm kind={finding} />
            </div>
            <CurveChart label={`${seriesLabel(at)}, by ${kind}`} curve={curve} at={at} values={values} view={view} />
          </section>
        ))}
      </div>
    </FindingsFrame>
  );
}
