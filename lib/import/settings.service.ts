import { UserError } from "@/lib/core/errors";
import { checkPassMark, type Grading, gradingChanges, passMarkOn } from "@/lib/core/grading";
import type { Study } from "@/lib/core/study";
import { scaleName, UNIT_SCALE } from "@/lib/core/trial";
import { gradingOverview } from "@/lib/studies/grading.queries";
import { regrade } from "@/lib/studies/grading.service";
import type { Job } from "./job.service";
import type { ScoredTrial } from "./preview";

export const regradeRefusal = (option: string) =>
  new UserError("forbidden", `${option} would regrade trials that the study has, which only an admin can do.`);

function checkMark({ options: { passMark }, fixedScales, grading }: Job, scale: string): void {
  if (passMark === undefined) return;
  const changes = passMarkOn(checkPassMark(scale, passMark), grading) !== passMark;
  if (changes && fixedScales.includes(scale)) throw regradeRefusal("That --pass-mark");
}

/** The scale on which a pass mark would decide this trial, if on any. A mark that is off it stops the import. */
export function scaleOf(job: Job, { trial, decision }: ScoredTrial): string | null {
  if (trial.outcome !== "unscored" || (!trial.score && decision?.credit === undefined)) return null;
  const scale = scaleName(trial.score ?? UNIT_SCALE);
  checkMark(job, scale);
  return scale;
}

/** The settings under which a trial will be counted once the import is done. */
export function gradingFor({ grading, options }: Job, { history }: ScoredTrial, scale: string | null): Grading {
  const { passMarks, emptyAsError } = history?.grading ?? grading;
  return {
    passMarks: scale === null || options.passMark === undefined ? passMarks : { [scale]: options.passMark },
    emptyAsError: emptyAsError || options.emptyAsError,
  };
}

/** What files have shown of how their trials are graded. */
export interface GradingSeen {
  /** The scales that a pass mark would bear on. */
  scales: Set<string>;
  /** The settings that an export carries. */
  exportedGrading: Grading | null;
}

/** Makes the command's grading options the study's settings, and says what that changed. */
export async function applySettings(
  job: Job,
  study: Study,
  { scales, exportedGrading }: GradingSeen,
): Promise<string[]> {
  const { db, options } = job;
  const studyId = study.id;
  const isNewStudy = study.sequence === 0;
  const { passMark } = options;
  const notes: string[] = [];
  const wanted: Partial<Grading> = isNewStudy ? { ...exportedGrading } : {};
  const differences = exportedGrading && !isNewStudy ? gradingChanges(job.grading, exportedGrading) : [];
  if (differences.length > 0)
    notes.push(`The study keeps its own settings, though in the export ${differences.join(", and ")}.`);

  if (options.emptyAsError) wanted.emptyAsError = true;
  if (passMark !== undefined) {
    // A file that the study has already is not read again, so its scale is looked up.
    const names = scales.size > 0 ? [...scales] : (await gradingOverview(db, studyId)).scales.map(({ name }) => name);
    for (const name of names) checkMark(job, name);
    if (names.length === 0) notes.push("No trial is decided by a graded score, so --pass-mark changes nothing.");
    wanted.passMarks = { ...wanted.passMarks, ...Object.fromEntries(names.map((name) => [name, passMark])) };
  }
  const changes = await regrade(db, studyId, wanted, job.author);
  return changes.length > 0 ? [...notes, `In the whole study, ${changes.join(", and ")}.`] : notes;
}
