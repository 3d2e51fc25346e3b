import { and, eq } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { runs } from "@/db/schema/studies";
import { messageOf } from "@/lib/core/errors";
import { log, withoutParams } from "@/lib/core/log";
import type { ImportOptions, ImportReport } from "@/lib/import/report";
import { requireStudy } from "@/lib/studies/studies.service";
import { DEFAULT_CHECK, linkedFrom } from "./check";
import { checkRun } from "./check.service";
import { postWebhook, webhookUrl } from "./webhook";

/** Whether this call changed the mark, which of several at once only one does. */
async function mark(db: Db, studyId: number, label: string, announced: boolean): Promise<boolean> {
  const changed = await db
    .update(runs)
    .set({ announced })
    .where(and(eq(runs.studyId, studyId), eq(runs.label, label), eq(runs.announced, !announced)))
    .returning({ id: runs.id });
  return changed.length > 0;
}

type Origin = string | null | undefined;

/** Sends a run's check to the operator's webhook, if it finds a regression that has not been sent. A failure is only logged. */
export async function announceRun(db: Db, slug: string, run: string | undefined, origin: Origin): Promise<void> {
  const warn = (reason: string) => log("warn", "The webhook was not told of a run", { study: slug, run, reason });
  try {
    const url = webhookUrl();
    if (!url || run === undefined) return;
    const study = await requireStudy(db, slug);
    const check = await checkRun(db, study, { ...DEFAULT_CHECK, run });
    if (check.status !== "failed" || !(await mark(db, study.id, check.run, true))) return;
    const failure = await postWebhook(url, linkedFrom(origin, check));
    if (failure === null) return;
    warn(failure);
    await mark(db, study.id, check.run, false);
  } catch (error) {
    warn(withoutParams(messageOf(error)));
  }
}

/** For the newest run that an import added to, so that loading a year's history sends one message at most. */
export async function announceImport(db: Db, report: ImportReport, options: ImportOptions, origin: Origin) {
  // `rotmap run` saves in many parts, and says when it has ended.
  if (!options.continues) await announceRun(db, report.study, report.runs.at(-1), origin);
}
