import { numberIn } from "@/lib/core/condition";
import { factorsJson } from "@/lib/core/json";
import type { Verdict } from "@/lib/core/trial";
import { findingSentence } from "./sentences";
import { type ItemModel, phraseText, type StudyFinding } from "./types";

const lengthJson = (length: string | null) => (length === null ? null : (numberIn(length) ?? length));

/** A finding as the findings route gives it. */
export function findingJson(series: StudyFinding, verdict: Verdict, itemModel: ItemModel | null) {
  const { at, total, endTrend, pooledTrend, drop, againstEnd, finding, positionEffect, byVerdict } = series;
  return {
    ...factorsJson(at),
    finding,
    ...total,
    anchorTrend: endTrend,
    pooledTrend,
    drop: drop && { ...drop, length: lengthJson(drop.length) },
    againstEnd,
    positionEffect,
    effectiveLength: lengthJson(series.effectiveLength),
    assuredLength: lengthJson(series.assuredLength),
    itemModel: itemModel && {
      slope: itemModel.slope,
      standardError: itemModel.standardError,
      itemDeviation: itemModel.itemDeviation,
    },
    byVerdict,
    sentence: phraseText(findingSentence(series, verdict)),
  };
}
