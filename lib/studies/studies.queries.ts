import { and, asc, count, eq, exists, inArray, isNull, ne, notExists, or, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { bucketCondition, isScored, total, visible } from "@/db/ledger/scope";
import { flags } from "@/db/schema/flags";
import { imports } from "@/db/schema/imports";
import { rollup, trialStates } from "@/db/schema/states";
import { formerSlugs, studies } from "@/db/schema/studies";
import { transcriptRollup } from "@/db/schema/transcripts";
import { conditions } from "@/db/schema/trials";
import type { Study, StudySummary } from "@/lib/core/study";

const studyColumns = {
  id: studies.id,
  slug: studies.slug,
  title: studies.title,
  description: studies.description,
  sequence: studies.sequence,
  factors: studies.factors,
};

function answersTo(db: Db, slug: string) {
  const former = db.select({ id: formerSlugs.studyId }).from(formerSlugs).where(eq(formerSlugs.slug, slug));
  return or(eq(studies.slug, slug), inArray(studies.id, former));
}

/** The study that has this slug or once had it, shown or not. */
export async function slugHolder(db: Db, slug: string): Promise<Study | undefined> {
  const [study] = await db.select(studyColumns).from(studies).where(answersTo(db, slug));
  return study;
}

export async function findStudy(db: Db, slug: string): Promise<Study | undefined> {
  const study = await slugHolder(db, slug);
  return study && study.sequence > 0 ? study : undefined;
}

/** Every study, those that no import has yet published included. */
export function allStudies(db: Db): Promise<Study[]> {
  return db.select(studyColumns).from(studies).where(eq(studies.deleted, false)).orderBy(asc(studies.slug));
}

export async function ensureStudy(db: Db, slug: string): Promise<Study> {
  const holder = await slugHolder(db, slug);
  if (holder) return holder;
  await db.insert(studies).values({ slug }).onConflictDoNothing();
  const [study] = await db.select(studyColumns).from(studies).where(eq(studies.slug, slug));
  if (!study) throw new Error(`The study ${slug} vanished as it was made`);
  return study;
}

/** Removes a study that was made for an import that stored nothing. */
export async function dropIfUnused(db: Db, studyId: number): Promise<void> {
  const itsImports = db.select({ id: imports.id }).from(imports).where(eq(imports.studyId, studyId));
  await db.delete(studies).where(and(eq(studies.id, studyId), eq(studies.sequence, 0), notExists(itsImports)));
}

export async function describeStudy(db: Db, studyId: number, words: Partial<Pick<Study, "title" | "description">>) {
  await db.update(studies).set(words).where(eq(studies.id, studyId));
}

export async function moveStudy(tx: Db, { id, slug: from }: Study, to: string): Promise<void> {
  await tx.delete(formerSlugs).where(and(eq(formerSlugs.studyId, id), eq(formerSlugs.slug, to)));
  await tx.insert(formerSlugs).values({ studyId: id, slug: from });
  await tx.update(studies).set({ slug: to }).where(eq(studies.id, id));
}

async function countOpenFlags(db: Db, studyId: number): Promise<number> {
  const [open] = await db
    .select({ flags: count() })
    .from(flags)
    .innerJoin(trialStates, and(eq(trialStates.studyId, flags.studyId), eq(trialStates.trialId, flags.trialId)))
    .where(and(eq(flags.studyId, studyId), eq(flags.state, "open"), visible(studyId)));
  return open?.flags ?? 0;
}

async function countThreads(db: Db, studyId: number): Promise<StudySummary["threads"]> {
  const { threads, subagents, simulated, project, span } = transcriptRollup;
  const [counts] = await db
    .select({ all: total(threads), subagents: total(subagents), simulated: total(simulated) })
    .from(transcriptRollup)
    .where(and(eq(transcriptRollup.studyId, studyId), isNull(project), eq(span, 0)));
  return counts ?? { all: 0, subagents: 0, simulated: 0 };
}

export async function summariseStudy(db: Db, { id, ...study }: Study): Promise<StudySummary> {
  const [counts] = await db
    .select({
      trials: total(rollup.trials),
      simulatedTrials: total(rollup.trials, sql`${conditions.simulated}`),
      models: sql`count(distinct ${conditions.model})`.mapWith(Number),
      logged: total(rollup.trials, isScored(rollup.logged)),
      rescored: total(rollup.trials, ne(rollup.logged, rollup.rescored)),
      reviewed: total(rollup.trials, ne(rollup.rescored, rollup.reviewed)),
    })
    .from(rollup)
    .innerJoin(conditions, bucketCondition)
    .where(eq(rollup.studyId, id));
  const { trials = 0, simulatedTrials = 0, models = 0, logged = 0, rescored = 0, reviewed = 0 } = counts ?? {};
  const openFlags = await countOpenFlags(db, id);
  const verdictsDiffer = (logged > 0 && rescored > 0) || reviewed > 0;
  const threads = await countThreads(db, id);
  const simulated = simulatedTrials > 0;
  return { ...study, trials, models, simulated, simulatedTrials, openFlags, verdictsDiffer, threads };
}

/** Each study's models whose lengths are in tokens. */
export function modelsMeasuredInTokens(db: Db): Promise<{ slug: string; model: string }[]> {
  const counted = db.select({ id: rollup.conditionId }).from(rollup).where(bucketCondition);
  return db
    .selectDistinct({ slug: studies.slug, model: conditions.model })
    .from(conditions)
    .innerJoin(studies, eq(studies.id, conditions.studyId))
    .where(and(eq(studies.deleted, false), eq(conditions.unit, "tokens"), exists(counted)))
    .orderBy(asc(studies.slug), asc(conditions.model));
}

const PURGE_BATCH = 2000;

/** Frees the study's slugs, which hides it: the one it gets instead is not a valid slug. */
export async function hideStudy(tx: Db, studyId: number): Promise<void> {
  await tx.delete(formerSlugs).where(eq(formerSlugs.studyId, studyId));
  await tx
    .update(studies)
    .set({ deleted: true, slug: `(deleted ${studyId})` })
    .where(eq(studies.id, studyId));
}

export function deletedStudies(db: Db) {
  return db.select({ id: studies.id }).from(studies).where(eq(studies.deleted, true));
}

/** Every table with a `study_id`, each before those that it refers to, so that no deletion cascades far. */
export async function studyTables(db: Db): Promise<string[]> {
  const rows = await db.execute<{ name: string }>(sql`
    with recursive owned (id, path) as (
      select t.oid, array[t.oid] from pg_class t join pg_attribute a on a.attrelid = t.oid
      where a.attname = 'study_id' and t.relkind in ('r', 'p') and not t.relispartition
        and t.relnamespace = (select relnamespace from pg_class where oid = 'studies'::regclass)
      union all
      select link.confrelid, path || link.confrelid from owned join pg_constraint link on link.conrelid = owned.id
      where link.contype = 'f' and link.confrelid <> all (path)
    )
    select t.relname::text as name from owned join pg_class t on t.oid = owned.id
    group by t.relname having min(cardinality(path)) = 1 order by max(cardinality(path)), 1`);
  return rows.map(({ name }) => name);
}

async function purgeBatch(db: Db, name: string, studyId: number): Promise<boolean> {
  const table = sql.identifier(name);
  const [batch] = await db.execute<{ rows: number }>(sql`
    with gone as (
      delete from ${table} where study_id = ${studyId}
        and ctid = any(array(select ctid from ${table} where study_id = ${studyId} limit ${PURGE_BATCH}))
      returning 1)
    select count(*)::int as rows from gone`);
  return batch !== undefined && batch.rows > 0;
}

/** Deletes a hidden study in short batches. Its own row goes last, so that a purge that is cut off can be resumed. */
export async function purgeStudy(db: Db, studyId: number): Promise<void> {
  for (const table of await studyTables(db)) while (await purgeBatch(db, table, studyId));
  await db.delete(studies).where(eq(studies.id, studyId));
}

/** Each slug that a study once had, and the one that it now leads to. */
export function renamedSlugs(db: Db): Promise<{ former: string; slug: string }[]> {
  return db
    .select({ former: formerSlugs.slug, slug: studies.slug })
    .from(formerSlugs)
    .innerJoin(studies, eq(studies.id, formerSlugs.studyId))
    .orderBy(asc(formerSlugs.slug));
}
