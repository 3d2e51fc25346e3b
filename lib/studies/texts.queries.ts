import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { among, chunks, insertMany } from "@/db/ledger/bulk";
import { texts } from "@/db/schema/texts";
import { textHash } from "@/lib/core/ids";
import type { Json } from "@/lib/core/trial";

/** A haystack's texts are at most 100,000 characters each, so one statement takes a few megabytes at worst. */
const BATCH_TEXTS = 40;

/** Each is hashed here, so no file can put one text under another's name. */
export async function storeTexts(db: Db, studyId: number, carried: string[]): Promise<void> {
  for (const batch of chunks(carried, BATCH_TEXTS)) {
    const rows = batch.map((text) => ({ studyId, hash: textHash(text), text }));
    await db.execute(sql`${insertMany(texts, rows)} on conflict do nothing`);
  }
}

/** Those of the texts that the study has, by hash. */
export async function readTexts(db: Db, studyId: number, hashes: string[]): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (const batch of chunks(hashes, BATCH_TEXTS)) {
    const rows = await db
      .select({ hash: texts.hash, text: texts.text })
      .from(texts)
      .where(and(eq(texts.studyId, studyId), among(texts.hash, batch)))
      .orderBy(texts.hash);
    for (const { hash, text } of rows) found.set(hash, text);
  }
  return found;
}

const ownRecordSchema = z.object({ recipe: z.object({ material: z.string() }) });
/** A probe's material names its other texts by their hashes. */
const NAMED = /(?<=")[0-9a-f]{64}(?=")/g;

/** For an export: gives the texts of a record's own probe, but for those that it has given already. */
export function textsOnce(db: Db, studyId: number) {
  const given = new Set<string>();
  async function unseen(hashes: string[]): Promise<string[]> {
    const wanted = [...new Set(hashes)].filter((hash) => !given.has(hash));
    for (const hash of wanted) given.add(hash);
    return [...(await readTexts(db, studyId, wanted)).values()];
  }
  return async (record: Json): Promise<string[] | undefined> => {
    if (!ownRecordSchema.validate(record)) return undefined;
    const [material] = await unseen([record.recipe.material]);
    return material === undefined ? undefined : [material, ...(await unseen(material.match(NAMED) ?? []))];
  };
}
