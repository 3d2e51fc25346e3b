import { type ReactNode, useState } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { Allowed } from "@/components/access/viewer";
import { CoordinatesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { Link } from "@/components/ui/link";
import { ErrorText, Notice } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { jsonRequest } from "@/components/ui/request";
import { formatAccuracy, formatCount, plural } from "@/lib/core/format";
import { apiLink, heatmapLink, trialLink } from "@/lib/core/links";
import { rescoreHeadline, skippedText, versionsText } from "@/lib/scoring/comparison";
import { type RescoreReport, rescoreReportSchema, type ScanProgress } from "@/lib/scoring/rescore-report";
import { scan, ScanProgressBar } from "./scan-progress";

function Part({ title, total, children }: { title: string; total?: number; children: ReactNode[] }) {
  if (children.length === 0) return null;
  const rest = (total ?? 0) - children.length;
  return (
    <div>
      <h3 className="caption">{title}</h3>
      <ul className="grid max-h-72 grid-cols-[repeat(auto-fill,minmax(min(100%,24rem),1fr))] gap-x-4 gap-y-1 overflow-auto py-1 wrap-anywhere tabular-nums">
        {children}
        {rest > 0 && <li className="text-muted">and {formatCount(rest)} more</li>}
      </ul>
    </div>
  );
}

/** What a rescoring moves. */
export function RescoreDetails({ report }: { report: RescoreReport }) {
  return (
    <div className="space-y-2">
      {report.skipped > 0 && <Notice>{skippedText(report.skipped)}</Notice>}
      <Part title="Decisions">
        {report.versions.map(versionsText).map((text) => (
          <li key={text}>{text}</li>
        ))}
      </Part>
      <Part title="Rescored outcomes">
        {report.moves.map(({ from, to, trials }) => (
          <li key={from + to}>
            <OutcomeMark outcome={from} /> → <OutcomeMark outcome={to} />, {plural(trials, "answer")}
          </li>
        ))}
      </Part>
      <Part title="Cells, under the reviewed verdict with 95% bounds" total={report.cellsMoved}>
        {report.cells.map(({ at, before, after }) => (
          <li key={JSON.stringify(at)}>
            <Link
              className="link"
              href={heatmapLink(report.study, { cell: at, filters: at.mode ? { mode: [at.mode] } : {} })}
            >
              <CoordinatesLabel at={at} />
            </Link>
            <p>
              <span className="text-muted">{formatAccuracy(before)} →</span> {formatAccuracy(after)}
            </p>
          </li>
        ))}
      </Part>
      <Part title="Upheld flags that disagree, and still win" total={report.flagsDisagreeing}>
        {report.flags.map(({ trialId, at, upheld, decided }) => (
          <li key={trialId}>
            <Link className="link" href={trialLink(report.study, trialId)}>
              <CoordinatesLabel at={at} />
            </Link>
            : flag <OutcomeMark outcome={upheld} />, scorer <OutcomeMark outcome={decided} />
          </li>
        ))}
      </Part>
    </div>
  );
}

export function RescorePanel() {
  const { slug, sequence } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [progress, setProgress] = useState<ScanProgress | null>(null);
  const [last, setLast] = useState<{ report: RescoreReport; sequence: number } | null>(null);
  const run = (dryRun: boolean) =>
    save(async () => {
      setProgress(null);
      const body = jsonRequest(dryRun ? { dryRun } : { author: author.sign() });
      setLast({ sequence, report: rescoreReportSchema.parse(await scan(apiLink(slug, "rescore"), body, setProgress)) });
    });
  return (
    <PageSection
      title="Rescore"
      about="Applies the current version of each probe’s scorer to every stored answer. Old decisions stay in each answer’s history, and upheld flags still win."
    >
      <div className="flex flex-wrap items-center gap-3">
        <Allowed to="manage" or="rescore">
          <button className="button" aria-disabled={saving} onClick={() => run(true)}>
            Preview rescoring
          </button>
        </Allowed>
        {saving && <ScanProgressBar progress={progress} />}
      </div>
      {last && (
        <div className="space-y-2 rounded-lg border px-3 py-2.5">
          <p role="status" className="font-medium">
            {rescoreHeadline(last.report)}
          </p>
          <RescoreDetails report={last.report} />
        </div>
      )}
      {last?.report.dryRun && last.report.appended > 0 && (
        <form
          className="space-y-3"
          onSubmit={(event) => {
            event.preventDefault();
            run(false);
          }}
        >
          {!saving && last.sequence !== sequence && <Notice>The study has changed since this preview.</Notice>}
          <AuthorField author={author} />
          <button className="button button-primary" disabled={saving}>
            Append {plural(last.report.appended, "decision")}
          </button>
        </form>
      )}
      <ErrorText>{error}</ErrorText>
    </PageSection>
  );
}
