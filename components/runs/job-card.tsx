"use client";

import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Allowed } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { Link } from "@/components/ui/link";
import { ErrorText, Notice, Notices } from "@/components/ui/notice";
import { postJson, useAction } from "@/components/ui/request";
import { formatTime } from "@/lib/core/format";
import { isActive, type JobState } from "@/lib/core/job";
import { apiLink, heatmapLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { canResume, type Job, progressSentence } from "@/lib/runs/jobs/jobs";
import { BudgetField } from "./budget-field";
import { useJobs } from "./use-jobs";

const STATE_TEXTS: Record<JobState, string> = {
  waiting: "Waiting to start",
  running: "Running",
  stopping: "Stopping",
  stopped: "Stopped",
  failed: "Failed",
  done: "Done",
};

function Controls({ job }: { job: Job }) {
  const { slug } = useStudy();
  const { run, running, error } = useAction(useJobs().refresh);
  const [typed, setTyped] = useState<string | null>(null);
  const budget = typed ?? String(job.budget);
  const resumable = canResume(job);
  if (!resumable && !isActive(job)) return null;
  const body = resumable && job.budget !== null ? { budget: Number(budget) } : {};
  return (
    <form
      className="flex flex-wrap items-center gap-x-3 gap-y-2"
      // Stop and Resume take each other's place, so the second half of a double click would undo the first.
      onClick={(event) => event.detail > 1 && event.target instanceof HTMLButtonElement && event.preventDefault()}
      onSubmit={(event) => {
        event.preventDefault();
        run(() => postJson(apiLink(slug, `jobs/${job.id}/${resumable ? "resume" : "stop"}`), body));
      }}
    >
      {"budget" in body && <BudgetField value={budget} onChange={setTyped} />}
      {resumable ? (
        <button key="resume" className="button" disabled={running}>
          {job.state === "done" ? "Try the errors again" : "Resume"}
        </button>
      ) : (
        <button key="stop" className="button" disabled={running || job.state === "stopping"}>
          Stop
        </button>
      )}
      {job.state === "stopping" && (
        <span className="text-muted">Waiting for the calls in flight, which are paid for.</span>
      )}
      <ErrorText>{error && displayLine(error)}</ErrorText>
    </form>
  );
}

export function JobCard({ job, children }: { job: Job; children?: ReactNode }) {
  const { slug } = useStudy();
  const { state, message, run } = job;
  const filters = run === null ? null : { run: [run] };
  return (
    <article aria-label={`Job ${job.id}`} className="space-y-2 rounded-lg border px-4 py-3">
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h3 className="min-w-0 font-medium wrap-anywhere">
          <span className={clsx(state === "failed" && "text-fail", isActive(job) && "text-accent")}>
            {STATE_TEXTS[state]}
          </span>
          : {displayLine(job.title)}
        </h3>
        <p className="text-xs text-muted">
          {[`Job ${job.id}`, job.author && displayLine(job.author), formatTime(job.createdAt)]
            .filter(Boolean)
            .join(" · ")}
        </p>
      </div>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 tabular-nums">
        {state !== "done" && (
          <progress aria-label="Trials done" className="h-1.5 w-40 accent-accent" value={job.done} max={job.total} />
        )}
        <span>{progressSentence(job)}</span>
        {filters && (
          <Link className="link" href={heatmapLink(slug, { filters })}>
            Open its heatmap
          </Link>
        )}
      </div>
      {job.unattended && <Notice>No server is working on this job just now. The next one to start takes it up.</Notice>}
      {state === "failed" && <ErrorText>{displayLine(message ?? "")}</ErrorText>}
      {state === "stopped" && message && <p>{displayLine(message)}</p>}
      {job.lastError !== null && (
        <p className="wrap-anywhere text-muted">The last error: {displayLine(job.lastError)}</p>
      )}
      <Notices texts={job.warnings} />
      <Allowed to="manage">
        <Controls job={job} />
      </Allowed>
      {children}
    </article>
  );
}
