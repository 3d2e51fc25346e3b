import type { Judgement } from "./decision";
import { type Flag, FLAG_STATES, type FlagState, winningFlag } from "./flag";
import { type Grading, passMarkOn } from "./grading";
import { FULL_CREDIT, type Outcome, type Outcomes, type Score, type Trial, UNIT_SCALE } from "./trial";

/** Why a readable trial is not counted. */
export const EXCLUSIONS = ["superseded", "anchor"] as const;
export type Exclusion = (typeof EXCLUSIONS)[number];

export interface StateInputs {
  outcome: Outcome;
  score: Score | null;
  empty: boolean;
  anchor: boolean;
  superseded: boolean;
  decision: Pick<Judgement, "outcome" | "rule" | "unsure" | "credit"> | null;
  flags: readonly Pick<Flag, "state" | "changedAt" | "proposed">[];
}

export interface State extends Outcomes {
  excluded: Exclusion | null;
  /** The most pressing state among the trial's flags. */
  flag: FlagState | null;
  rule: string | null;
  unsure: boolean;
  empty: boolean;
  credit: number | null;
}

export function isEmpty({ outcome, answer }: Pick<Trial, "outcome" | "answer">): boolean {
  return outcome !== "error" && answer?.trim() === "";
}

function loggedOutcome({ outcome, score, empty }: StateInputs, grading: Grading): Outcome {
  const graded = outcome === "unscored" && score && (score.value >= passMarkOn(score, grading) ? "pass" : "fail");
  const logged = graded || outcome;
  return empty && grading.emptyAsError && logged !== "pass" ? "error" : logged;
}

/** A scorer's partial credit stands for a graded score only where the file gives no grade of its own. */
function decidedCredit({ outcome, score, decision }: StateInputs): number | undefined {
  return outcome === "unscored" && !score ? decision?.credit : undefined;
}

function decidedOutcome(inputs: StateInputs, grading: Grading): Outcome {
  const mark = passMarkOn(UNIT_SCALE, grading);
  return mark < 1 && (decidedCredit(inputs) ?? -1) >= mark ? "pass" : (inputs.decision?.outcome ?? "unscored");
}

function creditOf(inputs: StateInputs): number | null {
  const { score } = inputs;
  const share = score ? (score.value - score.min) / (score.max - score.min) : decidedCredit(inputs);
  return share === undefined ? null : Math.round(share * FULL_CREDIT);
}

/** The one place that says what a trial's outcome is under each verdict. */
export function deriveState(inputs: StateInputs, grading: Grading): State {
  const { decision, flags } = inputs;
  const logged = loggedOutcome(inputs, grading);
  const decided = decidedOutcome(inputs, grading);
  const rescored = logged === "error" || decided === "unscored" ? logged : decided;
  return {
    logged,
    rescored,
    reviewed: winningFlag(flags)?.proposed ?? rescored,
    excluded: inputs.anchor ? "anchor" : inputs.superseded ? "superseded" : null,
    flag: FLAG_STATES.find((state) => flags.some((flag) => flag.state === state)) ?? null,
    rule: decision?.rule ?? null,
    unsure: decision?.unsure ?? false,
    empty: inputs.empty,
    credit: logged === "error" ? null : creditOf(inputs),
  };
}
