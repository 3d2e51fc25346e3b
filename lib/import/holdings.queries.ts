import { and, asc, eq, gt, inArray, isNull, lt, max, or, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { among, chunks } from "@/db/ledger/bulk";
import { bySize, trialBytes } from "@/db/ledger/sized";
import { toStoredText } from "@/db/schema/columns";
import { imports, importTrials } from "@/db/schema/imports";
import { trials } from "@/db/schema/trials";
import { DIMENSIONS } from "@/lib/core/condition";
import { contextBehind } from "./formats/ids/trial-ids";
import { type ImportRow, theImport } from "./imports.queries";
import type { Holding, KnownTrial } from "./matching";
import { type EarlierFile, type FileContext, IMPORT_RULES } from "./relations";
import { rowKeys } from "./row-keys";

const finished = (studyId: number) =>
  and(eq(imports.studyId, studyId), inArray(imports.status, ["published", "withdrawn"]));

const underOlderRules = (studyId: number) =>
  and(eq(imports.studyId, studyId), eq(imports.status, "published"), lt(imports.rules, IMPORT_RULES));

const amongNumbers = (column: SQLWrapper, values: readonly (number | bigint)[]) =>
  sql`${column} = any(${`{${values.join(",")}}`}::text::bigint[])`;

function earlierFile({ id, path, format, status, rows, context, contentKey, rules, runId }: ImportRow): EarlierFile {
  return {
    id,
    path,
    format,
    published: status === "published",
    rows,
    context: context ?? {},
    contentKey,
    rules,
    runId,
  };
}

/**
 * What a study holds, by which a new file's rows are told from those that it has. A preview stores nothing, so its
 * files are remembered here, and each sees those before it as an import's files do.
 */
export class Holdings {
  private readonly previewedFiles = new Map<number, EarlierFile>();
  private readonly previewedRows = new Map<bigint, Holding[]>();
  private readonly previewedTrials = new Map<string, KnownTrial>();

  /** `studyId` is null in the preview of a study that does not exist. */
  constructor(
    private readonly db: Db,
    private readonly studyId: number | null,
  ) {}

  /** The number of the latest file, or 0. */
  async lastFile(): Promise<number> {
    const previewed = [...this.previewedFiles.keys()].at(-1);
    if (previewed !== undefined || this.studyId === null) return previewed ?? 0;
    const [last] = await this.db
      .select({ id: max(imports.id) })
      .from(imports)
      .where(eq(imports.studyId, this.studyId));
    return last?.id ?? 0;
  }

  /** The files with these numbers, and with `path` any others that have it. */
  async files(ids: number[], path: string | null): Promise<EarlierFile[]> {
    const wanted = new Set(ids);
    const previewed = [...this.previewedFiles.values()].filter(({ id }) => wanted.has(id));
    if (this.studyId === null || (ids.length === 0 && path === null)) return previewed;
    const which = or(
      amongNumbers(imports.id, ids),
      path === null ? undefined : and(eq(imports.path, path), gt(imports.rows, 0)),
    );
    const stored = await this.db
      .select()
      .from(imports)
      .where(and(finished(this.studyId), which));
    return [...stored.map(earlierFile), ...previewed];
  }

  /** Adds to `shared`, for each file, how many of these rows it has. */
  async countShared(keys: bigint[], shared: Map<number, number>): Promise<void> {
    const add = (id: number, rows: number) => shared.set(id, (shared.get(id) ?? 0) + rows);
    for (const key of keys) for (const { importId } of this.previewedRows.get(key) ?? []) add(importId, 1);
    if (this.studyId === null) return;
    const counts = await this.db.execute<{ id: number; rows: number }>(sql`
      select held.import_id as id, count(*)::int as rows from ${this.rowsWith(keys)} group by 1`);
    for (const { id, rows } of counts) add(id, rows);
  }

  /** Whether the study has a row with one of these keys, or a trial with one of these ids. */
  async hasAny(keys: bigint[], trialIds: string[]): Promise<boolean> {
    const found = await this.db.execute(sql`
      select from ${this.rowsWith(keys)}
      union all select from unnest(${sql.param(trialIds)}::text[]) as wanted (id), lateral (
        select from trial_states where study_id = ${this.studyId} and trial_id = wanted.id offset 0) s
      limit 1`);
    return found.length > 0;
  }

  /** The rows of these files that have these keys. */
  async rows(keys: bigint[], fileIds: number[]): Promise<Holding[]> {
    if (fileIds.length === 0) return [];
    const wanted = new Set(fileIds);
    const previewed = keys
      .flatMap((key) => this.previewedRows.get(key) ?? [])
      .filter((row) => wanted.has(row.importId));
    if (this.studyId === null) return previewed;
    const stored = await this.db.execute<Omit<Holding, "key"> & { key: string }>(sql`
      select held.row_key::text as key, held.import_id as "importId", held.trial_id as "trialId", held.run_id as "runId"
      from ${this.rowsWith(keys)} where ${amongNumbers(sql`held.import_id`, fileIds)}`);
    return [...stored.map((row) => ({ ...row, key: BigInt(row.key) })), ...previewed];
  }

  /** `offset 0` keeps this one look-up in the index for each key, however stale the statistics are during an import. */
  private rowsWith(keys: bigint[]): SQL {
    return sql`unnest(${`{${keys.join(",")}}`}::text::bigint[]) as wanted (key), lateral (
      select * from ${importTrials} where study_id = ${this.studyId} and row_key = wanted.key offset 0) held`;
  }

  /** Those of these trials that the study has, withdrawn ones included. */
  async trials(ids: string[]): Promise<Map<string, KnownTrial>> {
    const known = new Map<string, KnownTrial>();
    if (this.studyId !== null)
      for (const [id, trial] of await storedTrials(this.db, this.studyId, ids)) known.set(id, trial);
    for (const id of ids) {
      const previewed = this.previewedTrials.get(id);
      if (previewed) known.set(id, previewed);
    }
    return known;
  }

  remember(file: EarlierFile, rows: (Holding & { known: KnownTrial })[]): void {
    this.previewedFiles.set(file.id, file);
    for (const { known, ...row } of rows) {
      this.previewedRows.set(row.key, [...(this.previewedRows.get(row.key) ?? []), row]);
      if (this.previewedTrials.get(row.trialId)?.reading !== known.reading)
        this.previewedTrials.set(row.trialId, known);
    }
  }

  /** Whether any published file was read under rules that have been corrected since. */
  async hasOlderFiles(): Promise<boolean> {
    return this.studyId !== null && (await this.db.$count(imports, underOlderRules(this.studyId))) > 0;
  }

  isPreviewed(fileId: number | null): boolean {
    return fileId !== null && this.previewedFiles.has(fileId);
  }

  /** The published imports under older rules of a file with this base name, each with the size of its upload. */
  async readByOlderRules(baseName: string) {
    if (this.studyId === null) return [];
    const tail = `/${toStoredText(baseName)}`;
    const rows = await this.db
      .select({
        row: imports,
        files:
          sql`(select count(*) from imports other where (other.study_id, other.upload) = (imports.study_id, imports.upload))`.mapWith(
            Number,
          ),
      })
      .from(imports)
      .where(and(underOlderRules(this.studyId), sql`right('/' || ${imports.path}, length(${tail}::text)) = ${tail}`));
    return rows.map(({ row, files }) => ({ ...earlierFile(row), optionsKey: row.optionsKey, files }));
  }
}

type StoredTrial = Omit<KnownTrial, "context"> & { id: string; context: string | null };

async function storedTrials(db: Db, studyId: number, ids: string[]): Promise<[string, KnownTrial][]> {
  const builtIn = sql.raw(DIMENSIONS.map((name) => `'${name}', c.${name}`).join(", "));
  const rows = await db.execute<StoredTrial>(sql`
    select wanted.id, s.reading, s.run_id as "runId",
      (select format from imports where (study_id, id) = (${studyId}, s.import_id)) as format,
      (select status = 'published' from imports where (study_id, id) = (${studyId}, s.import_id)) as visible,
      (select context from imports where (study_id, id) = (${studyId}, s.import_id)) as context,
      (select scorer from trials where (study_id, id, reading) = (${studyId}, wanted.id, s.reading)) as scorer,
      (select jsonb_build_object(${builtIn}) || c.factors from conditions c
        where (c.study_id, c.id) = (${studyId}, s.condition_id)) as condition
    from unnest(${sql.param([...new Set(ids)])}::text[]) as wanted (id), lateral (
      select * from trial_states where study_id = ${studyId} and trial_id = wanted.id offset 0) s`);
  return rows.map(({ id, context, ...trial }) => [
    id,
    { ...trial, context: contextSchema.parse(JSON.parse(context ?? "{}")) },
  ]);
}

const contextSchema = z.record(z.string(), z.string());

const KEYED_AT_ONCE = 200;

/** Gives one import's rows their keys, in the order of the file, and says what context went into their ids. */
async function keyRows(db: Db, { studyId, id: importId, name, format }: ImportRow): Promise<FileContext> {
  const held = await db
    .select({ id: importTrials.trialId, reading: importTrials.reading, bytes: trialBytes })
    .from(importTrials)
    .innerJoin(
      trials,
      and(eq(trials.studyId, studyId), eq(trials.id, importTrials.trialId), eq(trials.reading, importTrials.reading)),
    )
    .where(and(eq(importTrials.studyId, studyId), eq(importTrials.importId, importId)))
    .orderBy(asc(importTrials.line), asc(importTrials.trialId));
  const keyOf = rowKeys();
  let context: FileContext | undefined;
  for (const batch of [...chunks(held, KEYED_AT_ONCE)].flatMap((rows) => [...bySize(rows)])) {
    const ids = batch.map(({ id }) => id);
    const stored = await db
      .select({ id: trials.id, reading: trials.reading, record: trials.record })
      .from(trials)
      .where(and(eq(trials.studyId, studyId), among(trials.id, ids)));
    const byReading = new Map(stored.map(({ id, reading, record }) => [`${id} ${reading}`, record]));
    const records = batch.map(({ id, reading }) => byReading.get(`${id} ${reading}`) ?? null);
    const keys = records.map((record) => keyOf(record).key);
    await db.execute(sql`
      update ${importTrials} held set row_key = given.key
      from unnest(${sql.param(ids)}::text[], ${`{${keys.join(",")}}`}::text::bigint[]) as given (id, key)
      where (held.study_id, held.trial_id, held.import_id) = (${studyId}, given.id, ${importId})
        and ${among(sql`held.trial_id`, ids)}`);
    if (context) continue;
    const [first] = await storedTrials(db, studyId, ids.slice(0, 1));
    context =
      first && format !== "rotmap-export" ? contextBehind(first[0], records[0] ?? null, name, first[1].condition) : {};
  }
  return context ?? {};
}

/**
 * Files imported before there were runs have no row keys, and SQL cannot make them. They are made from the stored
 * records when the study next meets a file. Doing so twice, or at the same time, changes nothing.
 */
export async function keyOlderImports(db: Db, studyId: number): Promise<void> {
  const unkeyed = await db
    .select()
    .from(imports)
    .where(and(finished(studyId), isNull(imports.context)));
  for (const row of unkeyed) {
    const context = await keyRows(db, row);
    await db
      .update(imports)
      .set({ context })
      .where(theImport({ studyId, importId: row.id }));
  }
}
