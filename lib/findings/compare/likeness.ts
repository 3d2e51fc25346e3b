import type { Counts } from "@/lib/core/cell";
import { type Coordinates, coordinatesKey, type Dimension } from "@/lib/core/condition";
import { type Grading, passMarkOn } from "@/lib/core/grading";
import { parseScale } from "@/lib/core/trial";
import { type Both, both } from "./types";

/** How one side turns answers into outcomes. */
export interface Judging {
  at: Coordinates;
  grading: Grading;
  cells: (Pick<Counts, "score"> & { at: Coordinates })[];
  /** The scales on which a pass mark decides some of the study's trials. */
  scales: string[];
  /** Whether a pass mark decides some of a cell's trials, rather than the file or a scorer. */
  isMarked: (at: Coordinates) => boolean;
  hasEmptyAnswers: boolean;
}

const scaleText = (score: NonNullable<Counts["score"]>) =>
  score.mixed ? "several scales" : `${score.min}–${score.max}`;

function passRule({ grading, scales, isMarked }: Judging, { at, score }: Judging["cells"][number]): string {
  if (!score || !isMarked(at)) return "uses no pass mark";
  const used = score.mixed ? scales.flatMap((name) => parseScale(name) ?? []) : [score];
  return `passes at ${used.map((scale) => `${passMarkOn(scale, grading)} on ${scale.min}–${scale.max}`).join(" or ")}`;
}

function studyWide({ a, b }: Both<Judging>, sameItems: boolean): string[] {
  const emptyRule = ({ grading }: Judging) => (grading.emptyAsError ? "leaves them out as errors" : "scores them");
  return [
    a.at.probe !== b.at.probe && !sameItems && "The sides are different probes, and one may simply be harder.",
    emptyRule(a) !== emptyRule(b) &&
      (a.hasEmptyAnswers || b.hasEmptyAnswers) &&
      `The sides treat empty answers differently: A ${emptyRule(a)}, and B ${emptyRule(b)}.`,
  ].filter((text) => text !== false);
}

/**
 * A look-up of why the sides are not like for like under one condition, with a sentence for each reason.
 * Two probes that ask the `sameItems`, one with a short context and one with a long, are alike.
 */
export function unlikeness(sides: Both<Judging>, free: Dimension[], sameItems: boolean): (at: Coordinates) => string[] {
  const everywhere = studyWide(sides, sameItems);
  const cells = both((side) => new Map(sides[side].cells.map((cell) => [coordinatesKey(cell.at, free), cell])));
  return (at) => {
    const { a, b } = both((side) => cells[side].get(coordinatesKey(at, free)));
    if (!a || !b) return everywhere;
    const rules = { a: passRule(sides.a, a), b: passRule(sides.b, b) };
    if (rules.a !== rules.b)
      return [...everywhere, `The sides have different pass marks or scales: A ${rules.a}, and B ${rules.b}.`];
    if (a.score && b.score && scaleText(a.score) !== scaleText(b.score))
      return [
        ...everywhere,
        `The sides have different scales: A is scored on ${scaleText(a.score)}, and B on ${scaleText(b.score)}.`,
      ];
    return everywhere;
  };
}
