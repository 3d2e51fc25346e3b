import type { Metadata } from "next";
import { loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { FindingsFrame } from "@/components/findings/findings-frame";
import { ItemSpread } from "@/components/findings/item-spread";
import { SeriesChoice } from "@/components/findings/series-choice";
import { SeriesScreen } from "@/components/findings/series-screen";
import { PageSection } from "@/components/ui/page-section";
import { coordinateEntries } from "@/lib/core/condition";
import { seriesLabel } from "@/lib/core/labels";
import { scopeOf } from "@/lib/core/view";
import { CURVE_KINDS } from "@/lib/findings/curve";
import { curveOf } from "@/lib/findings/curves";
import { curveCellsOf, findingsOf } from "@/lib/findings/findings.service";
import { findingsParams } from "@/lib/findings/params";
import { appliesToSeries } from "@/lib/findings/series";
import { itemSpreadOf } from "@/lib/findings/trust/trust.service";
import { viewValues } from "@/lib/studies/studies.service";

export async function generateMetadata(props: StudyPageProps): Promise<Metadata> {
  const { study, view } = await loadView(props, findingsParams.names);
  return { title: `Evidence${view.cell ? ` for ${seriesLabel(view.cell)}` : ""} · ${study.slug}` };
}

export default async function SeriesPage(props: StudyPageProps) {
  const { db, study, view, problems, query } = await loadView(props, findingsParams.names);
  const margin = findingsParams.read(query, "margin", problems) / 100;
  for (const [name] of coordinateEntries(view.cell ?? {})) {
    if (!appliesToSeries(name))
      problems.push(`The cell’s ${name} does not apply here: this page is about a whole series.`);
  }
  const chosen = { ...view, filters: scopeOf(view) };
  const [matches, values] = await Promise.all([findingsOf(db, study, chosen, margin), viewValues(db, study, view)]);
  const series = matches.length === 1 ? matches[0] : undefined;
  const cells = series ? (await curveCellsOf(db, study, chosen, [series.at]))(series.at) : [];
  const spread = series && (await itemSpreadOf(db, study, chosen, series.at));
  return (
    <FindingsFrame title="Evidence" values={values} problems={problems} ownParams={findingsParams.names}>
      {series ? (
        <SeriesScreen
          series={series}
          curves={CURVE_KINDS.map((kind) => ({ kind, curve: curveOf(kind, cells, view.level, values.composition) }))}
          view={view}
          margin={margin}
          values={values}
        >
          {spread && (
            <PageSection title="Failures by item" about="Trials of one item are not independent.">
              <ItemSpread spread={spread} />
            </PageSection>
          )}
        </SeriesScreen>
      ) : (
        <SeriesChoice slug={study.slug} verdict={view.verdict} matches={matches.map(({ at }) => at)} />
      )}
    </FindingsFrame>
  );
}
