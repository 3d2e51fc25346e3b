import { z } from "zod";
import { costPerPass } from "@/lib/core/cell";
import { numberIn } from "@/lib/core/condition";
import { factorsJson } from "@/lib/core/json";
import { compareSeries } from "../series";
import { summaryTable, weakestProbe } from "./figures";
import type { ModelRow, Point, Summary } from "./types";
const lengthJson = (length: string | null) => (length ? (numberIn(length) ?? length) : null);

function pointJson(point: Point) {
  const { length, n, passed, errors, unscored, estimate, spend } = point;
  return {
    length: lengthJson(length),
    n,
    passed,
    errors,
    unscored,
    ...estimate,
    weakestProbe: weakestProbe(point)?.probe ?? null,
    costPerPass: costPerPass(point),
    ...(spend && { costEstimated: spend.estimated }),
  };
}

function rowJson(row: ModelRow) {
  const { at, probes, missingProbes, curve, endTrend, pooledTrend, drop, safeLength, limit, finding } = row;
  return {
    ...factorsJson(at),
    probes: probes.toSorted(),
    missingProbes: missingProbes.toSorted(),
    curve: curve.map(pointJson),
    lengthsLeftOut: row.lengthsLeftOut.map(lengthJson),
    anchorTrend: endTrend,
    pooledTrend,
    drop: drop && { ...drop, length: lengthJson(drop.length) },
    safeLength: lengthJson(safeLength),
    limit: limit && { ...limit, length: lengthJson(limit.length) },
    finding,
  };
}

/** What the summary route answers and `rotmap summary --json` prints. Models are in the order of their names. */
export function summaryJson(summary: Summary, notices: string[]) {
  const { target, sentence, comparable, verdict, simulated, rows, cautions } = summary;
  return {
    target,
    sentence,
    models: rows.toSorted((a, b) => compareSeries(a.at, b.at)).map(rowJson),
    table: summaryTable(summary),
    comparable,
    verdict,
    simulated,
    notices: [...notices, ...cautions],
  };
}

const length = z.union([z.string(), z.number()]).nullable();

export const summaryReplySchema = z.object({
  target: z.number(),
  sentence: z.string(),
  models: z.array(
    z.object({
      model: z.string().nullable(),
      probes: z.array(z.string()),
      missingProbes: z.array(z.string()),
      curve: z.array(z.object({ length, n: z.int(), passed: z.int(), lower: z.number(), upper: z.number() })),
      safeLength: length,
      finding: z.string().nullable(),
    }),
  ),
  table: z.array(z.array(z.string())),
  comparable: z.boolean(),
  verdict: z.string(),
  simulated: z.boolean(),
  notices: z.array(z.string()),
});
