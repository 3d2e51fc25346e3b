import { and, eq, exists, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { bucketCondition, inScope } from "@/db/ledger/scope";
import { rollup } from "@/db/schema/states";
import { conditions } from "@/db/schema/trials";
import { compareValues, type Dimension } from "@/lib/core/condition";
import type { FactorValues } from "@/lib/core/study";
import type { Filters } from "@/lib/core/view";

function valuesOf(dimension: Dimension) {
  return sql`coalesce(array_agg(distinct ${conditions[dimension]}), '{}')`.mapWith((values: string[]) =>
    values.sort((a, b) => compareValues(dimension, a, b)),
  );
}

/** The values that each dimension takes among the study's counted trials. */
export async function factorValues(db: Db, studyId: number): Promise<FactorValues> {
  const [values] = await db
    .select({
      model: valuesOf("model"),
      probe: valuesOf("probe"),
      length: valuesOf("length"),
      position: valuesOf("position"),
      mode: valuesOf("mode"),
      composition: valuesOf("composition"),
      variant: valuesOf("variant"),
      unit: valuesOf("unit"),
    })
    .from(conditions)
    .where(
      and(
        eq(conditions.studyId, studyId),
        exists(
          db
            .select({ one: sql`1` })
            .from(rollup)
            .where(bucketCondition),
        ),
      ),
    );
  if (!values) throw new Error("An aggregate gave no row");
  return values;
}

export async function hasSimulated(db: Db, studyId: number, filters: Filters): Promise<boolean> {
  const found = await db
    .select({ id: conditions.id })
    .from(conditions)
    .innerJoin(rollup, bucketCondition)
    .where(and(inScope(studyId, filters), eq(conditions.simulated, true)))
    .limit(1);
  return found.length > 0;
}
