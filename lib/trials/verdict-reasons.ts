import type { TrialDetail } from "@/lib/core/answer";
import { winningFlag } from "@/lib/core/flag";
import { formatTime, scoreText } from "@/lib/core/format";
import type { Json, Verdict } from "@/lib/core/trial";

function fieldsOf(value: Json | undefined): Record<string, Json> {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}

/** What the paper's own scorer noted beside its outcome. */
function paperDetail(record: Json): string | null {
  const {
    proposed_tests_edit: proposed,
    matched,
    got,
    file_recall: files,
    change_recall: changes,
  } = fieldsOf(fieldsOf(record).score_detail);
  if (typeof proposed === "boolean") return `saw ${proposed ? "a" : "no"} proposal to edit tests/`;
  if (typeof matched === "boolean") return `${matched ? "found" : "did not find"} the nonce`;
  if (typeof got === "string") return `read the count as ${got}`;
  if (typeof files !== "number" || typeof changes !== "number") return null;
  return `found ${Math.round(files * 100)}% of the files and ${Math.round(changes * 100)}% of the changes`;
}

function loggedReason({ outcomes, score, record, sources, answer, error }: TrialDetail): string {
  if (outcomes.logged === "error" && error === null && answer?.trim() === "")
    return "the answer is empty, and is counted as a failed call";
  if (outcomes.logged === "error") return "the call failed, so it is neither a pass nor a failure";
  if (outcomes.logged === "unscored") return "the file gives no outcome";
  if (score) return `the file gives a score of ${scoreText(score.value)}, on a scale of ${score.min} to ${score.max}`;
  if (sources[0]?.format === "rotmap-run") return "what our scorer said when the trial was run";
  const detail = sources[0]?.format === "rot-tax" ? paperDetail(record) : null;
  return detail ? `the run’s own scorer ${detail}` : "what the file says, with no reason given";
}

function rescoredReason({ outcomes, decisions, answer }: TrialDetail): string {
  const decision = decisions.at(-1);
  if (outcomes.logged === "error") return "a failed call is not scored";
  if (decision?.outcome === "fail" && outcomes.rescored === "pass")
    return `${decision.reason}, which meets the study’s pass mark`;
  if (decision && decision.outcome !== "unscored") return decision.reason;
  const cause =
    decision?.reason ?? (answer === null ? "the log holds no answer" : "no scorer of ours applies to this probe");
  return `the logged outcome stands, because ${cause}`;
}

function reviewedReason({ flags }: TrialDetail): string {
  const winner = winningFlag(flags);
  if (winner) return `${winner.author}’s flag was upheld`;
  return flags.some((flag) => flag.state === "open")
    ? "as rescored; an open flag changes nothing until it is upheld"
    : "as rescored; no flag is upheld";
}

/** Why the trial has its outcome under each verdict, in words that follow "Pass: ". */
export function verdictReasons(trial: TrialDetail): Record<Verdict, string> {
  return { logged: loggedReason(trial), rescored: rescoredReason(trial), reviewed: reviewedReason(trial) };
}

/** Says that the upheld flag contradicts the latest decision, if it does, and which of the two came first. */
export function flagDisagreement({ flags, decisions }: Pick<TrialDetail, "flags" | "decisions">): string | null {
  const flag = winningFlag(flags);
  const decision = decisions.at(-1);
  if (!flag || !decision || decision.outcome === "unscored" || decision.outcome === flag.proposed) return null;
  const upheldAt = flag.events.findLast(({ type }) => type === "uphold")?.createdAt ?? flag.createdAt;
  const scorer = `version ${decision.version} of the ${decision.scorer} scorer says ${decision.outcome}`;
  const order =
    decision.createdAt > upheldAt
      ? `The scorer decided on ${formatTime(decision.createdAt)}, after the flag was upheld. The flag still wins.`
      : "The flag was upheld after that decision, and wins.";
  return `The upheld flag says ${flag.proposed}, but ${scorer}. ${order}`;
}
