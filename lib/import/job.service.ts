import type { CheckLock, Db } from "@/db/connection";
import type { Grading } from "@/lib/core/grading";
import type { Pooling } from "./pooling";
import type { Preview } from "./preview";
import type { ImportOptions } from "./report";

/** One command's import, and what its files have shown so far. */
export interface Job {
  db: Db;
  /** Null in a dry run of a study that does not exist. */
  studyId: number | null;
  options: ImportOptions;
  author: string | null;
  addsOnly: boolean;
  /** The scales whose pass mark this job may not change. */
  fixedScales: string[];
  batchRows: number;
  /** Throws if the study's import lock has been lost. */
  checkLock: CheckLock;
  /** The study's settings as the job began. */
  grading: Grading;
  /** The id of its first import. */
  upload: number | null;
  /** The first path with each name and context, and in a dry run the path with each content. */
  names: Map<string, string>;
  contents: Map<string, string>;
  /** The scales that a pass mark would bear on, and the settings that an export carries. */
  scales: Set<string>;
  exportedGrading: Grading | null;
  pooling: Pooling;
  preview: Preview;
}
