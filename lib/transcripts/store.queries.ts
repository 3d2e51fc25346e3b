import { and, eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among, chunks } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { transcripts } from "@/db/schema/transcripts";
import { PriceList } from "@/lib/core/price-list";
import { publishedCopies, storedJson, threadsOfImports, withKin } from "./copies.queries";
import { countOnce } from "./count-once";
import { RollupMoves } from "./figures/rollup.queries";
import { listedWith, type Sums } from "./figures/sums";
import { countsOf, transcriptOf } from "./transcript";
import type { Transcript } from "./types";

const THREADS_AT_ONCE = 50;

/** The only code that writes `transcripts`: those with these ids give way to `shown`. */
async function replaceTranscripts({ tx, studyId }: Change, ids: string[], shown: Transcript[], moves: RollupMoves) {
  const gone = await tx
    .delete(transcripts)
    .where(and(eq(transcripts.studyId, studyId), among(transcripts.id, ids)))
    .returning({
      agent: transcripts.agent,
      models: storedJson<string[]>(transcripts.models),
      project: transcripts.project,
      startedAt: transcripts.startedAt,
      sums: storedJson<Sums>(transcripts.sums),
    });
  await moves.move(gone, -1);
  if (shown.length === 0) return;
  const prices = await PriceList.load();
  const rows = shown.map((transcript) => {
    const { id, parent, agent, model, project, title, simulated } = transcript;
    const startedAt = transcript.startedAt === null ? null : new Date(transcript.startedAt);
    return {
      studyId,
      id,
      parent,
      agent,
      model,
      project,
      title,
      simulated,
      startedAt,
      ...countsOf(transcript),
      ...listedWith(transcript, prices),
      transcript,
    };
  });
  for (const some of chunks(rows, THREADS_AT_ONCE)) await tx.insert(transcripts).values(some);
  await moves.move(rows, 1);
}

/** Derives again the transcripts that these imports have a say in. Call in the change that restores or withdraws them. */
export async function recountTranscripts(change: Change, importIds: number[]): Promise<void> {
  const threadIds = await threadsOfImports(change.tx, change.studyId, importIds);
  await recountThreads(change, threadIds);
  await analyzeTranscripts(change.tx, threadIds.length);
}

/** The same for these threads, and for those that share events with them. */
export async function recountThreads(change: Change, threadIds: string[]): Promise<void> {
  const { tx, studyId } = change;
  const done = new Set<string>();
  const moves = new RollupMoves(change);
  for (const some of chunks(threadIds, THREADS_AT_ONCE)) {
    const waiting = some.filter((id) => !done.has(id));
    if (waiting.length === 0) continue;
    const ids = await withKin(tx, studyId, waiting);
    const threads = countOnce(await publishedCopies(tx, studyId, ids));
    await replaceTranscripts(change, ids, threads.map(transcriptOf), moves);
    for (const id of ids) done.add(id);
  }
  await moves.apply();
}

/** The planner needs statistics to list by an index, and the embedded database has no autovacuum to gather them. */
export async function analyzeTranscripts(db: Db, changed: number): Promise<void> {
  if (changed <= THREADS_AT_ONCE) return;
  await db.execute(sql`analyze (skip_locked) transcripts (study_id, parent, agent, models, project, started_at),
      transcript_rollup (study_id, project, span, start)`);
}
