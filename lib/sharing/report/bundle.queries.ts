import { sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { stateValue } from "@/db/ledger/scope";
import { rollup, trialStates } from "@/db/schema/states";
import type { Dimension } from "@/lib/core/condition";
import type { View } from "@/lib/core/view";
import { allMatches } from "@/lib/trials/list.queries";

/** A cell gets this many failures for each pass, when there is no room for all. */
const PASS_WEIGHT = 5;

/**
 * The ids of the view's trials that a bundle takes, the most wanted first. Cells take turns, so that a large one cannot
 * crowd out the rest, and each gives its failures, errors and unscored trials before its passes.
 */
export async function bundledTrials(
  db: Db,
  studyId: number,
  view: View,
  by: Dimension[],
  limits: { inCell: number; inAll: number },
) {
  const outcome = rollup[view.verdict];
  const cell = sql`array[${sql.join(by.map(stateValue), sql`, `)}]::text[]`;
  // Among equal outcomes, those that the verdicts dispute are the ones worth reading.
  const rows = await db.execute<{ id: string; cell: string[] }>(sql`
    select id, cell from (
      select id, cell, outcome, row_number() over (
        partition by cell order by array_position(array['fail', 'error', 'unscored', 'pass'], outcome), agreed, id) as place
      from (
        select ${trialStates.trialId} as id, ${cell} as cell, ${outcome} as outcome,
          ${rollup.logged} = ${rollup.reviewed} as agreed
        from ${allMatches(studyId, view, false)}
      ) as matches
    ) as ranked
    where place <= ${limits.inCell}
    order by place * case when outcome = 'pass' then ${PASS_WEIGHT}::int else 1 end, id limit ${limits.inAll}`);
  return rows.map(({ id, cell: values }) => ({
    id,
    at: Object.fromEntries(by.map((name, index) => [name, values[index]])),
  }));
}
