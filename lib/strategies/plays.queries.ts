import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import { conditionScope, counted, stateCoordinates, stateValue, trialScope } from "@/db/ledger/scope";
import { trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import type { Dimension } from "@/lib/core/condition";
import { DOLLAR } from "@/lib/core/cost";
import { WINDOW_FULL } from "@/lib/core/episode";
import { TURN } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import { type Play, SIZE } from "./types";

export interface PlayQuery {
  /** The dimensions that tell ways apart. */
  by: Dimension[];
  /** Which plays, and which of their answers count. */
  filters: Filters;
  answers: Filters;
  verdict: Verdict;
}

/** A slot ends in three digits of its turn and one of its probe. */
const SLOT_ENDING = 4;

/** The conditions that have a strategy. Each way goes by the id of its first. */
function playedConditions(studyId: number, { by, filters, answers }: PlayQuery): SQL {
  return sql`
    select id, min(id) over same as way, ${stateValue(TURN)} collate "C" as turn,
      ${conditionScope(studyId, answers)} as kept,
      ${stateValue(SIZE)} <> '' as sized,
      ${stateValue("on_error")} not in ('', 'none') as retrying,
      hashtext(${conditions.probe} || ' ' || ${stateValue(TURN)}) as asked,
      simulated
    from ${conditions}
    where ${conditionScope(studyId, { ...filters, mode: ["present"] })} and ${stateValue("strategy")} <> ''
    window same as (partition by ${sql.join(by.map(stateValue), sql`, `)})`;
}

/**
 * Whether each retry in a trial's record was right, in order. They are all of one turn. A reply may hold an escape that
 * `jsonb` refuses, such as that of NUL, so every such escape is made a harmless one first.
 */
const RETRIES = sql`(
  select jsonb_agg(jsonb_build_array(after, wrong = '[]')) from (
    select row_number() over (order by place) as after, call -> 'wrong' as wrong
    from jsonb_array_elements(replace(${trials.record}, ${"\\u"}, ${"\\n"})::jsonb -> 'calls') with ordinality as calls (call, place)
    where call ->> 'purpose' = 'retry' and call ->> 'reply' is not null
  ) as retries)`;

/** The little that is needed of each trial. It is taken first, or every join and sort would carry whole records. */
function storedAnswers(studyId: number): SQL {
  const isOurs = sql`sized and ${trials.slot} is not null`;
  return sql`
    select ${trials.id}, ${trials.reading}, way, turn, kept, asked, simulated,
      case when ${isOurs} then left(${trials.slot}, ${-SLOT_ENDING}::int) end as play,
      ${trials.outcome} = 'error' as broken,
      coalesce(starts_with(${trials.error}, ${WINDOW_FULL}), false) as overflow,
      ${isOurs} and ${trials.answer} is null as unasked,
      ${trials.inputTokens}::bigint + ${trials.outputTokens} as tokens,
      case when ${isOurs} and retrying and strpos(${trials.record}, '"purpose":"retry"') > 0 then ${RETRIES} end as retries
    from played join ${trials} on ${trials.studyId} = ${studyId} and ${trials.conditionId} = played.id`;
}

type Row = Omit<Play, "at" | "retries"> & { way: string; retries: Play["retries"][] | null };

/** Reads each trial once. A turn that a full window kept from being asked is an error elsewhere, and a failure here. */
export async function playsOf(db: Db, studyId: number, query: PlayQuery): Promise<Play[]> {
  const outcome = trialStates[query.verdict];
  const statement = sql`
    with played as materialized (${playedConditions(studyId, query)}),
    stored as materialized (${storedAnswers(studyId)}),
    answers as (
      select stored.*, ${stateValue("item")} as item, ${stateValue("seed")} as seed, ${outcome} as outcome,
        ${trialStates.cost} as cost, ${trialStates.estimated} as estimated
      from stored join ${trialStates} on ${trialStates.trialId} = stored.id and ${trialStates.reading} = stored.reading
      where ${and(counted(studyId), trialScope(studyId, query.filters))}
    ),
    turns as (
      select way, item, seed, play, turn,
        count(*) filter (where kept and outcome = 'pass') as passed,
        count(*) filter (where kept and (outcome in ('pass', 'fail') or outcome = 'error' and overflow)) as n,
        count(*) filter (where kept and outcome = 'error' and not overflow) as errors,
        count(*) filter (where kept and outcome = 'unscored') as unscored,
        count(*) filter (where kept and outcome = 'error' and overflow) as overflowed,
        count(*) filter (where kept and outcome = 'fail' and unasked) as claimed,
        count(*) filter (where overflow or not broken) as settled,
        sum(asked) filter (where kept) as asked,
        sum(tokens) as tokens, bool_or(tokens is null and not broken) as lacks_tokens,
        sum(cost) as cost, bool_or(cost is null and not broken and tokens is distinct from 0) as lacks_cost,
        bool_or(estimated) as estimated, bool_or(simulated) as simulated,
        max(retries::text) as retries
      from answers group by way, item, seed, play, turn
    )
    select way, item, seed, play as id, json_agg(json_build_array(turn, passed, n)) as turns,
      sum(passed)::int as passed, sum(n)::int as n, sum(errors)::int as errors, sum(unscored)::int as unscored,
      sum(overflowed)::int as overflowed, sum(claimed)::int as claimed, sum(settled)::int as settled,
      sum(asked)::text as asked,
      case when not bool_or(lacks_tokens) then sum(tokens)::float8 end as tokens,
      case when not bool_or(lacks_cost) then sum(cost)::float8 / ${DOLLAR}::float8 end as cost,
      bool_or(estimated) as estimated, bool_or(simulated) as simulated,
      json_agg(retries::json) filter (where retries is not null) as retries
    from turns group by way, item, seed, play having sum(asked) is not null`;
  const rows = await db.transaction(async (tx) => {
    // The planner charges every trial for reading retries, and would spend longer compiling than running.
    await tx.execute(sql`set local jit = off`);
    // A study that is newer than its statistics looks tiny, and a nested loop over `stored` would be quadratic.
    await tx.execute(sql`set local enable_nestloop = off`);
    return tx.execute<Row & Record<string, unknown>>(statement);
  });

  const ways = await db
    .select({ id: conditions.id, at: stateCoordinates(query.by) })
    .from(conditions)
    .where(and(eq(conditions.studyId, studyId), among(conditions.id, [...new Set(rows.map(({ way }) => way))])));
  const places = new Map(ways.map(({ id, at }) => [id, at]));
  return rows.flatMap(({ way, retries, ...play }) => {
    const at = places.get(way);
    return at ? { ...play, at, retries: retries?.flat() ?? [] } : [];
  });
}
