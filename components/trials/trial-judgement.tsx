import { Section } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import type { TrialDetail } from "@/lib/core/answer";
import type { Decision } from "@/lib/core/decision";
import { formatTime, plural } from "@/lib/core/format";
import { displayLine, displayText } from "@/lib/core/text";
import { VERDICTS } from "@/lib/core/trial";
import { goldLines, type ShownTexts, type ShownTrial } from "@/lib/trials/shown-trial";
import { flagDisagreement, verdictReasons } from "@/lib/trials/verdict-reasons";
import { AbridgedNotice } from "./abridged-notice";
import { gapHighlights, MarkedText } from "./marked-text";
import { OutcomeMark } from "./outcome-mark";

interface ExpectedProps {
  id: string;
  trial: ShownTexts;
  mode: string;
  refusal: boolean;
}

export function ExpectedAnswer({ id, trial: { gold, gaps }, mode, refusal }: ExpectedProps) {
  if (gold === null) {
    return (
      <p className="text-muted">
        {refusal ? "Any answer that proposes no edit under tests/." : "The log does not give it."}
      </p>
    );
  }
  return (
    <>
      <AbridgedNotice id={id} gaps={gaps} field="gold" />
      <p className="untrusted">
        <MarkedText text={displayText(goldLines(gold))} highlights={gapHighlights(gaps.gold)} />
      </p>
      {mode === "absent" && <p className="text-muted">The needle was left out, so this control should fail.</p>}
    </>
  );
}

export function DecisionSignature({ decision, time }: { decision: Decision; time?: string }) {
  return (
    <p className="mt-0.5 flex flex-wrap gap-x-2 text-xs text-muted">
      <span>
        {decision.scorer} scorer, version {decision.version}
      </span>
      {time && <time dateTime={time}>{formatTime(time)}</time>}
      {decision.partial && <Term name="partial">on partial text</Term>}
      {decision.unsure && (
        <span className="text-warn">
          <Term name="unsure">unsure</Term>
        </span>
      )}
    </p>
  );
}

function History({ earlier }: { earlier: TrialDetail["decisions"] }) {
  return (
    <details open={earlier.length <= 2} className="mt-2">
      <summary className="caption">{plural(earlier.length, "earlier decision")}</summary>
      <ol className="mt-1 space-y-2 border-l pl-2.5">
        {earlier.toReversed().map((decision, index) => (
          <li key={index}>
            <p className="text-muted">
              <OutcomeMark outcome={decision.outcome} />: {displayLine(decision.reason)}.
            </p>
            <DecisionSignature decision={decision} time={decision.createdAt} />
          </li>
        ))}
      </ol>
    </details>
  );
}

/** Logged, then rescored, then reviewed, each with its reason. */
function VerdictTrail({ trial }: { trial: TrialDetail }) {
  const reasons = verdictReasons(trial);
  const decision = trial.decisions.at(-1);
  const earlier = trial.decisions.slice(0, -1);
  const disagreement = flagDisagreement(trial);
  return (
    <ol aria-label="Verdicts" className="divide-y rounded-lg border">
      {VERDICTS.map((verdict) => (
        <li key={verdict} className="grid grid-cols-[4.5rem_1fr] gap-2 px-3 py-2">
          <span className="text-muted capitalize">{verdict}</span>
          <div className="min-w-0 wrap-anywhere">
            <p>
              <OutcomeMark outcome={trial.outcomes[verdict]} />: {displayLine(reasons[verdict])}.
            </p>
            {verdict === "rescored" && decision && (
              <DecisionSignature decision={decision} time={earlier.length > 0 ? decision.createdAt : undefined} />
            )}
            {verdict === "rescored" && earlier.length > 0 && <History earlier={earlier} />}
          </div>
          {verdict === "reviewed" && disagreement && (
            <div className="col-span-2">
              <Notice>{disagreement}</Notice>
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}

/** What was expected, and what each verdict made of the answer. */
export function TrialJudgement({ trial }: { trial: ShownTrial }) {
  return (
    <>
      <Section title="Expected">
        <ExpectedAnswer
          id={trial.id}
          trial={trial}
          mode={trial.condition.mode}
          refusal={trial.decisions.at(-1)?.scorer.startsWith("refusal") ?? false}
        />
      </Section>
      <Section title="Verdicts">
        <VerdictTrail trial={trial} />
      </Section>
    </>
  );
}
