import type { CheckLock, Db } from "@/db/connection";
import type { Grading } from "@/lib/core/grading";
import type { ScorerChoices } from "@/lib/core/scorer-choice";
import type { Study } from "@/lib/core/study";
import { ImportFactors } from "./factors/import-factors";
import { Holdings } from "./holdings.queries";
import { Namesakes } from "./identify.service";
import { Pooling } from "./pooling";
import type { ImportOptions } from "./report";
import { RunBook } from "./runs.queries";
import type { TrialSample } from "./splits/sample";

/** One command's import: what was asked, and what its files share. */
export interface Job {
  readonly db: Db;
  /** Null in the preview of a study that does not exist. */
  readonly study: Study | null;
  readonly options: ImportOptions;
  readonly author: string | null;
  readonly addsOnly: boolean;
  /** The scales on which a pass mark decided the study's trials as the job began. */
  readonly studyScales: string[];
  /** Those, and the scales of the command's files so far. */
  readonly scales: string[];
  readonly batchRows: number;
  /** Throws if the study's import lock has been lost. */
  readonly checkLock: CheckLock;
  /** The study's settings as the job began. */
  readonly grading: Grading;
  /** The scorers that the study has chosen, by probe. */
  readonly choices: ScorerChoices;
  readonly holdings: Holdings;
  /** Null in a preview. */
  readonly runs: RunBook | null;
  readonly names: Namesakes;
  readonly pooling: Pooling;
  readonly factors: ImportFactors;
  /** Of the files' trials, to look for a hidden split in. */
  readonly sample: TrialSample;
  /** The id of the command's first import, once it has one. */
  readonly upload: number | null;
  /** No later file will ask for its rows, so a preview need not remember them. */
  readonly isLastFile: boolean;
}
