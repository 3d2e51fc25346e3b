import type { Db } from "@/db/connection";
import { chunks } from "@/db/ledger/bulk";
import { bySize } from "@/db/ledger/sized";
import { copyBytes, publishedCopies, publishedDigests } from "./copies.queries";
import { mergedThreads } from "./count-once";
import type { Thread } from "./types";

const THREADS_AT_ONCE = 50;

/**
 * The study's threads in batches, each with its copies merged. What a fork repeats is kept, and counts once on import.
 * The demo's are left out, since scripts that were tried on the demo expect a trial on every line.
 */
export async function* exportedThreads(db: Db, studyId: number): AsyncGenerator<Thread[]> {
  const ids = [...(await publishedDigests(db, studyId)).keys()].sort();
  for (const some of chunks(ids, THREADS_AT_ONCE)) {
    for (const batch of bySize(await copyBytes(db, studyId, some))) {
      const copies = await publishedCopies(
        db,
        studyId,
        batch.map(({ id }) => id),
      );
      yield mergedThreads(copies).filter(({ simulated }) => !simulated);
    }
  }
}
