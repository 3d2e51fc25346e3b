import type { ReactNode } from "react";
import { CopyLink } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { Notices } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { formatCount, formatTime, plural } from "@/lib/core/format";
import { displayLine, displayText } from "@/lib/core/text";
import { lengthChoice, transcriptLink, transcriptsLink, type TranscriptView } from "@/lib/transcripts/figures/params";
import { COMPACTIONS_A_PAGE, NEAR, SUBAGENTS_A_PAGE, type TranscriptDetail } from "@/lib/transcripts/figures/picture";
import { beyondNotes, nameOf, spendText, transcriptSentence, workSentence } from "@/lib/transcripts/figures/words";
import { isFailure, type ToolOutcome } from "@/lib/transcripts/types";
import { Answer, Aside } from "./answers";
import { CallChart, Pages, Steered } from "./controls";
import { FigureTable } from "./table";
import { TranscriptList } from "./transcript-list";

const OUTCOMES: Record<ToolOutcome, string> = {
  ok: "worked",
  error: "failed",
  exit: "non-zero exit",
  stopped: "stopped by a person",
  unanswered: "no result logged",
  unknown: "outcome not logged",
};
const TRIGGERS = { auto: "Automatic", manual: "Manual" };

type LinkTo = (changes: Partial<TranscriptView>) => string;

interface CallProps {
  call: NonNullable<TranscriptDetail["chosen"]>;
  calls: number;
  zoomed: boolean;
  linkTo: LinkTo;
}

function ChosenCall({ call, calls, zoomed, linkTo }: CallProps) {
  const button = (label: string, changes: Partial<TranscriptView>) => (
    <Link href={linkTo(changes)} scroll={false} className="button">
      {label}
    </Link>
  );
  return (
    <section aria-label="The chosen call" className="space-y-2 rounded-lg border p-3">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="mr-auto font-semibold">
          Call {formatCount(call.number)} of {formatCount(calls)}
        </h2>
        {call.number > 1 && button("Previous", { call: call.number - 1 })}
        {call.number < calls && button("Next", { call: call.number + 1 })}
        {calls > 2 * NEAR && (zoomed ? button("Show all calls", { zoom: null }) : button("Zoom in", { zoom: "near" }))}
        <CopyLink path={linkTo({})} />
      </div>
      <Facts>
        <Fact name="Context">
          {`${plural(call.context, "token")}${call.cacheRead > 0 ? `, ${formatCount(call.cacheRead)} of them cached` : ""}`}
        </Fact>
        <Fact name="Output">{plural(call.output, "token")}</Fact>
        <Fact name="Cost">{spendText(call)}</Fact>
        <Fact name="Model">{call.model && displayLine(call.model)}</Fact>
        <Fact name="Time">{call.at !== null && formatTime(new Date(call.at).toISOString())}</Fact>
        <Fact name="Tool calls">
          {call.tools.length > 0 && (
            <ul>
              {call.tools.map(({ name, outcome, size, text }, index) => (
                <li key={index}>
                  {displayLine(name)}:{" "}
                  <span className={isFailure(outcome) ? "text-fail" : ""}>{OUTCOMES[outcome]}</span>
                  {size > 0 && <span className="text-muted">, {plural(size, "character")}</span>}
                  {text && (
                    <div className="untrusted my-1 divide-y rounded-md bg-wash *:px-2 *:py-1">
                      <p>{displayText(text.input)}</p>
                      <p>{displayText(text.error)}</p>
                    </div>
                  )}
                </li>
              ))}
              {call.moreTools > 0 && <li className="text-muted">and {formatCount(call.moreTools)} more</li>}
            </ul>
          )}
        </Fact>
      </Facts>
    </section>
  );
}

function Compactions({ detail, linkTo }: { detail: TranscriptDetail; linkTo: LinkTo }) {
  const { compactions, compactionPage, line } = detail;
  const count = (value: number | null) => (value === null ? "–" : formatCount(value));
  const rows = compactions.map((compaction) => [
    compaction.callsBefore > 0 ? (
      <Link key="call" href={linkTo({ call: compaction.callsBefore })} className="link whitespace-nowrap">
        After call {formatCount(compaction.callsBefore)}
      </Link>
    ) : (
      "Before any call"
    ),
    compaction.trigger ? TRIGGERS[compaction.trigger] : "Not logged",
    ...[compaction.messagesBefore, compaction.before, compaction.after, compaction.messagesSinceLast].map(count),
  ]);
  const headings = ["When", "Trigger", "Messages so far", "Tokens before", "Tokens after", "Messages since the last"];
  return (
    <PageSection title="Compactions">
      <FigureTable label="Table of compactions" rows={[headings, ...rows]} />
      <Pages
        param="page"
        things="compactions"
        page={compactionPage}
        size={COMPACTIONS_A_PAGE}
        total={line.compactions.length}
      />
    </PageSection>
  );
}

interface Props {
  study: string;
  view: TranscriptView;
  detail: TranscriptDetail;
  notices: string[];
  children: ReactNode;
}

/** `children` choose the length that is drawn as a rule. */
export function TranscriptScreen({ study, view, detail, notices, children }: Props) {
  const { line, parent, lanes, rules, chosen, subagents, figures } = detail;
  const linkTo: LinkTo = (changes) => transcriptLink(study, line.id, { ...view, ...changes });
  const facts = [
    line.agent,
    line.model,
    line.project,
    line.startedAt && formatTime(line.startedAt),
    plural(line.messages, "message"),
    plural(line.toolCalls, "tool call") + (line.toolErrors > 0 ? `, ${formatCount(line.toolErrors)} failed` : ""),
    spendText(line),
    line.simulated && "simulated",
  ];
  const missing = view.call !== null && !chosen ? [`This transcript has no call ${formatCount(view.call)}.`] : [];
  return (
    <Steered view={view}>
      <main className="mx-auto w-full max-w-6xl space-y-6 p-4">
        <div className="space-y-1 wrap-anywhere">
          <p className="text-muted">
            <Link href={transcriptsLink(study, lengthChoice(view))} className="link">
              All transcripts
            </Link>
            {line.parent !== null && " / a subagent of "}
            {parent ? (
              <Link href={transcriptLink(study, parent.id, lengthChoice(view))} className="link">
                {displayLine(nameOf(parent))}
              </Link>
            ) : (
              line.parent !== null && "a transcript that this study lacks"
            )}
          </p>
          <h1 className="text-xl font-semibold tracking-tight">{displayLine(nameOf(line))}</h1>
          <p className="text-muted">{displayLine(facts.filter(Boolean).join(" · "))}</p>
          <Notices texts={[...notices, ...missing]} />
        </div>
        <div className="space-y-3">
          <Answer>{`${transcriptSentence(line)} ${figures.beyond?.models.length ? workSentence(figures) : ""}`}</Answer>
          {line.calls > 0 && (
            <>
              {children}
              <CallChart
                calls={line.calls}
                lanes={lanes}
                rules={rules}
                chosen={chosen && { x: chosen.number, y: chosen.context }}
              />
              <Aside
                texts={[
                  ...(chosen ? [] : ["Click a call to see it and link to it."]),
                  ...(lanes.length > 1 ? ["A subagent’s lane begins at the call that started it."] : []),
                  ...beyondNotes(figures),
                ]}
              />
            </>
          )}
          {chosen && <ChosenCall call={chosen} calls={line.calls} zoomed={view.zoom !== null} linkTo={linkTo} />}
        </div>
        {line.compactions.length > 0 && <Compactions detail={detail} linkTo={linkTo} />}
        {subagents.length > 0 && (
          <PageSection title="Subagents">
            <TranscriptList study={study} view={view} lines={subagents} />
            <Pages
              param="lanes"
              things="subagents"
              page={detail.subagentPage}
              size={SUBAGENTS_A_PAGE}
              total={detail.subagentCount}
            />
          </PageSection>
        )}
      </main>
    </Steered>
  );
}
