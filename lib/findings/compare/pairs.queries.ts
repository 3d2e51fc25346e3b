import { and, eq, sql, type SQL } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { among } from "@/db/ledger/bulk";
import {
  bucketCondition,
  bucketsOf,
  conditionScope,
  counted,
  isScored,
  stateValue,
  total,
  trialScope,
} from "@/db/ledger/scope";
import { lookedUpTrials, readInSteps, trialsIn } from "@/db/ledger/steps";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import { type Dimension, isTrialDimension } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import { type PairBy, pairUp, type ScoredTrial } from "./pairs";
import { type Both, both, type PairCounts, type SideName, SIDES } from "./types";

export interface PairQuery extends Both<{ studyId: number; filters: Filters }> {
  /** The dimensions on which a pair's trials agree. */
  free: Dimension[];
  verdict: Verdict;
  pairBy: PairBy;
}

const keyOf = (dimensions: Dimension[]) =>
  sql<string>`array_to_string(array[${sql.join(dimensions.map(stateValue), sql`, `)}]::text[], chr(10))`;

/** A side's conditions, each with its size and with what the conditions that it can pair with have in common. */
async function conditionsOf(db: Db, query: PairQuery, side: SideName) {
  const { studyId, filters } = query[side];
  const { item, seed, ...coarse } = filters;
  const found = await db
    .select({
      id: conditions.id,
      key: keyOf(query.free.filter((name) => !isTrialDimension(name))),
      trials: total(rollup.trials),
    })
    .from(bucketsOf(studyId, coarse))
    .innerJoin(conditions, bucketCondition)
    .where(conditionScope(studyId, filters))
    .groupBy(conditions.studyId, conditions.id);
  return found.map((condition) => ({ ...condition, side }));
}

type Row = { [Name in keyof ScoredTrial]: ScoredTrial[Name] } & { stratum: string };

function scoredTrials(query: PairQuery, side: SideName, conditionIds: string[], piece: SQL | undefined): SQL {
  const { studyId, filters } = query[side];
  const outcome = trialStates[query.verdict];
  const hash = query.pairBy === "item" ? sql`null::text` : trials.contextHash;
  const inCondition = eq(trialStates.conditionId, conditions.id);
  const where = and(counted(studyId), inCondition, trialScope(studyId, filters), isScored(outcome), piece);
  return sql`
    select ${side}::text as side, ${keyOf(query.free)} collate "C" as stratum, ${trialStates.trialId} as id,
      ${trials.item}, ${trials.seed}, ${hash} as hash, ${trials.expected}, ${outcome} = 'pass' as passed
    from ${conditions}, ${lookedUpTrials(where)}
    where ${conditions.studyId} = ${studyId} and ${among(conditions.id, conditionIds)}`;
}

/** Pairs each stratum that both sides have. A stratum is named by the `coordinatesKey` of the free dimensions. */
async function* pairedStrata(db: Db, query: PairQuery) {
  const all = [...(await conditionsOf(db, query, "a")), ...(await conditionsOf(db, query, "b"))];
  const parts = [...groupBy(all, ({ key }) => key).values()]
    .map((own) => ({
      ...both((side) => own.filter((condition) => condition.side === side).map(({ id }) => id)),
      trials: trialsIn(own),
    }))
    .filter(({ a, b }) => a.length > 0 && b.length > 0);
  const steps = readInSteps(db, parts, (tx, some, piece) => {
    const sides = SIDES.map((side) =>
      scoredTrials(
        query,
        side,
        some.flatMap((part) => part[side]),
        piece,
      ),
    );
    return tx.execute<Row>(sql.join(sides, sql` union all `));
  });
  for await (const { rows } of steps) {
    for (const [stratum, own] of groupBy(rows, (row) => row.stratum))
      yield { stratum, ...pairUp(own, query.pairBy, query.a.studyId === query.b.studyId) };
  }
}

export async function countPairs(db: Db, query: PairQuery): Promise<Map<string, PairCounts>> {
  const found = new Map<string, PairCounts>();
  for await (const { stratum, counts } of pairedStrata(db, query)) found.set(stratum, counts);
  return found;
}

/** The trial ids of pairs that only one side passed, taking from each direction in turn so that a limit hides neither. */
export async function differingPairs(db: Db, query: PairQuery, limit: number): Promise<Both<string>[]> {
  const passedBy = both((): (Both<string> & { order: string })[] => []);
  for await (const { stratum, differing } of pairedStrata(db, query)) {
    for (const { a, b } of differing)
      passedBy[a.passed ? "a" : "b"].push({ a: a.id, b: b.id, order: [stratum, a.item, a.id].join("\0") });
  }
  return [passedBy.b, passedBy.a]
    .flatMap((pairs) =>
      pairs
        .sort((x, y) => (x.order < y.order ? -1 : 1))
        .slice(0, limit)
        .map(({ a, b }, turn) => ({ a, b, turn })),
    )
    .sort((x, y) => x.turn - y.turn)
    .slice(0, limit);
}
