import { z } from "zod";
import { BACKUP_FORMAT } from "@/lib/core/backup-mark";
import { plural } from "@/lib/core/format";

export const BACKUP_VERSION = 1;

const count = z.int().nonnegative();

export const summarySchema = z.object({
  createdAt: z.string(),
  studies: count,
  trials: count,
  flags: count,
  pins: count,
  people: count,
});
export type BackupSummary = z.infer<typeof summarySchema>;

export const headerSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.int(),
  rotmap: z.string(),
  /** The time of the last migration that the tables had been through, which is how Drizzle names it. */
  migration: z.int(),
  lowestStudyId: z.int().nullable(),
  summary: summarySchema,
});
export type BackupHeader = z.infer<typeof headerSchema>;

export const headingSchema = z.object({ table: z.string(), columns: z.array(z.string()).min(1) });
export type Heading = z.infer<typeof headingSchema>;

export const trailerSchema = z.object({ end: z.literal(true), rows: count });

/** Rows stay as their lines, which Postgres writes and reads. */
export type BackupPart = { header: BackupHeader } | { heading: Heading } | { rows: string[] };

export function holdingsText({ studies, trials, flags, pins, people }: Omit<BackupSummary, "createdAt">): string {
  const parts = [
    plural(studies, "study", "studies"),
    plural(trials, "trial"),
    plural(flags, "flag"),
    plural(pins, "pin"),
  ];
  return `${parts.join(", ")} and ${plural(people, "account")}`;
}
