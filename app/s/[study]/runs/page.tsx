import { loadStudy, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { Allowed } from "@/components/access/viewer";
import { FactorSettings } from "@/components/import/factor-settings";
import { Importer } from "@/components/import/importer";
import { PastImports } from "@/components/import/past-imports";
import { JobList } from "@/components/runs/job-list";
import { NewRun } from "@/components/runs/new-run";
import { RunList } from "@/components/runs/run-list";
import { DeleteStudy } from "@/components/studies/delete-study";
import { DisplayNames } from "@/components/studies/display-names";
import { GradingSettings } from "@/components/studies/grading-settings";
import { StudyDetails } from "@/components/studies/study-details";
import { RUNS_PER_PAGE } from "@/lib/core/run";
import { listedValues } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { listUploads } from "@/lib/import/uploads.service";
import { latestCheck } from "@/lib/runs/check/check.service";
import { jobMap, listJobs } from "@/lib/runs/jobs/jobs.service";
import { shownRun } from "@/lib/runs/runs";
import { listRuns } from "@/lib/runs/runs.service";
import { studyValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Runs");

/** A page past the end, as an old link can name, gives the last one. */
function pageWithin(asked: string | string[] | undefined, runs: number): number {
  return Math.max(1, Math.min(Math.floor(Number(asked)) || 1, Math.ceil(runs / RUNS_PER_PAGE)));
}

export default async function RunsPage({ params, searchParams }: StudyPageProps) {
  const { db, study } = await loadStudy((await params).study);
  const page = pageWithin((await searchParams).page, (await listRuns(db, study, 1)).total);
  const [list, latest] = await Promise.all([listRuns(db, study, page), latestCheck(db, study, 1)]);
  const [uploads, { model, probe }] = await Promise.all([
    listUploads(db, study.id, 1),
    studyValues(db, study).then(listedValues),
  ]);
  const jobs = await listJobs(db, study);
  return (
    <main className="mx-auto w-full max-w-5xl space-y-10 px-4 py-6">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2 mb-6">
        <h1 className="sr-only">Runs of {study.title ?? study.slug}</h1>
        <p className="min-w-0 flex-1 basis-80 text-lg font-medium wrap-anywhere">
          {displayLine(latest?.sentence ?? "No run has trials that count.")}
        </p>
        <div className="flex gap-2">
          <Allowed to="import">
            <a className="button" href="#import">
              Import files
            </a>
          </Allowed>
          <Allowed to="manage">
            <NewRun />
          </Allowed>
        </div>
      </div>
      <JobList loaded={jobs} map={await jobMap(db, study, jobs)} />
      <RunList runs={list.runs.map(shownRun)} total={list.total} page={page} />
      <Allowed to="import" or="add files or change this study">
        <div id="import">
          <Importer study={study.slug} />
        </div>
      </Allowed>
      <GradingSettings />
      <FactorSettings />
      <PastImports firstPage={uploads} sequence={study.sequence} />
      <Allowed to="manage">
        <DisplayNames values={{ model, probe }} />
        <StudyDetails />
        <DeleteStudy />
      </Allowed>
    </main>
  );
}
