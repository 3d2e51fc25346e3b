import type { Metadata } from "next";
import { Suspense } from "react";
import { loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { AllSeriesLink, ChartControls, MarginSelect } from "@/components/findings/evidence-controls";
import { FindingsFrame } from "@/components/findings/findings-frame";
import { PrecisionTable } from "@/components/findings/precision-table";
import { SeriesDetail } from "@/components/findings/series-detail";
import { SeriesList } from "@/components/findings/series-list";
import { TrustChecks } from "@/components/findings/trust-checks";
import { TopUp } from "@/components/runs/top-up";
import { PageSection } from "@/components/ui/page-section";
import { coordinateEntries } from "@/lib/core/condition";
import { EPISODE_FACTORS, hasEpisodes } from "@/lib/core/episode";
import { namerOf, seriesLabel } from "@/lib/core/labels";
import { episodesLeftOutNotices } from "@/lib/core/notices";
import { scopeOf } from "@/lib/core/view";
import { CURVE_KINDS } from "@/lib/findings/curve";
import { curveOf } from "@/lib/findings/curves";
import { curveCellsOf, findingsOf, itemModelsOf } from "@/lib/findings/findings.service";
import { evidenceParams } from "@/lib/findings/params";
import { trialsNeeded, type TrialsNeeded } from "@/lib/findings/precision";
import { isNotable } from "@/lib/findings/sentences";
import { appliesToSeries } from "@/lib/findings/series";
import type { Trust } from "@/lib/findings/trust/report";
import { shownTrust } from "@/lib/findings/trust/shown";
import { itemSpreadOf, trustOf } from "@/lib/findings/trust/trust.service";
import type { Finding, StudyFinding } from "@/lib/findings/types";
import { listNames } from "@/lib/studies/names.service";
import { pageValues } from "@/lib/studies/studies.service";

export async function generateMetadata(props: StudyPageProps): Promise<Metadata> {
  const { db, study, view } = await loadView(props, evidenceParams.names);
  const { named } = namerOf(await listNames(db, study.id), {});
  return { title: `Evidence${view.cell ? ` for ${seriesLabel(named(view.cell))}` : ""} · ${study.slug}` };
}

const CHARTS_PER_PAGE = 12;

/** A change of filter or verdict reorders the series, so it goes back to the first page. */
const KEPT_PARAMS = evidenceParams.names.filter((name) => name !== "page");

/** The page of one series shows its items already, so its checks do not draw them again. */
async function Checks({ trust, ofOne }: { trust: Promise<Trust>; ofOne: boolean }) {
  const found = shownTrust(await trust);
  return <TrustChecks trust={ofOne ? { ...found, spreads: [] } : found} />;
}

const topUp = ({ at }: Finding, needed: TrialsNeeded | null) =>
  needed && <TopUp at={at} perLength={needed.perLength} />;

export default async function EvidencePage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, evidenceParams.names);
  const marginPoints = evidenceParams.read(query, "margin", problems);
  const margin = marginPoints / 100;
  for (const [name] of coordinateEntries(view.cell ?? {})) {
    if (!appliesToSeries(name))
      problems.push(`The cell’s ${name} does not apply here: this page is about whole series.`);
  }
  const chosen = { ...view, filters: scopeOf(view) };
  const [findings, values, itemModelOf] = await Promise.all([
    findingsOf(db, study, chosen, margin),
    pageValues(db, study, view),
    itemModelsOf(db, study, chosen),
  ]);
  const kinds = CURVE_KINDS.filter((kind) => kind === "length" || values[kind].length > 1);

  async function detail(series: StudyFinding) {
    const [cellsOf, spread] = await Promise.all([
      curveCellsOf(db, study, chosen, [series.at]),
      itemSpreadOf(db, study, chosen, series.at),
    ]);
    const curves = kinds.map((kind) => ({
      kind,
      curve: curveOf(kind, cellsOf(series.at), view.level, values.composition),
    }));
    const needed = trialsNeeded(series, margin);
    return (
      <SeriesDetail
        series={series}
        curves={curves}
        itemModel={itemModelOf(series.at)}
        needed={needed}
        topUp={topUp(series, needed)}
        spread={spread}
        margin={margin}
        values={values}
      />
    );
  }

  async function list(checked: () => Promise<Trust>) {
    const kind = evidenceParams.read(query, "curve", problems);
    const asked = evidenceParams.read(query, "page", problems);
    const notable = findings.filter(isNotable);
    const page = Math.min(asked, Math.ceil(notable.length / CHARTS_PER_PAGE) || 1);
    if (page < asked) problems.push(`There is no page ${asked}, so this is the last one.`);
    const shown = notable.slice((page - 1) * CHARTS_PER_PAGE, page * CHARTS_PER_PAGE);
    const cellsOf = await curveCellsOf(
      db,
      study,
      chosen,
      shown.map(({ at }) => at),
    );
    const cards = shown.map((series) => ({
      series,
      itemModel: itemModelOf(series.at),
      curve: curveOf(kind, cellsOf(series.at), view.level, values.composition),
    }));
    return (
      <SeriesList
        findings={findings}
        cards={cards}
        kind={kind}
        margin={margin}
        view={view}
        values={values}
        trust={checked()}
        topUp={topUp}
      >
        <ChartControls kinds={kinds} kind={kind} page={page} size={CHARTS_PER_PAGE} total={notable.length} />
      </SeriesList>
    );
  }

  // The checks read a sample of whole records, so they start once the series are ready, and stream in after them.
  let trust: Promise<Trust> | undefined;
  const checked = () => (trust ??= trustOf(db, study, chosen));
  const [only] = view.cell && findings.length === 1 ? findings : [];
  const series = await (only ? detail(only) : list(checked));
  const checking = (
    <p role="status" className="text-muted">
      Checking…
    </p>
  );

  return (
    <FindingsFrame
      title="Evidence"
      values={values}
      problems={[...problems, ...episodesLeftOutNotices(view.filters, values)]}
      ownParams={KEPT_PARAMS}
      neverPooled={hasEpisodes(values) ? EPISODE_FACTORS : undefined}
      tools={findings.some(({ finding }) => finding) && <MarginSelect margin={marginPoints} ownParams={KEPT_PARAMS} />}
    >
      <div className="mx-auto w-full max-w-7xl space-y-8 px-4 py-5">
        {view.cell && <AllSeriesLink />}
        {series}
        <PageSection
          id="checks"
          title="Can it be trusted?"
          about="Each check looks for something other than length that could make or hide a finding. One that could not be made has not passed."
        >
          <Suspense fallback={checking}>
            <Checks trust={checked()} ofOne={only !== undefined} />
          </Suspense>
        </PageSection>
        <PrecisionTable findings={findings} verdict={view.verdict} />
      </div>
    </FindingsFrame>
  );
}
