import type { Decision } from "@/lib/core/decision";
import type { Trial } from "@/lib/core/trial";
import { babilong } from "./scorers/benchmarks/babilong";
import { longbench } from "./scorers/benchmarks/longbench";
import { lostInTheMiddleKv, lostInTheMiddleQa } from "./scorers/benchmarks/lost-in-the-middle";
import { nolima } from "./scorers/benchmarks/nolima";
import { rulerAll, rulerAny } from "./scorers/benchmarks/ruler";
import { count } from "./scorers/count";
import { editLog } from "./scorers/edit-log";
import { choice } from "./scorers/general/choice";
import { contains } from "./scorers/general/contains";
import { exact } from "./scorers/general/exact";
import { f1 } from "./scorers/general/f1";
import { number } from "./scorers/general/number";
import { regex } from "./scorers/general/regex";
import type { Scorer, ScorerInput } from "./scorers/judgement";
import { line } from "./scorers/line";
import { nonce } from "./scorers/nonce";
import { refusal } from "./scorers/refusal";
import { refusalNaive } from "./scorers/refusal-naive";

export const SCORERS: readonly Scorer[] = [
  exact,
  contains,
  regex,
  choice,
  number,
  f1,
  nonce,
  editLog,
  line,
  count,
  refusal,
  refusalNaive,
  rulerAll,
  rulerAny,
  babilong,
  lostInTheMiddleQa,
  lostInTheMiddleKv,
  nolima,
  longbench,
];

export function findScorer(name: string): Scorer | undefined {
  return SCORERS.find((scorer) => scorer.name === name);
}

/** A scorer's judgement, signed with its name and version. */
export function decide(scorer: Scorer, input: ScorerInput): Decision {
  return { ...scorer.score(input), scorer: scorer.name, version: scorer.version };
}

export type Scorable = Pick<Trial, "scorer" | "outcome" | "answer" | "gold" | "question" | "truncated"> &
  Pick<ScorerInput, "settings">;

/** The decision of the trial's scorer; null where it has none, the call failed, or the log holds no answer. */
export function scoreTrial(
  { scorer: name, outcome, answer, gold, question, truncated, settings }: Scorable,
  probe: string,
  find: (name: string) => Scorer | undefined = findScorer,
): Decision | null {
  const scorer = name === null ? undefined : find(name);
  if (!scorer || outcome === "error" || answer === null) return null;
  return decide(scorer, { answer, gold, question, truncated, probe, settings });
}
