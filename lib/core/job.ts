/** `stopping` lasts until the calls in flight have ended. A job that is `stopped` or `failed` can be resumed. */
export const JOB_STATES = ["waiting", "running", "stopping", "stopped", "failed", "done"] as const;
export type JobState = (typeof JOB_STATES)[number];

/** In these states a job has a worker, or is due one. */
export const ACTIVE_STATES: JobState[] = ["waiting", "running", "stopping"];

export const isActive = ({ state }: { state: JobState }) => ACTIVE_STATES.includes(state);

export interface JobProgress {
  /** The trials that it has dealt with, errors included. */
  done: number;
  total: number;
  errors: number;
  lastError: string | null;
  warnings: string[];
}
