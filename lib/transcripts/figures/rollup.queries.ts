import { and, eq, gte, isNull, lt, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, chunks, insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { transcriptRollup } from "@/db/schema/transcripts";
import { contentId } from "@/lib/core/ids";
import { storedJson } from "../copies.queries";
import { MAX_TIME } from "../types";
import type { TranscriptFilters, TranscriptValues } from "./params";
import { ALL_TIME, dayOf, type Period, periodsCovering, periodsHolding } from "./periods";
import { addSums, binsOf, type Sums } from "./sums";

/** A thread as the filters see it, and what it adds. */
export interface Summed {
  agent: string;
  models: string[];
  project: string | null;
  startedAt: Date | null;
  sums: Sums;
}

interface Bucket extends Period, Pick<Summed, "agent" | "models" | "sums"> {
  /** Null for all projects together. */
  project: string | null;
}

/** Moves are kept in memory up to this many buckets, since threads that follow each other share most of theirs. */
const MOST_PENDING = 2000;
const BUCKETS_AT_ONCE = 250;

/** The only code that writes the rollup. Its change holds the study's lock, so it can read, add and write back. */
export class RollupMoves {
  private readonly pending = new Map<string, Bucket>();

  constructor(private readonly change: Change) {}

  async move(threads: Summed[], sign: 1 | -1): Promise<void> {
    for (const { agent, models, startedAt, sums, ...thread } of threads) {
      for (const project of thread.project === null ? [null] : [null, thread.project]) {
        for (const { span, start } of periodsHolding(startedAt && dayOf(startedAt.getTime()))) {
          const id = contentId(JSON.stringify([project, span, start, agent, models]), 26);
          const bucket = this.pending.get(id) ?? { project, span, start, agent, models, sums: {} };
          addSums(bucket.sums, sums, sign);
          this.pending.set(id, bucket);
        }
      }
    }
    if (this.pending.size > MOST_PENDING) await this.apply();
  }

  async apply(): Promise<void> {
    const { tx, studyId } = this.change;
    const moved = [...this.pending].filter(([, { sums }]) => Object.keys(sums).length > 0);
    this.pending.clear();
    for (const some of chunks(moved, BUCKETS_AT_ONCE)) {
      const buckets = new Map(some);
      const stored = await tx
        .delete(transcriptRollup)
        .where(and(eq(transcriptRollup.studyId, studyId), among(transcriptRollup.id, [...buckets.keys()])))
        .returning({ id: transcriptRollup.id, sums: storedJson<Sums>(transcriptRollup.sums) });
      const held = new Map(stored.map(({ id, sums }) => [id, sums]));
      const rows = some.flatMap(([id, bucket]) => {
        const sums = addSums(held.get(id) ?? {}, bucket.sums);
        const { main = 0, subagents = 0, simulated = 0 } = binsOf(sums, "threads");
        const threads = main + subagents;
        return threads > 0 ? { studyId, id, ...bucket, sums, threads, subagents, simulated } : [];
      });
      if (rows.length > 0) await tx.execute(insertMany(transcriptRollup, rows));
    }
  }
}

/** The days that a filter keeps: from one, up to but not including another. Null if it names no date. */
export function daysOf({ from, to }: TranscriptFilters): { from: number; until: number } | null {
  if (from === null && to === null) return null;
  return {
    from: dayOf(from === null ? 0 : Date.parse(from)),
    until: dayOf(to === null ? MAX_TIME : Date.parse(to)) + 1,
  };
}

function inPeriods(filters: TranscriptFilters) {
  const { span, start } = transcriptRollup;
  const days = daysOf(filters);
  if (!days) return eq(span, ALL_TIME.span);
  const ranges = periodsCovering(days.from, days.until).map((range) =>
    and(eq(span, range.span), gte(start, range.start), lt(start, range.until)),
  );
  return or(...ranges) ?? sql`false`;
}

/** The sums of the threads that the filters keep, and the sets of models among them. */
export async function rolledUp(db: Db, studyId: number, filters: TranscriptFilters) {
  const { agent, model, project } = filters;
  const rows = await db
    .select({
      models: storedJson<string[]>(transcriptRollup.models),
      sums: storedJson<Sums>(transcriptRollup.sums),
    })
    .from(transcriptRollup)
    .where(
      and(
        eq(transcriptRollup.studyId, studyId),
        project === null ? isNull(transcriptRollup.project) : eq(transcriptRollup.project, project),
        inPeriods(filters),
        agent === null ? undefined : eq(transcriptRollup.agent, agent),
      ),
    );
  const kept = rows.filter(({ models }) => model === null || models.includes(model));
  return {
    sums: kept.reduce<Sums>((all, { sums }) => addSums(all, sums), {}),
    modelSets: [...new Map(kept.map(({ models }) => [JSON.stringify(models), models])).values()],
  };
}

export async function transcriptValues(db: Db, studyId: number): Promise<TranscriptValues> {
  const { agent, models, project, span } = transcriptRollup;
  const ever = and(eq(transcriptRollup.studyId, studyId), sql`${span} = 0`);
  const [kinds, projects] = await Promise.all([
    db
      .select({ agent, models: storedJson<string[]>(models) })
      .from(transcriptRollup)
      .where(and(ever, isNull(project))),
    db.selectDistinct({ project }).from(transcriptRollup).where(ever),
  ]);
  const sorted = (values: (string | null)[]) => [...new Set(values)].flatMap((value) => value || []).sort();
  return {
    agent: sorted(kinds.map((kind) => kind.agent)),
    model: sorted(kinds.flatMap((kind) => kind.models)),
    project: sorted(projects.map((row) => row.project)),
  };
}
