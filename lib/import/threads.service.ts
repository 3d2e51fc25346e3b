import type { Database } from "@/db/connection";
import { chunks } from "@/db/ledger/bulk";
import { recordChange } from "@/db/ledger/record-change";
import { imports } from "@/db/schema/imports";
import { ensureStudy } from "@/lib/studies/studies.queries";
import { importLock } from "@/lib/studies/studies.service";
import { stageCopies } from "@/lib/transcripts/copies.queries";
import { recountTranscripts } from "@/lib/transcripts/store.queries";
import type { Thread } from "@/lib/transcripts/types";
import { beginImport, theImport } from "./imports.queries";

/** Stores threads that come from no file, as one import under `path`, making the study if it is new. */
export function storeThreads(database: Database, slug: string, path: string, threads: Thread[]): Promise<void> {
  const { db } = database;
  return database.exclusive(importLock(slug), async () => {
    const study = await ensureStudy(db, slug);
    const file = { path, name: path, format: "transcripts", context: {}, contentKey: "", optionsKey: "", author: null };
    const key = await beginImport(db, study.id, { ...file, upload: null });
    for (const some of chunks(threads, 50))
      await stageCopies(
        db,
        study.id,
        some.map((thread) => ({ importId: key.importId, thread })),
      );
    await recordChange(db, study.id, async (change) => {
      await change.tx.update(imports).set({ status: "published", publishedAt: change.sequence }).where(theImport(key));
      await recountTranscripts(change, [key.importId]);
      return { note: { kind: "import", summary: `Imported ${path}`, author: null }, result: undefined };
    });
  });
}
