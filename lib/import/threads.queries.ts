import { and, eq, ne, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { insertMany } from "@/db/ledger/bulk";
import type { Change } from "@/db/ledger/record-change";
import { imports } from "@/db/schema/imports";
import { UserError } from "@/lib/core/errors";
import { IMPORT_RULES } from "./relations";

// An agent's log is an import that holds no rows. Its content key is its fingerprint, and its options key is this.
const OF_A_LOG = "transcripts";

interface LogImport {
  id: number;
  name: string;
  format: string;
  fingerprint: string | null;
  notes: string[];
}

export async function beginLogImports(
  db: Db,
  studyId: number,
  logs: LogImport[],
  upload: number | null,
  author: string | null,
) {
  if (logs.length === 0) return;
  const rows = logs.map(({ id, name, format }): typeof imports.$inferInsert => ({
    studyId,
    id,
    upload: upload ?? id,
    status: "pending",
    path: name,
    name,
    format,
    contentKey: "",
    optionsKey: OF_A_LOG,
    context: {},
    rules: IMPORT_RULES,
    notes: [],
    author,
  }));
  await db.execute(insertMany(imports, rows));
}

export async function publishLogImports({ tx, studyId, sequence }: Change, logs: LogImport[]): Promise<void> {
  const column = (value: (log: LogImport) => string) => sql`${sql.param(logs.map(value))}::text[]`;
  const published = await tx.execute(sql`
    update ${imports} set status = 'published', published_at = ${sequence},
      format = given.format, content_key = given.fingerprint, notes = given.notes
    from unnest(
      ${column(({ id }) => String(id))}::int[], ${column(({ format }) => format)},
      ${column(({ fingerprint }) => fingerprint ?? "")}, ${column(({ notes }) => JSON.stringify(notes))}
    ) as given (id, format, fingerprint, notes)
    where study_id = ${studyId} and imports.id = given.id and status = 'pending'
    returning 1`);
  if (published.length < logs.length) throw new UserError("conflict", "The import lost its lock. Run it again.");
}

export async function publishedFingerprints(db: Db, studyId: number): Promise<string[]> {
  const rows = await db
    .select({ fingerprint: imports.contentKey })
    .from(imports)
    .where(
      and(
        eq(imports.studyId, studyId),
        eq(imports.status, "published"),
        eq(imports.optionsKey, OF_A_LOG),
        ne(imports.contentKey, ""),
      ),
    );
  return rows.map(({ fingerprint }) => fingerprint);
}
