import { z } from "zod";
import { plural } from "@/lib/core/format";
import { MAX_COMMIT_LENGTH, MAX_RUN_NOTE } from "@/lib/core/run";
import { splitSchema } from "@/lib/core/split";
import { OUTCOMES } from "@/lib/core/trial";
import { offerSchema, questionSchema } from "./formats/question";

const fields = z.record(z.string(), z.string());

export const importOptionsSchema = z.strictObject({
  /** The name of a saved mapping, which the other options add to and override. */
  mapping: z.string().optional(),
  format: z.string().optional(),
  map: fields.default({}),
  /** A name that is no field is a factor of the study's own. */
  set: fields.default({}),
  /** Columns to make factors of, each as `COLUMN` or `NAME=COLUMN`. The study remembers them. */
  factors: z.array(z.string()).optional(),
  /** The lowest graded score that passes. It becomes the study's setting for the scales of these files. */
  passMark: z.number().optional(),
  /** Sets the study to count empty answers as errors. */
  emptyAsError: z.boolean().default(false),
  /** The run's label. Under a new one, every row is a new trial. */
  run: z.string().optional(),
  /** The run's time, in ISO 8601, and taken for UTC where it has no offset. */
  runAt: z.string().optional(),
  commit: z.string().trim().min(1).max(MAX_COMMIT_LENGTH).optional(),
  note: z.string().trim().min(1).max(MAX_RUN_NOTE).optional(),
  /** Each file corrects the earlier one that it is most like. */
  replace: z.boolean().optional(),
  /** Of an agent's log, also keeps the start of each failed tool call and of its error. */
  keepText: z.boolean().optional(),
  skipInvalid: z.boolean().default(false),
  dryRun: z.boolean().default(false),
  /** The files are further parts of an earlier upload with the same path, as when a run saves its results. */
  continues: z.boolean().optional(),
});
export type ImportOptions = z.infer<typeof importOptionsSchema>;

/** A row as it was read, with its texts cut short. */
const sampleRowSchema = z.object({
  line: z.number(),
  condition: z
    .object({
      model: z.string(),
      probe: z.string(),
      length: z.string(),
      unit: z.string(),
      position: z.string(),
      mode: z.string(),
      composition: z.string(),
      variant: z.string(),
    })
    .catchall(z.string().optional()),
  answer: z.string().nullable(),
  gold: z.string().nullable(),
  score: z.number().nullable(),
  outcome: z.enum(OUTCOMES),
});
export type SampleRow = z.infer<typeof sampleRowSchema>;

const cellSchema = z.object({
  at: z.record(z.string(), z.string().optional()),

  n: z.number(),
  passed: z.number(),
  errors: z.number(),
  unscored: z.number(),
  flagged: z.number(),
  changed: z.number(),
  score: z
    .object({ mean: z.number(), min: z.number(), max: z.number(), graded: z.number(), mixed: z.boolean() })
    .nullable(),
  estimate: z.object({ accuracy: z.number(), lower: z.number(), upper: z.number() }).nullable(),
});

const dimensions = z.array(z.string());

/** The heatmap that the files would give by themselves. */
const previewSchema = z.object({
  axes: z.object({ rows: dimensions, columns: dimensions }),
  cells: z.array(cellSchema),
  /** Of its lengths, where they share one. */
  unit: z.string().optional(),
  /** One for each mode. */
  totals: z.array(cellSchema),
  simulated: z.boolean(),
});
export type ImportPreview = z.infer<typeof previewSchema>;

/** What a file is to the earlier one that it is most like. */
const relationSchema = z.object({
  kind: z.enum(["repeat", "grown", "part", "overlap", "another-run", "correction"]),
  file: z.string(),
});
export type FileRelation = z.infer<typeof relationSchema>;

/** Main threads that are new, those that the study had in another state, and subagents of either kind. */
const transcriptCountsSchema = z.object({ added: z.number(), updated: z.number(), subagents: z.number() });
export type TranscriptCounts = z.infer<typeof transcriptCountsSchema>;
export const NO_TRANSCRIPTS: TranscriptCounts = { added: 0, updated: 0, subagents: 0 };

export const fileReportSchema = z.object({
  file: z.string(),
  /** `duplicate`: the same bytes are in the study. `skipped`: not a file of trials. `failed`: nothing was stored. */
  status: z.enum(["imported", "previewed", "duplicate", "skipped", "failed"]),
  /** Why the file was not imported. */
  reason: z.string().nullable(),
  /** The first of the questions that `reason` asks. */
  question: questionSchema.nullable(),
  format: z.string().nullable(),
  /** The good rows; of these, the trials that are new, that the study had already, and that it now reads another way. */
  rows: z.number(),
  added: z.number(),
  existing: z.number(),
  remapped: z.number(),
  invalid: z.number(),
  relation: relationSchema.nullable(),
  /** Only of an agent's log, which has no rows. */
  transcripts: transcriptCountsSchema.optional(),
  /** The first of the bad rows. */
  problems: z.array(z.object({ line: z.number(), message: z.string() })),
  notes: z.array(z.string()),
  /** The notes that offer another reading. */
  offers: z.array(offerSchema),
  /** Where each field is read from. A dry run also gives the file's columns and first rows. */
  mapping: fields,
  columns: z.array(z.string()),
  sample: z.array(sampleRowSchema),
});
export type FileReport = z.infer<typeof fileReportSchema>;

export const importReportSchema = z.object({
  study: z.string(),
  dryRun: z.boolean(),
  rows: z.number(),
  added: z.number(),
  existing: z.number(),
  invalid: z.number(),
  files: z.array(fileReportSchema),
  /** The scales on which a pass mark decides these files' trials, and whether the study's grading changes. */
  scales: z.array(z.string()),
  regrades: z.boolean(),
  /** The labels of the runs that its new trials went to. */
  runs: z.array(z.string()),
  /** The study's own factors, as the import leaves them. */
  factors: z.array(z.object({ name: z.string(), column: z.string().nullable() })).default([]),
  /** Columns that are not factors, but divide the outcomes within cells. Each is in `notes` too. */
  splits: z.array(splitSchema).default([]),
  /** About the import as a whole. */
  notes: z.array(z.string()),
  /** Only in a dry run. */
  preview: previewSchema.nullable(),
});
export type ImportReport = z.infer<typeof importReportSchema>;

export const importProgressSchema = z.object({
  file: z.string(),
  rows: z.number(),
  /** Over all the files. */
  bytes: z.number(),
  totalBytes: z.number(),
});
export type ImportProgress = z.infer<typeof importProgressSchema>;

export function emptyFileReport(file: string, status: FileReport["status"], reason: string | null): FileReport {
  const zeros = { rows: 0, added: 0, existing: 0, remapped: 0, invalid: 0 };
  return {
    file,
    status,
    reason,
    question: null,
    format: null,
    ...zeros,
    relation: null,
    problems: [],
    notes: [],
    offers: [],
    mapping: {},
    columns: [],
    sample: [],
  };
}

export function transcriptsIn(files: FileReport[]): TranscriptCounts {
  const sum = (count: keyof TranscriptCounts) =>
    files.reduce((total, file) => total + (file.transcripts?.[count] ?? 0), 0);
  return { added: sum("added"), updated: sum("updated"), subagents: sum("subagents") };
}

/** Such as "2 new transcripts, 1 updated transcript and 3 subagents". Null if these files bring none. */
export function transcriptsText(files: FileReport[]): string | null {
  const { added, updated, subagents } = transcriptsIn(files);
  const counts = [
    added > 0 ? plural(added, "new transcript") : [],
    updated > 0 ? plural(updated, "updated transcript") : [],
    subagents > 0 ? plural(subagents, "subagent") : [],
  ].flat();
  return new Intl.ListFormat("en-GB").format(counts) || null;
}

/** Why the import as a whole counts as failed, if it does. */
export function importFailure({ files }: ImportReport): string | null {
  const failed = files.filter((file) => file.status === "failed");
  const [first] = failed;
  if (first) {
    const others = failed.length - 1;
    return `${first.file}: ${first.reason ?? "It failed."}${others > 0 ? ` ${others} more of the files failed too.` : ""}`;
  }
  return files.some((file) => file.status !== "skipped") ? null : "None of the files holds trials that can be read.";
}
