import { and, eq, lt, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { studyTransaction } from "@/db/ledger/record-change";
import { receipts } from "@/db/schema/flags";
import { UserError } from "@/lib/core/errors";
import { contentId } from "@/lib/core/ids";
import type { Study } from "@/lib/core/study";

/** Long enough for a person to come back to a tab and try again. */
const KEPT_FOR = sql`interval '7 days'`;

export interface Receipt {
  status: number;
  body: string;
}

/**
 * Does a write once, however often it is sent under one key, and gives its first reply each time. The receipt and the
 * write share a transaction, so a second try that overtakes the first waits for it.
 */
export function writeOnce(
  db: Db,
  study: Study,
  sent: { key: string; request: string },
  write: (tx: Db) => Promise<Receipt>,
): Promise<Receipt> {
  const key = contentId(sent.key, 32);
  const request = contentId(sent.request, 32);
  const own = and(eq(receipts.studyId, study.id), eq(receipts.key, key));
  return studyTransaction(db, study.id, async (tx) => {
    await tx.insert(receipts).values({ studyId: study.id, key, request, status: 0, body: "" }).onConflictDoNothing();
    const [earlier] = await tx.select().from(receipts).where(own);
    if (earlier && earlier.status !== 0) {
      if (earlier.request === request) return earlier;
      throw new UserError(
        "conflict",
        "Your first try did reach the server, so this different one was not saved. Send it again if you want both.",
      );
    }
    const receipt = await write(tx);
    await tx.update(receipts).set(receipt).where(own);
    await tx
      .delete(receipts)
      .where(and(eq(receipts.studyId, study.id), lt(receipts.createdAt, sql`now() - ${KEPT_FOR}`)));
    return receipt;
  });
}
