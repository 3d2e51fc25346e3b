"use client";

import { useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { isActive } from "@/lib/core/job";
import { LONGEST_RUBRIC, type ScorerChoice } from "@/lib/core/scorer-choice";
import { displayLine } from "@/lib/core/text";
import { canResume, type Job } from "@/lib/runs/jobs/jobs";
import { JobCard } from "./job-card";
import { StartJob } from "./start-job";
import { useConfigured, useJobs } from "./use-jobs";

const USUAL_RUBRIC =
  "Pass an answer that says the same as the expected answer, in any words. Fail one that differs, hedges between answers or gives none.";

interface Props {
  probe: string;
  /** The one in force. */
  choice: ScorerChoice | undefined;
}

function Setup({ probe, choice, judges, onStarted }: Props & { judges: string[]; onStarted: (job: Job) => void }) {
  const [model, setModel] = useState(choice?.settings.model ?? judges[0] ?? "");
  const [rubric, setRubric] = useState(choice?.settings.rubric ?? USUAL_RUBRIC);
  return (
    <>
      <Select label="Model" options={[...new Set([...judges, model])]} value={model} onChange={setModel} />
      <label className="block space-y-1">
        <span className="caption block">Rubric</span>
        <textarea
          rows={3}
          className="field block w-full"
          maxLength={LONGEST_RUBRIC}
          value={rubric}
          onChange={(event) => setRubric(event.target.value)}
        />
      </label>
      {rubric.trim() === "" ? (
        <p className="text-muted">Write a rubric to see the estimate.</p>
      ) : (
        <StartJob request={{ kind: "judge", probe, model, rubric }} action="Start judging" onStarted={onStarted} />
      )}
    </>
  );
}

export function JudgeForm({ probe, choice }: Props) {
  const { data, error } = useConfigured();
  const [started, setStarted] = useState<number | null>(null);
  const latest = useJobs().jobs.find(({ kind }) => kind === "judge");
  const job = latest && (latest.id === started || isActive(latest) || canResume(latest)) ? latest : null;
  return (
    <div className="max-w-2xl space-y-3">
      <p className="text-muted">
        The model is sent your rubric with each question, expected answer and final answer. Answers that arrive later
        wait until someone starts it again.
      </p>
      {job && <JobCard job={job} />}
      <ErrorText>{error && displayLine(error.message)}</ErrorText>
      <div hidden={job !== null && isActive(job)} className="space-y-3">
        {data && <Setup probe={probe} choice={choice} judges={data.judges} onStarted={({ id }) => setStarted(id)} />}
      </div>
    </div>
  );
}
