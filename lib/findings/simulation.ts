import { BLANK_CONDITION } from "@/lib/core/condition";
import { conclude, measureStudy } from "./analyse";
import type { Observation } from "./series";

const LENGTHS = [5000, 20_000, 50_000, 90_000, 150_000];
const POSITIONS = ["front", "end"];

/** Each item's accuracy at the shortest length. They differ, so that trials of one item are not independent. */
const ITEM_ACCURACIES = [0.98, 0.9, 0.82];

export interface Design {
  series: number;
  trialsPerItem: number;
  /** How far the first series falls by the longest length, evenly in log length. The others are level. */
  drop: number;
}

function simulateStudy({ series, trialsPerItem, drop }: Design, random: () => number): Observation[] {
  const way = (length: number) => Math.log(length / 5000) / Math.log(150_000 / 5000);
  return Array.from({ length: series }, (_, model) =>
    LENGTHS.flatMap((length) =>
      POSITIONS.flatMap((position) =>
        ITEM_ACCURACIES.map((base, item) => {
          const accuracy = base - (model === 0 ? drop * way(length) : 0);
          const passed = Array.from({ length: trialsPerItem }, random).filter((draw) => draw < accuracy).length;
          const condition = {
            ...BLANK_CONDITION,
            model: String(model),
            length: String(length),
            unit: "tokens",
            position,
          };
          return { condition, item: String(item), passed, n: trialsPerItem };
        }),
      ),
    ),
  ).flat();
}

/** The share of simulated studies that get a `rot`: anywhere when nothing is planted, or else where it is. */
export function rotRate(design: Design, studies: number, random: () => number): number {
  const hits = Array.from({ length: studies }, () => {
    const findings = measureStudy(simulateStudy(design, random)).map((series) => conclude(series));
    return findings.some(({ finding, at }) => finding === "rot" && (design.drop === 0 || at.model === "0"));
  });
  return hits.filter(Boolean).length / studies;
}
