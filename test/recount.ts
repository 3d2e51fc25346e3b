import { sql } from "drizzle-orm";
import { expect } from "vitest";
import type { Db } from "@/db/connection";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { studySums } from "@/lib/findings/sums.service";

/** What findings need, counted by Postgres from each published trial. No digest or rollup goes into it. */
async function recount(db: Db, study: Study, verdict: Verdict) {
  const all = sql`with published as (
    select c.id, model, probe, length, mode, variant, t.item, anchor, measured, context_hash, question, collected_at,
      ${sql.identifier(verdict)} in ('pass', 'fail') as scored, (${sql.identifier(verdict)} = 'pass')::int::float8 as y
    from trial_states s
    join imports i on (i.study_id, i.id) = (s.study_id, s.import_id)
    join trials t on (t.study_id, t.id, t.reading) = (s.study_id, s.trial_id, s.reading)
    join conditions c on (c.study_id, c.id) = (s.study_id, s.condition_id)
    where s.study_id = ${study.id} and i.status = 'published' and excluded is distinct from 'superseded')`;
  return {
    counts: await db.execute(sql`${all}
      select model, probe, count(*) filter (where scored and mode = 'present')::int as n,
        coalesce(sum(y) filter (where mode = 'present'), 0) as passed, coalesce(sum(measured), 0) as tokens,
        count(item) filter (where scored and mode = 'present' and y = 0)::int as failed,
        count(distinct (mode, variant, context_hash, coalesce(question, '')))
          filter (where scored and context_hash is not null)::int as contexts
      from published where not anchor group by 1, 2`),
    drift: await db.execute(sql`${all}, timed as (
        select *, percent_rank() over (partition by model, probe order by collected_at) as x
        from published where scored and mode = 'present' and collected_at is not null
      ), paired as (
        select *, item is not null and max(x) over same - min(x) over same >= 1.0 / 3 - 1e-12 as alone
        from timed window same as (partition by id, item)
      ), centred as (
        select *, x - avg(x) over stratum as dx, y - avg(y) over stratum as dy,
          coalesce(var_samp(y) over stratum, 0) as variance
        from paired window stratum as (partition by id, case when alone then item end)
      ), by_item as (
        select model, probe, alone, item, sum(dx * dy) as u, sum(dx * dx * variance) as v, sum(dx * dx) as spread,
          count(*) filter (where dx < -1e-12) as early, count(*) filter (where dx > 1e-12 and y = 1) as late_passed
        from centred group by model, probe, alone, item
      )
      select model, probe, sum(u) as u, sum(spread) as spread, sum(early)::int as early, sum(late_passed)::int as late,
        coalesce(sum(v) filter (where alone), 0)
          + greatest(sum(v) filter (where not alone), sum(u * u) filter (where not alone and item is not null), 0) as v
      from by_item group by model, probe`),
  };
}

const sum = <T>(parts: T[], term: (part: T) => number) => parts.reduce((total, part) => total + term(part), 0);

/** Sums of floats depend on their order, in the last digits. */
const rounded = (_name: string, value: unknown) => (typeof value === "number" ? Number(value.toFixed(6)) : value);
const asLines = (rows: readonly object[]) =>
  rows.map((row) => JSON.stringify(Object.entries(row).sort(), rounded)).sort();

/** The study's kept sums equal a recount. */
export async function expectKeptSums(db: Db, study: Study, verdict: Verdict = "reviewed"): Promise<void> {
  const sums = await studySums(db, study, { own: [], among: {} }, verdict);
  const counts = sums
    .filter(({ lengths }) => lengths.length > 0)
    .map(({ at, observations, lengths, items, contexts }) => ({
      ...at,
      n: sum(observations[verdict], ({ n }) => n),
      passed: sum(observations[verdict], ({ passed }) => passed),
      tokens: sum(lengths, ({ tokens }) => tokens),
      failed: sum(items, ({ failed }) => failed),
      contexts: sum(contexts, ({ distinct }) => distinct),
    }));
  const drift = sums
    .flatMap((each) => each.drift ?? [])
    .map(({ at, u, v, spread, early, late }) => ({ ...at, u, v, spread, early: early.n, late: late.passed }));
  const recounted = await recount(db, study, verdict);
  expect(asLines(counts)).toEqual(asLines(recounted.counts));
  expect(asLines(drift)).toEqual(asLines(recounted.drift));
}
