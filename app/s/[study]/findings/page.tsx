import { Suspense } from "react";
import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { FindingsFrame } from "@/components/findings/findings-frame";
import { FindingsLink } from "@/components/findings/findings-link";
import { SummaryScreen } from "@/components/findings/summary-screen";
import { ReportLinks } from "@/components/sharing/report-links";
import { EPISODE_FACTORS, hasEpisodes, isEpisodeProbe } from "@/lib/core/episode";
import { plural } from "@/lib/core/format";
import { episodesLeftOutNotices } from "@/lib/core/notices";
import type { Verdict } from "@/lib/core/trial";
import { usualLength } from "@/lib/findings/summary/figures";
import { SUMMARY_PARAMS } from "@/lib/findings/summary/params";
import { shownSummary } from "@/lib/findings/summary/shown";
import { listedWindows, summaryOf } from "@/lib/findings/summary/summary.service";
import { concernsOf } from "@/lib/findings/trust/trust.service";
import { type Concern, DEFAULT_MARGIN } from "@/lib/findings/types";
import { pageValues, viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Summary");

/** A change of filter or verdict reorders the rows, so it goes back to the first page. */
const KEPT_PARAMS = SUMMARY_PARAMS.names.filter((name) => name !== "page");

/** The checks read a sample of whole records, so they stream in after the summary. */
async function Checks({ concerns, verdict }: { concerns: Promise<Concern[]>; verdict: Verdict }) {
  const { size } = new Set((await concerns).map(({ kind }) => kind));
  return (
    <FindingsLink page="findings/evidence" section="checks" view={{ verdict }}>
      {size > 0 ? `${plural(size, "check raises", "checks raise")} a concern` : "See the checks"}
    </FindingsLink>
  );
}

export default async function SummaryPage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, SUMMARY_PARAMS.names);
  const [summary, values] = await Promise.all([summaryOf(db, study, view), viewValues(db, study, view)]);
  const kind = SUMMARY_PARAMS.read(query, "curve", problems);
  const typed = SUMMARY_PARAMS.read(query, "window", problems);
  const length = SUMMARY_PARAMS.read(query, "atLength", problems) ?? usualLength(summary.rows);
  const shown = shownSummary(summary, length, SUMMARY_PARAMS.read(query, "page", problems));
  const offered = await pageValues(db, study, view);
  const strangers = typed
    .filter(([model]) => !values.model.includes(model))
    .map(([model]) => `A window is given for "${model}", which is no model of this study.`);
  return (
    <FindingsFrame
      title="Summary"
      values={offered}
      problems={[...problems, ...strangers, ...episodesLeftOutNotices(view.filters, values)]}
      ownParams={KEPT_PARAMS}
      neverPooled={hasEpisodes(values) ? EPISODE_FACTORS : undefined}
      tools={<ReportLinks study={study.slug} view={view} margin={DEFAULT_MARGIN * 100} />}
    >
      <SummaryScreen
        summary={shown}
        probes={offered.probe.filter((probe) => !isEpisodeProbe(probe))}
        kind={kind}
        length={length}
        listed={kind === "window" ? await listedWindows(shown) : []}
        typed={typed}
      >
        <Suspense fallback="Checking whether this can be trusted…">
          <Checks concerns={concernsOf(db, study, view)} verdict={view.verdict} />
        </Suspense>
      </SummaryScreen>
    </FindingsFrame>
  );
}
