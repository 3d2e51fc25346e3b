import { and, eq, gt, inArray, sql, type SQL, type SQLWrapper } from "drizzle-orm";
import { z } from "zod";
import { among } from "@/db/ledger/bulk";
import { changedBucket, conditionScope, counted, isFlagged, trialScope } from "@/db/ledger/scope";
import { toStoredText } from "@/db/schema/columns";
import { rollup, trialStates } from "@/db/schema/states";
import { conditions, trials } from "@/db/schema/trials";
import { UserError } from "@/lib/core/errors";
import { VERDICTS } from "@/lib/core/trial";
import { type Mark, scopeOf, type Sort, type View } from "@/lib/core/view";
import { phrasePattern } from "./phrase";

/** The marks that the rollup counts, each under its own name, and how to tell a trial that bears one. */
const MARKED: Record<Exclude<Mark, "changed">, SQL> = {
  flagged: isFlagged,
  unsure: sql`${trialStates.unsure}`,
  empty: sql`${trialStates.empty}`,
};

export function countedMarks({ only }: View) {
  return only.filter((mark) => mark !== "changed");
}

/** The buckets that can hold a trial of the list. Needs `rollup` and `conditions`. */
export function bucketFilter(studyId: number, view: View): SQL | undefined {
  return and(
    conditionScope(studyId, scopeOf(view)),
    view.outcome.length > 0 ? inArray(rollup[view.verdict], view.outcome) : undefined,
    ...VERDICTS.map((verdict) => (view[verdict].length > 0 ? inArray(rollup[verdict], view[verdict]) : undefined)),
    view.only.includes("changed") ? changedBucket : undefined,
    ...countedMarks(view).map((mark) => gt(rollup[mark], 0)),
  );
}

/** The tests that the rollup cannot count, if the view has any. Needs `trials` and `trial_states`. */
export function contentFilter({ q, rule, text }: View): SQL | undefined {
  const pattern = toStoredText(phrasePattern(q));
  return and(
    q ? sql`(${trials.answer} ~* ${pattern} or ${trials.error} ~* ${pattern})` : undefined,
    text.length > 0 ? among(trials.textKey, text) : undefined,
    rule.length > 0 ? among(trialStates.rule, rule) : undefined,
  );
}

/** The tests of a trial's state. Needs `trial_states`. */
export function stateFilter(studyId: number, view: View): SQL | undefined {
  return and(counted(studyId), trialScope(studyId, scopeOf(view)), ...countedMarks(view).map((mark) => MARKED[mark]));
}

export const stateBucket = and(
  eq(rollup.studyId, trialStates.studyId),
  eq(rollup.conditionId, trialStates.conditionId),
  eq(rollup.logged, trialStates.logged),
  eq(rollup.rescored, trialStates.rescored),
  eq(rollup.reviewed, trialStates.reviewed),
);

export interface SortKey {
  expression: SQLWrapper;
  type: "text" | "float8";
}

export type KeyValue = string | number;

const text = (expression: SQLWrapper): SortKey => ({ expression, type: "text" });
const number = (expression: SQLWrapper): SortKey => ({ expression, type: "float8" });

const BY_FACTOR = {
  model: [text(conditions.model)],
  probe: [number(conditions.probeRank), text(conditions.probe)],
  length: [text(conditions.unit), number(conditions.lengthRank)],
  position: [number(conditions.positionRank)],
};

/** Sorts by a trial's own value, which the rollup cannot give. */
const BY_TRIAL: Partial<Record<Sort, SortKey[]>> = {
  // Shorter first, so that item 9 comes before item 10.
  item: [number(sql`coalesce(length(${trials.item}), 0)::float8`), text(sql`coalesce(${trials.item}, '')`)],
  measured: [number(sql`coalesce(${trials.measured}, -1)`)],
};

/** A list is ordered by `trial`, then by `bucket`, then by id. The bucket's keys end in its primary key. */
export function sortKeys({ sort, verdict }: Pick<View, "sort" | "verdict">): { trial: SortKey[]; bucket: SortKey[] } {
  const failuresFirst = number(
    sql`array_position(array['fail', 'error', 'unscored', 'pass'], ${rollup[verdict]})::float8`,
  );
  const factors = Object.entries(BY_FACTOR);
  const chosen = factors.flatMap(([name, keys]) => (name === sort ? keys : []));
  const others = factors.flatMap(([name, keys]) => (name === sort ? [] : keys));
  const unique = [rollup.conditionId, rollup.logged, rollup.rescored, rollup.reviewed].map(text);
  return { trial: BY_TRIAL[sort] ?? [], bucket: [...chosen, failuresFirst, ...others, ...unique] };
}

export const tuple = (parts: SQLWrapper[]): SQL => sql`(${sql.join(parts, sql`, `)})`;

export function valueTuple(keys: SortKey[], values: KeyValue[]): SQL {
  return tuple(keys.map((key, index) => sql`${String(values[index])}::text::${sql.raw(key.type)}`));
}

/** A place in a list: a trial's sort keys, then its id. */
export interface Place {
  keys: KeyValue[];
  id: string;
}

type Ordering = Pick<View, "sort" | "order" | "verdict">;

export function printCursor({ sort, order }: Ordering, { keys, id }: Place): string {
  return Buffer.from(JSON.stringify([`${sort} ${order}`, id, keys])).toString("base64url");
}

const storable = z.string().regex(/^[^\0]*$/);
const cursorSchema = z.tuple([z.string(), storable, z.array(z.union([storable, z.number()]))]);

export function parseCursor(view: Ordering, cursor: string): Place {
  const { trial, bucket } = sortKeys(view);
  const types = [...trial, ...bucket].map((key) => (key.type === "text" ? "string" : "number"));
  try {
    const [ordering, id, keys] = cursorSchema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
    const fits = ordering === `${view.sort} ${view.order}` && keys.map((key) => typeof key).join() === types.join();
    if (fits) return { keys, id };
  } catch {
    // Refused below, like a cursor from another sort.
  }
  throw new UserError("invalid", "The cursor is not one that this list gave. Start again from its first page.");
}
