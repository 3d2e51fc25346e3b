import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { FindingsFrame, MarginSelect } from "@/components/findings/findings-frame";
import { Planner } from "@/components/findings/planner";
import { PrecisionTable } from "@/components/findings/precision-table";
import { splittingFactors } from "@/lib/core/study";
import { DEFAULT_VIEW, scopeOf, SERIES_DIMENSIONS } from "@/lib/core/view";
import { findingsOf } from "@/lib/findings/findings.service";
import { findingsParams } from "@/lib/findings/params";
import { precisionRows } from "@/lib/findings/precision";
import { compareSeries, seriesFilters } from "@/lib/findings/series";
import { currentCells } from "@/lib/heatmap/cells.service";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Precision");

export default async function PrecisionPage(props: StudyPageProps) {
  const { db, study, view: asked, query, problems } = await loadView(props, findingsParams.names);
  const margin = findingsParams.read(query, "margin", problems);
  const { verdict } = asked;
  const view = {
    ...DEFAULT_VIEW,
    verdict,
    pool: asked.pool,
    filters: seriesFilters(asked.filters),
  };
  const values = await viewValues(db, study, view);
  const by = [...SERIES_DIMENSIONS, ...splittingFactors(values, view.pool), "length"];
  const [cells, findings] = await Promise.all([
    currentCells(db, study, { by, filters: scopeOf(view), verdict }, view.level),
    findingsOf(db, study, view, margin / 100),
  ]);
  const inOrder = <T extends { at: object }>(items: T[]) => items.toSorted((a, b) => compareSeries(a.at, b.at));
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
