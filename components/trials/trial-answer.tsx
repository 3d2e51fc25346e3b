import { clsx } from "clsx";
import { Section } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import type { Span } from "@/lib/core/decision";
import { formatCount } from "@/lib/core/format";
import { countCharacters, displayLine, displayText } from "@/lib/core/text";
import type { ShownTexts, ShownTrial } from "@/lib/trials/shown-trial";
import { stretchesOf } from "@/lib/trials/trial";
import { AbridgedNotice } from "./abridged-notice";
import { gapHighlights, type Highlight, HIGHLIGHTS, MarkedText, searchHighlights } from "./marked-text";
import { OutcomeMark } from "./outcome-mark";

// The line under each mark differs too, so that colour is not the only sign.
const MARKS = {
  pass: { title: "Evidence for a pass", look: "bg-pass-wash decoration-pass" },
  fail: { title: "Evidence for a failure", look: "bg-fail-wash decoration-fail decoration-wavy" },
  neither: { title: "Read, and set aside", look: "bg-hover decoration-muted decoration-dotted" },
};

const markClass = (supports: Span["supports"]) =>
  clsx("rounded-xs text-ink underline underline-offset-4", MARKS[supports].look);

/** An answer as plain text, with the scorer's evidence marked in it. */
export function MarkedAnswer({
  answer,
  spans,
  highlights = [],
}: {
  answer: string;
  spans: Span[];
  highlights?: Highlight[];
}) {
  const legend = [
    ...[...new Set(spans.map((span) => span.supports))].map((kind) => ({ ...MARKS[kind], look: markClass(kind) })),
    ...[...new Set(highlights.map(({ kind }) => kind))].map((kind) => HIGHLIGHTS[kind]),
  ];
  return (
    <div className="space-y-2">
      <div data-testid="answer" className="untrusted rounded-lg border bg-wash p-4">
        {answer.trim() === "" && <i className="font-sans text-muted">The answer is empty.</i>}
        {stretchesOf(displayText(answer), spans).map(({ text, start, supports }) =>
          supports === null ? (
            <MarkedText key={start} text={text} start={start} highlights={highlights} />
          ) : (
            <mark key={start} title={MARKS[supports].title} className={markClass(supports)}>
              <MarkedText text={text} start={start} highlights={highlights} />
            </mark>
          ),
        )}
      </div>
      {legend.length > 0 && (
        <p className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
          {legend.map(({ title, look }) => (
            <span key={title}>
              <span aria-hidden className={look}>
                abc
              </span>{" "}
              {title}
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

/** Says that the log and our scorer disagree, and why where that was shown. */
function Disagreement({ trial: { outcomes, cause } }: Props) {
  const { logged, rescored } = outcomes;
  if (logged === rescored || ![logged, rescored].every((each) => each === "pass" || each === "fail")) return null;
  return (
    <section
      aria-label="Why the verdicts differ"
      className="space-y-1 rounded-lg bg-accent-wash px-4 py-3 wrap-anywhere"
    >
      {cause && <p className="text-base font-semibold">{displayLine(cause.claim)}</p>}
      <p>
        The log says <OutcomeMark outcome={logged} />, and rotmap says <OutcomeMark outcome={rescored} />.{" "}
        {cause?.proof ?? "Their reasons are under Verdicts."}
      </p>
    </section>
  );
}

interface Props {
  trial: ShownTrial;
  /** What the reader searched for. */
  phrase?: string;
}

export function TrialAnswer({ trial, phrase = "" }: Props) {
  const { id, answer, error, excluded, outcomes, cause, gaps } = trial;
  const causes = cause?.ranges.map((range): Highlight => ({ ...range, kind: "cause" })) ?? [];
  return (
    <>
      <Disagreement trial={trial} />
      <Section title="Answer">
        {excluded && <Notice>{EXCLUSION_NOTICES[excluded]}</Notice>}
        {error !== null && (
          <Notice>
            The call failed:{" "}
            <MarkedText
              text={displayText(error)}
              highlights={[...gapHighlights(gaps.error), ...searchHighlights(error, phrase)]}
            />
          </Notice>
        )}
        <AbridgedNotice id={id} gaps={gaps} field="error" />
        <AbridgedNotice id={id} gaps={gaps} field="answer" />
        {answer === null ? (
          <p className="rounded-lg border bg-wash p-4 text-muted">The log holds no answer for this trial.</p>
        ) : (
          <MarkedAnswer
            answer={answer}
            spans={trial.decisions.at(-1)?.spans ?? []}
            highlights={[...gapHighlights(gaps.answer), ...causes, ...searchHighlights(answer, phrase)]}
          />
        )}
        {trial.truncated && answer !== null && (
          <p className="text-muted">
            This answer was cut{gaps.answer ? "" : ` after ${formatCount(countCharacters(answer))} characters`}, by its
            log or by the output limit.
            {cause &&
              ` The cut is not needed to explain the logged ${outcomes.logged === "fail" ? "Fail" : "Pass"}: the marked text is enough.`}
          </p>
        )}
      </Section>
    </>
  );
}

export function TrialQuestion({ id, trial: { question, gaps } }: { id: string; trial: ShownTexts }) {
  if (question === null) return null;
  return (
    <Section title="Question">
      <AbridgedNotice id={id} gaps={gaps} field="question" />
      <p tabIndex={0} className="max-h-64 overflow-auto wrap-anywhere whitespace-pre-wrap">
        <MarkedText text={displayText(question)} highlights={gapHighlights(gaps.question)} />
      </p>
    </Section>
  );
}
