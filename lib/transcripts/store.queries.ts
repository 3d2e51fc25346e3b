import { and, eq } from "drizzle-orm";
import { among, chunks, insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { transcripts } from "@/db/schema/transcripts";
import { publishedCopies, threadsOfImports, withKin } from "./copies.queries";
import { countOnce } from "./count-once";
import { countsOf, transcriptOf } from "./transcript";
import type { Transcript } from "./types";

const THREADS_AT_ONCE = 50;

/** The only code that writes `transcripts`: those with these ids give way to `shown`. */
async function replaceTranscripts({ tx, studyId }: Change, ids: string[], shown: Transcript[]): Promise<void> {
  await tx.delete(transcripts).where(and(eq(transcripts.studyId, studyId), among(transcripts.id, ids)));
  if (shown.length === 0) return;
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
      transcript,
    };
  });
  await tx.execute(insertMany(transcripts, rows));
}

/** Derives again the transcripts that these imports have a say in. Call in the change that publishes or withdraws them. */
export async function recountTranscripts(change: Change, importIds: number[]): Promise<void> {
  const { tx, studyId } = change;
  const done = new Set<string>();
  for (const some of chunks(await threadsOfImports(tx, studyId, importIds), THREADS_AT_ONCE)) {
    const waiting = some.filter((id) => !done.has(id));
    if (waiting.length === 0) continue;
    const ids = await withKin(tx, studyId, waiting);
    const threads = countOnce(await publishedCopies(tx, studyId, ids));
    await replaceTranscripts(change, ids, threads.map(transcriptOf));
    for (const id of ids) done.add(id);
  }
}
