"use client";

import { clsx } from "clsx";
import { useEffect, useState } from "react";
import { useStudy } from "@/components/studies/study-context";
import { ErrorText, Notice, Notices } from "@/components/ui/notice";
import { getJson, jsonRequest, postJson, useAction } from "@/components/ui/request";
import { messageOf } from "@/lib/core/errors";
import { formatCount, formatDollars } from "@/lib/core/format";
import { isActive } from "@/lib/core/job";
import { apiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import {
  estimateSentence,
  type Job,
  type JobEstimate,
  type JobRequest,
  totalOf,
  underWayText,
} from "@/lib/runs/jobs/jobs";
import { BudgetField } from "./budget-field";
import { useJobs } from "./use-jobs";

/** An estimate waits for a pause in the typing. */
const PAUSE_MS = 300;

interface Estimated {
  asked: string;
  estimate?: JobEstimate;
  error?: string;
}

/** The latest estimate, and whether it is the one for this request. It is made again when the study changes. */
function useEstimate(request: JobRequest, paused: boolean) {
  const { slug, sequence } = useStudy();
  const asked = JSON.stringify({ request });
  const [last, setLast] = useState<Estimated | null>(null);
  useEffect(() => {
    if (paused) return;
    const stop = new AbortController();
    const timer = setTimeout(() => {
      getJson<JobEstimate>(apiLink(slug, "jobs/estimate"), {
        ...jsonRequest(null),
        body: asked,
        signal: stop.signal,
      }).then(
        (estimate) => setLast({ asked, estimate }),
        (error: unknown) => stop.signal.aborted || setLast({ asked, error: messageOf(error) }),
      );
    }, PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [slug, sequence, asked, paused]);
  return { ...last, current: last?.asked === asked };
}

/** Enough for every call to cost the most that it could, once. */
function suggestedBudget(estimate: JobEstimate): string {
  return String(Math.min(Math.ceil(totalOf(estimate, "costAtMost") * 100) / 100, estimate.highestBudget ?? Infinity));
}

function EstimateTable({ estimate }: { estimate: JobEstimate }) {
  const money = (dollars: number | null) => (dollars === null ? "no price" : formatDollars(dollars));
  return (
    <table className="data-table">
      <thead>
        <tr>
          <th>Model</th>
          {["Trials", "Likely", "At most"].map((heading) => (
            <th key={heading} className="text-right">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {estimate.models.map(({ model, trials, cost, costAtMost }) => (
          <tr key={model}>
            <th className="wrap-anywhere">{model}</th>
            <td className="text-right">{formatCount(trials)}</td>
            <td className="text-right">{money(cost)}</td>
            <td className="text-right">{money(costAtMost)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface Props {
  request: JobRequest;
  /** The button's words. */
  action: string;
  onStarted: (job: Job) => void;
}

/** A job's estimate and budget, and the button that starts it. Nothing can be started before its estimate is shown. */
export function StartJob({ request, action, onStarted }: Props) {
  const study = useStudy();
  const { jobs, refresh } = useJobs();
  const rival = jobs.find((job) => job.kind === request.kind && isActive(job));
  const { estimate, error, current } = useEstimate(request, rival !== undefined);
  const [typed, setTyped] = useState<string | null>(null);
  const start = useAction(() => Promise.all([refresh(), study.refresh()]));
  if (rival) return <Notice>{displayLine(underWayText(rival))}</Notice>;
  if (current && error) return <ErrorText>{displayLine(error)}</ErrorText>;
  if (!estimate) return <p className="text-muted">Estimating…</p>;

  const budget = typed ?? suggestedBudget(estimate);
  const idle = totalOf(estimate, "trials") === 0;
  return (
    <form
      className={clsx("space-y-3", !current && "opacity-60")}
      onSubmit={(event) => {
        event.preventDefault();
        start.run(async () => {
          const body = { request, budget: estimate.needsBudget ? Number(budget) : undefined };
          onStarted(await postJson<Job>(apiLink(study.slug, "jobs"), body));
        });
      }}
    >
      <p role="status" className="font-medium">
        {estimateSentence(estimate)}
        {estimate.simulated && !idle && " Simulated data."}
      </p>
      {estimate.needsBudget && !idle && <EstimateTable estimate={estimate} />}
      {!idle && <Notices texts={estimate.notes} />}
      {estimate.needsBudget && !idle && Number(budget) < totalOf(estimate, "cost") && (
        <Notice>This budget is below the likely cost, so the job will probably stop early.</Notice>
      )}
      <ErrorText>{start.error && displayLine(start.error)}</ErrorText>
      <div className="flex flex-wrap items-center gap-3">
        {estimate.needsBudget && !idle && (
          <BudgetField value={budget} onChange={setTyped} max={estimate.highestBudget ?? undefined} />
        )}
        <button className="button button-primary" disabled={!current || idle || start.running}>
          {action}
        </button>
      </div>
    </form>
  );
}
