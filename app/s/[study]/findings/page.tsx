import { setTimeout as sleep } from "node:timers/promises";
import { Suspense } from "react";
import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { FindingsFrame, MarginSelect } from "@/components/findings/findings-frame";
import { FindingsSummary } from "@/components/findings/findings-summary";
import { ReportLinks } from "@/components/sharing/report-links";
import { carried } from "@/lib/core/view";
import { findingsOf } from "@/lib/findings/findings.service";
import { findingsParams } from "@/lib/findings/params";
import { concernsOf } from "@/lib/findings/trust/trust.service";
import type { Concern } from "@/lib/findings/types";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Findings");

/** The checks read every trial several times. Past this, the findings go ahead and the checks stream in after them. */
const PATIENCE_MS = 700;

export default async function FindingsPage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, findingsParams.names);
  const margin = findingsParams.read(query, "margin", problems);
  const [findings, values] = await Promise.all([
    findingsOf(db, study, view, margin / 100),
    viewValues(db, study, view),
  ]);
  const summary = (concerns: Concern[]) => (
    <FindingsSummary
      {...{ findings, margin, study: study.slug, verdict: view.verdict }}
      view={carried(view)}
      concerns={concerns}
    />
  );
  const checked = concernsOf(db, study, view).then(summary);
  const inTime = await Promise.race([checked, sleep(PATIENCE_MS, null)]);
  const unchecked = (
    <>
      {summary([])}
      <p role="status" className="floating fixed right-4 bottom-4 px-3 py-1.5 text-muted">
        Checking whether these can be trusted…
      </p>
    </>
  );
  const tools = (
    <>
      <MarginSelect label="Flat within" margin={margin} />
      <ReportLinks study={study.slug} view={view} margin={margin} />
    </>
  );
  return (
    <FindingsFrame title="Findings" values={values} problems={problems} ownParams={findingsParams.names} tools={tools}>
      <Suspense fallback={unchecked}>{inTime ?? checked}</Suspense>
    </FindingsFrame>
  );
}
