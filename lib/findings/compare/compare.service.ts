import { sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { counted, inScope, isScored, stateCondition, stateTrial, stateValue } from "@/db/ledger/scope";
import { trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import { type AskedSides, COMPARE_PARAMS, readSides } from "@/lib/core/compare-url";
import { coordinateEntries, type Coordinates, type Dimension, DIMENSIONS } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { unknownValueNotices } from "@/lib/core/notices";
import { type Study, valuesIn } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { requireView } from "@/lib/core/url";
import { DEFAULT_VIEW, type Filters, scopeOf, type View } from "@/lib/core/view";
import { countCells } from "@/lib/heatmap/counts.queries";
import { sameCoordinates, within } from "@/lib/heatmap/grid-layout";
import { perSequence } from "@/lib/studies/cache.service";
import { factorValues, hasSimulated } from "@/lib/studies/factors.queries";
import { requireStudy } from "@/lib/studies/studies.service";
import { listTrials } from "@/lib/trials/list.queries";
import { trialSummaries } from "@/lib/trials/trial.queries";
import { adjust, contrastsOf, strataOf } from "./contrast";
import {
  completeSides,
  differenceAxes,
  differingDimensions,
  disjointDimensions,
  keptApart,
  suggestAcross,
  suggestWithin,
  valuesBy,
  valuesOf,
} from "./sides";
import { comparisonJson } from "./text";
import { type Both, both, type Comparison, type PairCounts, type Side, type SideName, SIDES } from "./types";

interface PairQuery extends Both<{ studyId: number; filters: Filters }> {
  /** The dimensions on which a pair's trials agree. */
  free: Dimension[];
  verdict: Verdict;
  /** Only equal hashes show that the contexts are the same. */
  needsHash: boolean;
}

function scoredTrials(query: PairQuery, side: SideName): SQL {
  const { studyId, filters } = query[side];
  const outcome = trialStates[query.verdict];
  const values = query.free.map(stateValue);
  return sql`
    select ${side === "a"}::boolean as is_a, array_to_string(array[${sql.join(values, sql`, `)}]::text[], chr(10)) collate "C" as stratum,
      ${trials.item} as item, ${trials.seed} collate "C" as seed, ${trials.contextHash} collate "C" as hash,
      ${trials.expected} collate "C" as expected, ${trialStates.trialId} || ' ' || ${outcome} as trial
    from ${trialStates} join ${conditions} on ${stateCondition} join ${trials} on ${stateTrial}
    where ${counted(studyId)} and ${inScope(studyId, filters)} and ${isScored(outcome)}`;
}

/**
 * One row for each context. Of its repeats, which are not independent, each side gives the one with the lowest id: a
 * hash, and so blind to the outcome. Without hashes an item and a seed must name the context. An item alone will do
 * only within one study and where each side has it once, since its repeats could be different contexts.
 */
function contexts(query: PairQuery): SQL {
  const oneStudy = query.a.studyId === query.b.studyId;
  return sql`
    select *, coalesce(in_a > 0 and in_b > 0 and one_gold and (hash is not null or (
        ${!query.needsHash}::boolean and not mixed and item is not null
        and (seed is not null or (${oneStudy}::boolean and in_a = 1 and in_b = 1)))), false) as paired,
      split_part(a, ' ', 2) = 'pass' as a_passed, split_part(b, ' ', 2) = 'pass' as b_passed
    from (
      select stratum, item, seed, mixed, on_both, case when hashed or mixed then hash end as hash,
        count(*) filter (where is_a) as in_a, count(*) filter (where not is_a) as in_b,
        min(trial) filter (where is_a) as a, min(trial) filter (where not is_a) as b,
        coalesce(min(expected) = max(expected), true) as one_gold
      from (
        select *, bool_and(hash is not null) over named as hashed,
          coalesce(min(hash) over named <> max(hash) over named, false) as mixed,
          bool_or(is_a) over named and bool_or(not is_a) over named as on_both
        from (${scoredTrials(query, "a")} union all ${scoredTrials(query, "b")}) as scored
        window named as (partition by stratum, item, seed)
      ) as marked
      group by 1, 2, 3, 4, 5, 6
    ) as grouped`;
}

/** By the `coordinatesKey` of the free dimensions. */
async function countPairs(db: Db, query: PairQuery): Promise<Map<string, PairCounts>> {
  const rows = await db.execute<{ stratum: string } & Record<keyof PairCounts, number>>(sql`
    select stratum, count(*) filter (where paired)::int as pairs,
      count(*) filter (where paired and a_passed and not b_passed)::int as "onlyA",
      count(*) filter (where paired and b_passed and not a_passed)::int as "onlyB",
      count(*) filter (where paired and hash is not null)::int as hashed,
      coalesce(sum(in_a) filter (where paired), 0)::int as "coveredA",
      coalesce(sum(in_b) filter (where paired), 0)::int as "coveredB",
      coalesce(sum(in_a + in_b) filter (
        where not paired and on_both and item is not null and (mixed or not one_gold)), 0)::int as conflicts
    from (${contexts(query)}) as contexts group by stratum`);
  return new Map(rows.map(({ stratum, ...counts }) => [stratum, counts]));
}

/** The trial ids of pairs that only one side passed, taking from each direction in turn so that a limit hides neither. */
async function differingPairs(db: Db, query: PairQuery, limit: number): Promise<Both<string>[]> {
  const rows = await db.execute<Both<string>>(sql`
    select split_part(a, ' ', 1) as a, split_part(b, ' ', 1) as b
    from (${contexts(query)}) as contexts where paired and a_passed <> b_passed
    order by row_number() over (partition by a_passed order by stratum, item, contexts.a), a_passed limit ${limit}`);
  return [...rows];
}

const MOST_PAIRS_LISTED = 100;
const MOST_FAILURES_LISTED = 20;

async function onBoth<T>(of: (side: SideName) => Promise<T>): Promise<Both<T>> {
  const [a, b] = await Promise.all([of("a"), of("b")]);
  return { a, b };
}

const pairSlots = perSequence<[string], { counts?: Map<string, PairCounts> }>(() => Promise.resolve({}));

/** Pairing reads every trial of both sides, so it is kept until either study changes. */
async function cachedPairs(db: Db, studies: Both<Study>, query: PairQuery) {
  const slot = await pairSlots(db, studies.a, JSON.stringify([studies.b.sequence, query]));
  return (slot.counts ??= await countPairs(db, query));
}

/** A side's own values take the place of the view's filters on those factors. */
function sideScope(filters: Filters, at: Coordinates): Filters {
  const own = Object.fromEntries(coordinateEntries(at).map(([name, value]) => [name, [value]]));
  return scopeOf({ filters: { ...filters, ...own }, cell: null });
}

async function chooseSides(db: Db, studies: Both<Study>, view: View, asked: AskedSides): Promise<Both<Coordinates>> {
  const across = studies.a.id !== studies.b.id;
  if (asked.b || (across && asked.a)) return completeSides({ a: asked.a ?? {}, b: asked.b ?? {} });
  const filters = sideScope(view.filters, asked.a?.mode === undefined ? {} : { mode: asked.a.mode });
  const cellsOf = (side: SideName) =>
    countCells(db, studies[side].id, { by: DIMENSIONS, filters, verdict: view.verdict });
  return across ? suggestAcross(await onBoth(cellsOf)) : suggestWithin(await cellsOf("a"), asked.a ?? {});
}

function noticesOf(sides: Both<Side>, view: View, disjoint: Dimension[]): string[] {
  return [
    ...SIDES.flatMap((side) =>
      unknownValueNotices({ ...DEFAULT_VIEW, cell: sides[side].at }, sides[side].values).map(
        (notice) => `Side ${side.toUpperCase()}: ${notice}`,
      ),
    ),
    ...coordinateEntries(sides.a.at)
      .filter(([name]) => view.filters[name])
      .map(([name]) => `The filter on ${name} does not apply, because the sides fix it.`),
    ...disjoint.map((name) => `The sides have no ${name} in common. To compare them anyway, fix one on each side.`),
  ];
}

async function differingAnswers(db: Db, query: PairQuery) {
  const pairs = await differingPairs(db, query, MOST_PAIRS_LISTED);
  const found = await onBoth((side) =>
    trialSummaries(
      db,
      query[side].studyId,
      pairs.map((pair) => pair[side]),
    ),
  );
  return pairs.flatMap((pair) => {
    const { a, b } = both((side) => found[side].find(({ id }) => id === pair[side]));
    return a && b ? [{ a, b }] : [];
  });
}

export async function comparisonOf(db: Db, study: Study, view: View, asked: AskedSides): Promise<Comparison> {
  const { verdict, level } = view;
  const studies = { a: study, b: asked.with === null ? study : await requireStudy(db, asked.with) };
  const at = await chooseSides(db, studies, view, asked);
  const sides = await onBoth(async (side): Promise<Side> => {
    const { id, slug, sequence } = studies[side];
    const scope = sideScope(view.filters, at[side]);
    const [values, simulated] = await Promise.all([factorValues(db, studies[side]), hasSimulated(db, id, scope)]);
    return { study: slug, sequence, at: at[side], scope, values, simulated };
  });
  const free = DIMENSIONS.filter((name) => at.a[name] === undefined);
  const differing = differingDimensions(at);
  const identical = differing.length === 0 && studies.a.id === studies.b.id;
  const counts = await onBoth(async (side) =>
    identical ? [] : countCells(db, studies[side].id, { by: free, filters: sides[side].scope, verdict }),
  );

  // Any other factor changes the context. A variant may be a prompt's or a run's, and only a hash tells which.
  const pairable = !identical && differing.every((name) => name === "model" || name === "variant");
  const pairQuery = (cell: Coordinates | null): PairQuery => ({
    ...both((side) => ({ studyId: studies[side].id, filters: scopeOf({ filters: sides[side].scope, cell }) })),
    free,
    verdict,
    needsHash: differing.includes("variant"),
  });
  const pairs = pairable ? await cachedPairs(db, studies, pairQuery(null)) : new Map<string, PairCounts>();
  const strata = strataOf(counts, free, pairs);

  const found = valuesOf([...counts.a, ...counts.b]);
  const axes = differenceAxes(view.by ? { ...view, rows: view.by, columns: [] } : view, found, free);
  const by = [...axes.rows, ...axes.columns];
  const apart = keptApart(found);
  const cells = adjust(contrastsOf(strata, by, level));

  async function choose(cell: Coordinates) {
    const onMap = cells.filter((each) => sameCoordinates(each.at, cell));
    const inside = strata.filter((stratum) => within(stratum.at, cell));
    const contrasts = onMap.length > 0 ? onMap : contrastsOf(inside, apart, level);
    const query = pairQuery(cell);
    const list: View = { ...DEFAULT_VIEW, verdict, outcome: ["fail"], limit: MOST_FAILURES_LISTED };
    const differs = contrasts.some((each) => each.pairs.onlyA + each.pairs.onlyB > 0);
    return {
      contrasts,
      differing: differs ? await differingAnswers(db, query) : [],
      failures: await onBoth((side) => listTrials(db, studies[side].id, { ...list, filters: query[side].filters })),
    };
  }
  const cell = view.cell ?? (cells.length === 1 ? cells[0]?.at : null);
  return {
    ...sides,
    identical,
    axes,
    values: valuesBy((name) => [...valuesIn(sides.a.values, name), ...valuesIn(sides.b.values, name)]),
    cells,
    overall: contrastsOf(strata, apart, level),
    chosen: cell && !identical ? await choose(cell) : null,
    notices: noticesOf(sides, view, disjointDimensions(counts)),
  };
}

/** What the compare route answers. */
export async function compareReply(db: Db, study: Study, query: URLSearchParams) {
  const view = requireView(query, study, COMPARE_PARAMS);
  const problems: string[] = [];
  const asked = readSides(query, problems);
  if (problems.length > 0) throw new UserError("invalid", problems.join(" "));
  const comparison = await comparisonOf(db, study, view, asked);
  const notices = [...comparison.notices, ...unknownValueNotices(view, comparison.values)];
  if (comparison.identical) {
    const advice =
      'Both sides are the same trials. Give "a" and "b" different values, or name another study in "with".';
    throw new UserError("invalid", [advice, ...notices].join(" "));
  }
  return comparisonJson({ ...comparison, notices }, view);
}
