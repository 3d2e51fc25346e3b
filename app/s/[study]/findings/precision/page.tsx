import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { FindingsFrame, MarginSelect } from "@/components/findings/findings-frame";
import { Planner } from "@/components/findings/planner";
import { PrecisionTable } from "@/components/findings/precision-table";
import { compareCoordinates } from "@/lib/core/condition";
import { DEFAULT_VIEW, scopeOf, SERIES_DIMENSIONS } from "@/lib/core/view";
import { findingsOf } from "@/lib/findings/findings.service";
import { findingsParams } from "@/lib/findings/params";
import { precisionRows } from "@/lib/findings/precision";
import { seriesFilters } from "@/lib/findings/series";
import { currentCells } from "@/lib/heatmap/cells.service";
import { studyValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Precision");

const CELL = [...SERIES_DIMENSIONS, "length"] as const;

export default async function PrecisionPage(props: StudyPageProps) {
  const { db, study, view: asked, query, problems } = await loadView(props, findingsParams.names);
  const margin = findingsParams.read(query, "margin", problems);
  const { verdict } = asked;
  const view = {
    ...DEFAULT_VIEW,
    verdict,
    filters: seriesFilters(asked.filters),
  };
  const [cells, findings, values] = await Promise.all([
    currentCells(db, study, { by: CELL, filters: scopeOf(view), verdict }, view.level),
    findingsOf(db, study, view, margin / 100),
    studyValues(db, study),
  ]);
  const inOrder = <T extends { at: object }>(items: T[]) =>
    items.toSorted((a, b) => compareCoordinates(SERIES_DIMENSIONS, a.at, b.at));
  return (
    <FindingsFrame title="Precision" values={values} problems={problems} ownParams={findingsParams.names}>
      <div className="mx-auto w-full max-w-7xl space-y-10 px-4 py-6">
        <section className="space-y-3">
          <h2 className="text-base font-semibold">What the trials can exclude</h2>
          <p className="max-w-3xl text-muted">
            A wall of 100% proves only as much as its cells are large. A cell here is one probe at one length, with the
            needle present and positions pooled. Ceilings on the failure rate are one-sided, at 95%; in brackets is the
            upper end of the two-sided interval, which is what Jagtap (2026) prints. “Detects” is a drop, in points.
          </p>
          <PrecisionTable study={study.slug} view={view} rows={precisionRows(inOrder(cells))} />
        </section>
        <section className="space-y-3">
          <div className="flex flex-wrap items-center gap-3">
            <h2 className="text-base font-semibold">What it would take</h2>
            <MarginSelect label="To exclude a drop of" margin={margin} />
          </div>
          <Planner study={study.slug} verdict={verdict} findings={inOrder(findings)} margin={margin} />
        </section>
      </div>
    </FindingsFrame>
  );
}
