import { and, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import { displayNames } from "@/db/schema/studies";
import { PAPER_PROBES } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { type Namer, namerOf, paperTitles } from "@/lib/core/labels";
import { type DisplayName, MAX_NAME_LENGTH, NAMEABLE, type Study } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { perSequence } from "./cache.service";
import { factorValues } from "./factors.queries";

export function listNames(db: Db, studyId: number): Promise<DisplayName[]> {
  const { factor, value, name } = displayNames;
  return db
    .select({ factor, value, name })
    .from(displayNames)
    .where(eq(displayNames.studyId, studyId))
    .orderBy(factor, value);
}

/** An empty name removes the one there is. */
async function storeName(tx: Db, studyId: number, { factor, value, name }: DisplayName): Promise<void> {
  await tx
    .delete(displayNames)
    .where(and(eq(displayNames.studyId, studyId), eq(displayNames.factor, factor), eq(displayNames.value, value)));
  if (name) await tx.insert(displayNames).values({ studyId, factor, value, name });
}

/**
 * The probes that have both the name and the scorer of one of the paper's. It reads one trial of each bucket, so
 * that a team's own probe "C" costs no scan of its trials.
 */
async function paperProbesIn(db: Db, studyId: number): Promise<string[]> {
  const scorers = [...PAPER_PROBES.values()].map(({ scorer }) => scorer);
  const rows = await db.execute<{ probe: string }>(sql`
    select paper.probe
    from unnest(${sql.param([...PAPER_PROBES.keys()])}::text[], ${sql.param(scorers)}::text[]) as paper (probe, scorer)
    where exists (
      select from conditions c join rollup r on (r.study_id, r.condition_id) = (c.study_id, c.id)
      where c.study_id = ${studyId} and c.probe = paper.probe and paper.scorer = (
        select t.scorer from (
          select trial_id, reading from trial_states s
          where (s.study_id, s.condition_id, s.logged, s.rescored, s.reviewed)
            = (r.study_id, r.condition_id, r.logged, r.rescored, r.reviewed)
          order by trial_id limit 1
        ) one join trials t on (t.study_id, t.id, t.reading) = (r.study_id, one.trial_id, one.reading)))`);
  return rows.map(({ probe }) => probe);
}

export const probeTitlesOf = perSequence(async (db, study) => paperTitles(await paperProbesIn(db, study.id)));

export async function studyNamer(db: Db, study: Study): Promise<Namer> {
  return namerOf(await listNames(db, study.id), await probeTitlesOf(db, study));
}

export const displayNameSchema = z.strictObject({
  factor: z.enum(NAMEABLE),
  value: z.string(),
  name: z
    .string()
    .max(MAX_NAME_LENGTH)
    .nullable()
    .transform((name) => displayLine(name ?? "")),
});

/** Gives a model or probe a display name, or with an empty one takes it away. */
export function setDisplayName(
  db: Db,
  study: Study,
  wanted: DisplayName,
  author: string | null = null,
): Promise<DisplayName[]> {
  const { factor, value, name } = wanted;
  return recordChange(db, study.id, async ({ tx }) => {
    const values = (await factorValues(tx, study))[factor];
    const given = (await listNames(tx, study.id)).filter((each) => each.factor === factor);
    if (!values.includes(value) && !given.some((each) => each.value === value))
      throw new UserError("not_found", `The study has no ${factor} "${value}".`);
    // Two values under one name could not be told apart on any page.
    const rival = [...given, ...values.map((other) => ({ value: other, name: other }))].find(
      (other) => name !== "" && other.value !== value && other.name === name,
    );
    if (rival) throw new UserError("conflict", `"${name}" already names the ${factor} ${rival.value}.`);
    await storeName(tx, study.id, wanted);
    const summary = name ? `Named the ${factor} ${value} "${name}"` : `Removed the display name of ${value}`;
    return { note: { kind: "setting", summary, author }, result: await listNames(tx, study.id) };
  });
}
