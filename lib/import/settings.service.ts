import { UserError } from "@/lib/core/errors";
import { checkPassMark, type Grading, gradingChanges, passMarkOn } from "@/lib/core/grading";
import { parseScale, scaleName, UNIT_SCALE } from "@/lib/core/trial";
import type { Job } from "./job.service";
import type { ScoredTrial } from "./preview";

export const regradeRefusal = (option: string) =>
  new UserError("forbidden", `${option} would regrade trials that the study has, which only an admin can do.`);

function checkMark({ options: { passMark }, addsOnly, studyScales, grading }: Job, scale: string): void {
  if (passMark === undefined) return;
  const changes = passMarkOn(checkPassMark(scale, passMark), grading) !== passMark;
  if (changes && addsOnly && studyScales.includes(scale)) throw regradeRefusal("That --pass-mark");
}

/** The scale on which a pass mark would decide this trial, if on any. A mark that is off it stops the import. */
export function scaleOf(job: Job, { trial, decision }: ScoredTrial): string | null {
  if (trial.outcome !== "unscored" || (!trial.score && decision?.credit === undefined)) return null;
  const scale = scaleName(trial.score ?? UNIT_SCALE);
  checkMark(job, scale);
  return scale;
}

/**
 * The pass mark that the command gives a scale. With no option, a scale that is new to the study takes that of one with
 * the same top: a judge's first 0 makes 1-10 into 0-10, and must not bring back full marks.
 */
function markFor({ options, grading, studyScales }: Job, name: string): number | undefined {
  if (options.passMark !== undefined || studyScales.includes(name) || name in grading.passMarks)
    return options.passMark;
  const scale = parseScale(name);
  const marks = studyScales.flatMap((other) =>
    parseScale(other)?.max === scale?.max ? (grading.passMarks[other] ?? []) : [],
  );
  return marks.find((mark) => scale && mark >= scale.min);
}

/** The settings under which a trial will be counted once the import is done. */
export function gradingFor(job: Job, { history }: ScoredTrial, scale: string | null): Grading {
  const grading = history?.grading ?? job.grading;
  const mark = scale === null ? undefined : markFor(job, scale);
  return {
    ...grading,
    passMarks: scale === null || mark === undefined ? grading.passMarks : { [scale]: mark },
    emptyAsError: grading.emptyAsError || job.options.emptyAsError,
  };
}

/** What files have shown of how their trials are graded. */
export interface GradingSeen {
  /** The scales that a pass mark would bear on. */
  scales: Set<string>;
  /** The settings that an export carries. */
  exportedGrading: Grading | null;
}

/** The settings that a command asks of the study, the scales that they bear on, and what is to be said of them. */
export function settingsOf(job: Job, { scales: seen, exportedGrading }: GradingSeen, anyUnread: boolean) {
  const { options, grading, study } = job;
  const isNewStudy = !study?.sequence;
  const notes: string[] = [];
  const wanted: Partial<Grading> = isNewStudy ? { ...exportedGrading } : {};
  const differences = exportedGrading && !isNewStudy ? gradingChanges(grading, exportedGrading) : [];
  if (differences.length > 0)
    notes.push(`The study keeps its own settings, though in the export ${differences.join(", and ")}.`);
  if (options.emptyAsError) wanted.emptyAsError = true;

  // A file that the study has already is not read again, so the study's scales stand for its own.
  const scales = seen.size === 0 && anyUnread ? job.studyScales : [...seen];
  if (options.passMark !== undefined && scales.length === 0)
    notes.push("No trial is decided by a graded score, so the pass mark changes nothing.");
  for (const scale of scales) {
    checkMark(job, scale);
    const mark = markFor(job, scale);
    const kept = grading.passMarks[scale];
    if (mark !== undefined) wanted.passMarks = { ...wanted.passMarks, [scale]: mark };
    else if (kept !== undefined && seen.has(scale))
      notes.push(`Scores of ${scale} pass from ${kept}, the study's pass mark.`);
  }
  return { wanted, scales, notes };
}
