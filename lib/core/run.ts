import { UserError } from "./errors";
import { displayLine } from "./text";

export const MAX_RUN_LABEL = 80;
export const MAX_COMMIT_LENGTH = 200;
export const MAX_RUN_NOTE = 2000;

/** In a view, this stands for the study's latest run, so no run may bear it. */
export const LATEST_RUN = "latest";

/** One sitting of an eval. */
export interface Run {
  id: number;
  label: string;
  at: string;
  commit: string | null;
  note: string | null;
}

/** A run as it travels in an export. `order` is its place among its study's, from 1, which settles equal times. */
export type CarriedRun = Omit<Run, "id"> & { order: number };

export function isRunLabel(label: string): boolean {
  return (
    label !== "" &&
    label.length <= MAX_RUN_LABEL &&
    label !== LATEST_RUN &&
    label === label.trim() &&
    !/[\p{Cc}\p{Cs}]/u.test(label)
  );
}

export function checkRunLabel(label: string): void {
  if (isRunLabel(label)) return;
  throw new UserError(
    "invalid",
    `"${displayLine(label)}" cannot label a run. Use up to ${MAX_RUN_LABEL} characters on one line, other than "${LATEST_RUN}".`,
  );
}

/** The label of a run that was given none: its time in UTC, to the minute. */
export function timeLabel(at: Date): string {
  return at.toISOString().slice(0, 16).replace("T", " ");
}

/** A run's time as a person or `date` writes it, in ISO 8601. With no offset it is UTC, as the server's zone is no guide. */
export function parseRunTime(text: string): string {
  const match = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text.trim());
  const [, day = "", clock = "00:00", offset = "Z"] = match ?? [];
  const time = new Date(`${day}T${clock}${offset.toUpperCase()}`);
  // A `Date` would take 30 February for a day in March.
  const exists = !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day);
  if (match && exists) return time.toISOString();
  throw new UserError(
    "invalid",
    `"${displayLine(text)}" is not a run's time. Write it as 2026-03-25 or 2026-03-25T02:00:00Z.`,
  );
}

export const RUNS_PER_PAGE = 15;

/** The most runs that a cell's history shows. */
export const HISTORY_RUNS = 30;
