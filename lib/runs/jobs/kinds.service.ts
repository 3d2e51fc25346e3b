import { judgeJob } from "../judge/judge.service";
import type { JobRequest } from "./jobs";
import type { JobKind } from "./kind.service";
import { runJob } from "./run-job.service";
import { topUpJob } from "./top-up.service";

export const KINDS: Record<JobRequest["kind"], JobKind> = { run: runJob, "top-up": topUpJob, judge: judgeJob };
