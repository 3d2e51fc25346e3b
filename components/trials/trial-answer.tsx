import { clsx } from "clsx";
import { Section } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { TrialDetail } from "@/lib/core/answer";
import type { Span } from "@/lib/core/decision";
import { formatCount } from "@/lib/core/format";
import { displayText } from "@/lib/core/text";
import { stretchesOf } from "@/lib/trials/trial";

// The line under each mark differs too, so that colour is not the only sign.
const MARKS = {
  pass: { title: "Evidence for a pass", look: "bg-pass-wash decoration-pass" },
  fail: { title: "Evidence for a failure", look: "bg-fail-wash decoration-fail decoration-wavy" },
  neither: { title: "Read, and set aside", look: "bg-hover decoration-muted decoration-dotted" },
};

const markClass = (supports: Span["supports"]) =>
  clsx("rounded-xs text-ink underline underline-offset-4", MARKS[supports].look);

/** An answer, whole and as plain text, with the scorer's evidence marked in it. */
export function MarkedAnswer({ answer, spans }: { answer: string; spans: Span[] }) {
  const kinds = [...new Set(spans.map((span) => span.supports))];
  return (
    <div className="space-y-2">
      <div data-testid="answer" className="untrusted rounded-lg border bg-wash p-4">
        {answer.trim() === "" && <i className="font-sans text-muted">The answer is empty.</i>}
        {stretchesOf(displayText(answer), spans).map(({ text, start, supports }) =>
          supports === null ? (
            text
          ) : (
            <mark key={start} title={MARKS[supports].title} className={markClass(supports)}>
              {text}
            </mark>
          ),
        )}
      </div>
      {kinds.length > 0 && (
        <p className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
          {kinds.map((supports) => (
            <span key={supports}>
              <span aria-hidden className={markClass(supports)}>
                abc
              </span>{" "}
              {MARKS[supports].title}
            </span>
          ))}
        </p>
      )}
    </div>
  );
}

const EXCLUSION_NOTICES = {
  superseded: "This trial is not counted: a later try or a graded twin of it is.",
  anchor: "This trial is a drift anchor. It watches the provider over time, and is not counted.",
};

export function TrialAnswer({ trial }: { trial: TrialDetail }) {
  const { answer, error, excluded } = trial;
  return (
    <Section title="Answer">
      {excluded && <Notice>{EXCLUSION_NOTICES[excluded]}</Notice>}
      {error !== null && <Notice>The call failed: {displayText(error)}</Notice>}
      {answer === null ? (
        <p className="rounded-lg border bg-wash p-4 text-muted">The log holds no answer for this trial.</p>
      ) : (
        <MarkedAnswer answer={answer} spans={trial.decisions.at(-1)?.spans ?? []} />
      )}
      {trial.truncated && answer !== null && (
        <Notice>
          This answer was cut after {formatCount(Array.from(answer).length)} characters, by its log or by the output
          limit.
        </Notice>
      )}
    </Section>
  );
}
