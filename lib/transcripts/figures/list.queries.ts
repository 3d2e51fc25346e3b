import { and, asc, eq, gte, inArray, isNotNull, isNull, lt, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { transcripts } from "@/db/schema/transcripts";
import { DOLLAR } from "@/lib/core/cost";
import { storedJson } from "../copies.queries";
import type { Transcript } from "../types";
import type { TranscriptView } from "./params";
import { startOfDay } from "./periods";
import type { TranscriptLine } from "./reply";
import { daysOf } from "./rollup.queries";

interface Slice {
  limit: number;
  offset: number;
}

async function lines(db: Db, where: SQL | undefined, order: SQL, slice?: Slice): Promise<TranscriptLine[]> {
  const query = db
    .select({
      id: transcripts.id,
      agent: transcripts.agent,
      parent: transcripts.parent,
      title: transcripts.title,
      model: transcripts.model,
      project: transcripts.project,
      startedAt: transcripts.startedAt,
      simulated: transcripts.simulated,
      messages: transcripts.messages,
      calls: transcripts.calls,
      first: transcripts.first,
      peak: transcripts.peak,
      toolCalls: transcripts.toolCalls,
      toolErrors: transcripts.toolErrors,
      compactions: storedJson<TranscriptLine["compactions"]>(transcripts.compactionList),
      meanBefore: transcripts.meanBefore,
      cost: transcripts.cost,
      estimated: transcripts.estimated,
      largeResults: transcripts.largeResults,
      retries: transcripts.retries,
      autoCompactions: transcripts.autoCompactions,
    })
    .from(transcripts)
    .where(where)
    .orderBy(order, asc(transcripts.id));
  const rows = await (slice ? query.limit(slice.limit).offset(slice.offset) : query);
  return rows.map((row) => ({
    ...row,
    startedAt: row.startedAt?.toISOString() ?? null,
    cost: row.cost === null ? null : row.cost / DOLLAR,
  }));
}

/** Largest or latest first. `modelSets` are those that hold the filter's model. With no `list`, threads of both kinds. */
export function listLines(db: Db, studyId: number, view: TranscriptView, modelSets: string[][], slice?: Slice) {
  const { agent, model, project, list, sort } = view;
  const days = daysOf(view);
  const where = and(
    eq(transcripts.studyId, studyId),
    list === null ? undefined : (list === "main" ? isNull : isNotNull)(transcripts.parent),
    agent === null ? undefined : eq(transcripts.agent, agent),
    model === null ? undefined : inArray(transcripts.models, modelSets),
    project === null ? undefined : eq(transcripts.project, project),
    days ? gte(transcripts.startedAt, startOfDay(days.from)) : undefined,
    days ? lt(transcripts.startedAt, startOfDay(days.until)) : undefined,
  );
  return lines(db, where, sql`${transcripts[sort === "started" ? "startedAt" : sort]} desc nulls last`, slice);
}

export async function lineOf(db: Db, studyId: number, id: string): Promise<TranscriptLine | undefined> {
  const [line] = await lines(db, and(eq(transcripts.studyId, studyId), eq(transcripts.id, id)), asc(transcripts.id));
  return line;
}

export function countSubagents(db: Db, studyId: number, parent: string): Promise<number> {
  return db.$count(transcripts, and(eq(transcripts.studyId, studyId), eq(transcripts.parent, parent)));
}

export function subagentLines(db: Db, studyId: number, parent: string, slice: Slice): Promise<TranscriptLine[]> {
  const where = and(eq(transcripts.studyId, studyId), eq(transcripts.parent, parent));
  return lines(db, where, asc(transcripts.startedAt), slice);
}

export async function wholeTranscripts(db: Db, studyId: number, ids: string[]): Promise<Map<string, Transcript>> {
  const rows = await db
    .select({ id: transcripts.id, transcript: storedJson<Transcript>(transcripts.transcript) })
    .from(transcripts)
    .where(and(eq(transcripts.studyId, studyId), among(transcripts.id, ids)));
  return new Map(rows.map(({ id, transcript }) => [id, transcript]));
}
