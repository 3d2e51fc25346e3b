import type { Cause, TextRange, TrialDetail } from "@/lib/core/answer";
import type { Judgement } from "@/lib/core/decision";
import { SCORERS } from "./registry";
import { quote } from "./scorers/judgement";

/** An alternative scorer, run on a trial's answer or on a changed copy of it. */
type Replay = (answer: string) => Judgement;

/** What a replay tripped on, in words that follow "The log’s scorer" and "once". */
interface Finding {
  did: string;
  change: string;
  ranges: TextRange[];
}

/** One change to the answer. It finds something only if the change alone reverses the replay's outcome. */
type Experiment = (answer: string, replay: Replay) => Finding | null;

const CURLY_APOSTROPHE = /(?<=\p{L})[‘’ʼ](?=\p{L})/gu;

const straightenApostrophes: Experiment = (answer, replay) => {
  const asWritten = replay(answer);
  const straight = replay(answer.replace(CURLY_APOSTROPHE, "'"));
  const [span] = [...asWritten.spans, ...straight.spans];
  if (straight.outcome === asWritten.outcome || !span) return null;
  // Of the apostrophes in the deciding passage, those that matter by themselves.
  const passage = answer.slice(span.start, span.end);
  const { outcome } = replay(`${passage}\n`);
  const guilty = [...passage.matchAll(CURLY_APOSTROPHE)]
    .map(({ index }) => index)
    .filter((at) => replay(`${passage.slice(0, at)}'${passage.slice(at + 1)}\n`).outcome !== outcome);
  const [first] = guilty;
  if (first === undefined) return null;
  const word = `${/\p{L}*$/u.exec(passage.slice(0, first))?.[0] ?? ""}${/^.\p{L}*/u.exec(passage.slice(first))?.[0] ?? ""}`;
  return {
    did: `missed the curly apostrophe in ${quote(word)}`,
    change: "the apostrophes are straightened",
    ranges: guilty.map((at) => ({ start: span.start + at, end: span.start + at + 1 })),
  };
};

const dropPassage: Experiment = (answer, replay) => {
  const { outcome, spans } = replay(answer);
  const [span] = spans;
  if (!span || replay(answer.slice(0, span.start) + answer.slice(span.end)).outcome === outcome) return null;
  const passage = answer.slice(span.start, span.end);
  return {
    did: `judged by one sentence alone, the one marked below`,
    change: "that sentence is left out",
    ranges: [{ start: span.end - passage.trimStart().length, end: span.end }],
  };
};

/** The smallest change first. */
const EXPERIMENTS = [straightenApostrophes, dropPassage];

type Judged = Pick<
  TrialDetail,
  "answer" | "gold" | "question" | "truncated" | "condition" | "outcomes" | "decisions" | "sources"
>;

/**
 * Why the log's outcome is the opposite of ours, where that can be shown: an alternative to our scorer gives the logged
 * outcome on the answer as written, and ours after one change to it. Otherwise null.
 */
export function causeOf(trial: Judged): Cause | null {
  const { answer, gold, question, truncated, outcomes } = trial;
  const decision = trial.decisions.at(-1);
  if (answer === null || decision?.outcome !== outcomes.rescored || outcomes.logged === outcomes.rescored) return null;
  for (const scorer of SCORERS.filter(({ alternativeTo }) => alternativeTo === decision.scorer)) {
    const replay: Replay = (text) =>
      scorer.score({ answer: text, gold, question, truncated, probe: trial.condition.probe });
    if (replay(answer).outcome !== outcomes.logged) continue;
    for (const experiment of EXPERIMENTS) {
      const finding = experiment(answer, replay);
      if (!finding) continue;
      const known = trial.sources.some(({ format }) => format === scorer.rebuiltFrom);
      const subject = known ? "rotmap’s copy of that scorer" : `The ${scorer.name} scorer`;
      const [asWritten, changed] = outcomes.logged === "fail" ? ["fails", "passes"] : ["passes", "fails"];
      return {
        claim: `The log’s scorer ${known ? "" : "may have "}${finding.did}.`,
        proof: `${subject} ${asWritten} the answer as written, and ${changed} it once ${finding.change}.`,
        ranges: finding.ranges,
      };
    }
  }
  return null;
}
