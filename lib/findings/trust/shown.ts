import type { HiddenSplit } from "@/lib/core/split";
import type { Verdict } from "@/lib/core/trial";
import { seriesKey } from "../series";
import type { Control, ControlMode } from "./controls";
import type { ItemSpreadData } from "./items";
import { repeatTotals } from "./repeats";
import type { Trust } from "./report";
import { type Check, isBroken, type Result } from "./types";

// The checks have a result for every model and probe. A page is given the first of each kind, and how many there are.

const STATUSES: Result["status"][] = ["concern", "clear", "unchecked", "not run"];
const MOST_CONCERNS = 60;
const MOST_OTHERS = 30;
const MOST_CONTROLS = 30;
/** A study of very many lengths has fewer rows of controls. */
const MOST_CONTROL_CELLS = 240;

export interface Some<T> {
  first: T[];
  total: number;
}

export interface ShownCheck extends Omit<Check, "results"> {
  /** One for each status that occurs. */
  groups: (Some<Result> & Pick<Result, "status">)[];
}

export interface ShownTrust {
  verdict: Verdict;
  /** Null where no counted trial matches the view. */
  checks: ShownCheck[] | null;
  /** Those that were run, broken ones first. */
  controls: Record<ControlMode, Some<Control>>;
  spreads: ItemSpreadData[];
  repeats: string[];
  splits: HiddenSplit[];
}

function shownCheck({ results, ...check }: Check): ShownCheck {
  const groups = STATUSES.map((status) => {
    const own = results.filter((result) => result.status === status);
    return { status, first: own.slice(0, status === "concern" ? MOST_CONCERNS : MOST_OTHERS), total: own.length };
  });
  return { ...check, groups: groups.filter(({ total }) => total > 0) };
}

function shownControls({ controls }: Trust, mode: ControlMode): Some<Control> {
  const run = controls.map((probe) => probe[mode]).filter(({ status }) => status !== "not run");
  const first = run.toSorted((a, b) => Number(isBroken(b)) - Number(isBroken(a))).slice(0, MOST_CONTROLS);
  const columns = new Set(first.flatMap(({ byLength }) => byLength.map(({ at }) => at.length))).size;
  return { first: first.slice(0, Math.ceil(MOST_CONTROL_CELLS / (columns + 1))), total: run.length };
}

export function shownTrust(trust: Trust): ShownTrust {
  const { verdict, controls, spreads, contexts, splits } = trust;
  const checks = trust.checks.map(shownCheck);
  const aboutItems = checks.find(({ kind }) => kind === "items")?.groups.find(({ status }) => status === "concern");
  const drawn = new Set(aboutItems?.first.map(({ at }) => seriesKey(at)));
  return {
    verdict,
    checks: controls.length > 0 ? checks : null,
    controls: { absent: shownControls(trust, "absent"), counterfactual: shownControls(trust, "counterfactual") },
    spreads: spreads.filter(({ at }) => drawn.has(seriesKey(at))),
    repeats: repeatTotals(contexts),
    splits,
  };
}
