import { and, asc, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { imports } from "@/db/schema/imports";
import { runs } from "@/db/schema/studies";
import { type CarriedRun, timeLabel } from "@/lib/core/run";
import type { ImportOptions } from "./report";

export type RunOptions = Pick<ImportOptions, "run" | "runAt" | "commit" | "note">;

export async function findRun(db: Db, studyId: number, label: string): Promise<number | undefined> {
  const [run] = await db
    .select({ id: runs.id })
    .from(runs)
    .where(and(eq(runs.studyId, studyId), eq(runs.label, label)));
  return run?.id;
}

/** The runs of one command. Each is made when its first trial is stored, so a command that adds nothing makes none. */
export class RunBook {
  private readonly byLabel = new Map<string, number>();
  private own: number | null;
  /** The study's last run before any was restored. */
  private restoredAfter: number | undefined;

  /** `continued` is the run of the upload that this command adds to. Use with the study's import lock held. */
  constructor(
    private readonly db: Db,
    private readonly studyId: number,
    private readonly options: RunOptions,
    continued: number | null,
  ) {
    this.own = continued;
  }

  /** The command's own run. */
  async ownRun(): Promise<number> {
    const { run, runAt } = this.options;
    const at = runAt === undefined ? new Date() : new Date(runAt);
    this.own ??= run === undefined ? await this.unlabelled(at) : await this.labelled(run, at);
    return this.own;
  }

  /** The run with this label. If it is new, `at` is its time. */
  async labelled(label: string, at: Date): Promise<number> {
    const id = this.byLabel.get(label) ?? (await findRun(this.db, this.studyId, label)) ?? (await this.add(label, at));
    this.byLabel.set(label, id);
    return id;
  }

  /** The run that an exported trial was in. Runs of one time are ordered by id, so a new one takes its id from its order. */
  async restored({ label, at, order, commit, note }: CarriedRun): Promise<number> {
    const { db, studyId } = this;
    let id = this.byLabel.get(label) ?? (await findRun(db, studyId, label));
    if (id === undefined) {
      const taken = await db.select({ id: runs.id }).from(runs).where(eq(runs.studyId, studyId));
      const last = taken.reduce((most, each) => Math.max(most, each.id), 0);
      const wanted = (this.restoredAfter ??= last) + order;
      id = taken.some((each) => each.id === wanted) ? last + 1 : wanted;
      await db.insert(runs).values({ studyId, id, label, at: new Date(at), commit, note });
    }
    this.byLabel.set(label, id);
    return id;
  }

  /** After a file has failed, and any run that only it had is gone. */
  async forgetSwept(): Promise<void> {
    this.byLabel.clear();
    if (this.own === null) return;
    const kept = await this.db.$count(runs, and(eq(runs.studyId, this.studyId), eq(runs.id, this.own)));
    if (kept === 0) this.own = null;
  }

  private async unlabelled(at: Date): Promise<number> {
    const stem = timeLabel(at);
    const taken = await this.db
      .select({ label: runs.label })
      .from(runs)
      .where(and(eq(runs.studyId, this.studyId), sql`starts_with(${runs.label}, ${stem})`));
    const labels = new Set(taken.map(({ label }) => label));
    let label = stem;
    for (let place = 2; labels.has(label); place++) label = `${stem} (${place})`;
    return this.add(label, at);
  }

  private async add(label: string, at: Date): Promise<number> {
    const { studyId } = this;
    const id = sql`(select coalesce(max(id), 0) + 1 from ${runs} where study_id = ${studyId})`;
    const [run] = await this.db.insert(runs).values({ studyId, id, label, at }).returning({ id: runs.id });
    if (!run) throw new Error("An insert gave no row");
    return run.id;
  }
}

/** Gives a run whichever of a time, a commit and a note the command has. */
export async function describeRun(tx: Db, studyId: number, runId: number, { runAt, commit, note }: RunOptions) {
  if (runAt === undefined && commit === undefined && note === undefined) return;
  await tx
    .update(runs)
    .set({ at: runAt === undefined ? undefined : new Date(runAt), commit, note })
    .where(and(eq(runs.studyId, studyId), eq(runs.id, runId)));
}

export async function runLabels(db: Db, studyId: number, ids: number[]): Promise<string[]> {
  const found = await db
    .select({ label: runs.label })
    .from(runs)
    .where(and(eq(runs.studyId, studyId), inArray(runs.id, ids)))
    .orderBy(asc(runs.at), asc(runs.id));
  return found.map(({ label }) => label);
}

/** Removes the runs that were made for imports which were never published. */
export async function sweepRuns(db: Db, studyId: number): Promise<void> {
  await db.execute(sql`
    delete from ${runs} where study_id = ${studyId}
      and id not in (select unnest(run_ids) from ${imports} where study_id = ${studyId})`);
}
