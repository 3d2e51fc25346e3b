import { Answer, Aside } from "@/components/transcripts/answers";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { CopyLink } from "@/components/ui/copy-button";
import { Link } from "@/components/ui/link";
import { Notices } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import type { Purpose } from "@/lib/core/episode";
import { formatCount, plural } from "@/lib/core/format";
import { pageLink, playLink, type PlayView, trialLink } from "@/lib/core/links";
import { displayLine, displayText } from "@/lib/core/text";
import { DEFAULT_VERDICT } from "@/lib/core/trial";
import type { PlayDetail, PlayedTurn } from "@/lib/runs/episodes/picture";
import { TurnChart } from "./turn-chart";

const CALL_NAMES: Record<Purpose, string> = {
  summary: "Its summary, before this turn",
  notes: "Its notes, before this turn",
  report: "The report of the tool output",
  answer: "Its answer",
  retry: "A retry, which is not scored",
};

interface Links {
  toTurn: (turn: number) => string;
  toAnswer: (id: string) => string;
}

function ChosenTurn({ chosen, play, toTurn, toAnswer }: { chosen: PlayedTurn; play: PlayDetail } & Links) {
  const { turn, tokens, unanswered, answers, calls } = chosen;
  const place = play.turns.indexOf(chosen);
  const button = (label: string, other: PlayedTurn | undefined) =>
    other && (
      <Link href={toTurn(other.turn)} scroll={false} className="button">
        {label}
      </Link>
    );
  return (
    <section aria-label="The chosen turn" className="space-y-3 rounded-lg border p-3">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="font-semibold">
          Turn {turn} of {play.planned}
        </h2>
        <span className="mr-auto text-muted">{unanswered === null && `${plural(tokens, "token")} in context`}</span>
        {button("Previous", play.turns[place - 1])}
        {button("Next", play.turns[place + 1])}
        <CopyLink path={toTurn(turn)} />
      </div>
      {unanswered !== null && <Notices texts={[`This turn has no answer: ${unanswered}`]} />}
      <div className="grid gap-x-8 gap-y-3 md:grid-cols-2">
        <ul className="min-w-0 space-y-2">
          {answers.map(({ id, outcome, question, gold, fate }) => (
            <li key={id} className="wrap-anywhere">
              <OutcomeMark outcome={outcome} />{" "}
              <Link href={toAnswer(id)} className="link">
                {question}
              </Link>
              <p className="text-muted">
                Expected “{gold}”. {fate?.sentence}
              </p>
            </li>
          ))}
        </ul>
        <div className="min-w-0 space-y-2">
          {calls.map(({ purpose, reply, cut }, index) => (
            <div key={index} className="space-y-1">
              <h3 className="caption">
                {CALL_NAMES[purpose]}
                {cut && ", cut at the limit on output"}
              </h3>
              <p tabIndex={0} className="untrusted max-h-64 overflow-auto rounded-md bg-wash px-2 py-1 text-xs">
                {displayText(reply ?? "")}
              </p>
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}

function Mistakes({ turns, toTurn, toAnswer }: { turns: PlayedTurn[] } & Links) {
  const mistakes = turns
    .filter(({ unanswered }) => unanswered === null)
    .flatMap(({ turn, tokens, answers }) => answers.map((answer) => ({ turn, tokens, ...answer })))
    .filter(({ outcome }) => outcome === "fail");
  if (mistakes.length === 0) return null;
  return (
    <PageSection title="Mistakes" about="Open an answer to read exactly what the model was sent.">
      <div role="region" aria-label="Table of mistakes" tabIndex={0} className="overflow-x-auto">
        <table className="data-table">
          <thead>
            <tr>
              <th scope="col">Turn</th>
              <th scope="col">Answer</th>
              <th scope="col">What it needed</th>
              <th scope="col" className="text-right max-sm:hidden">
                Tokens in context
              </th>
            </tr>
          </thead>
          <tbody>
            {mistakes.map(({ id, turn, tokens, title, fate }) => (
              <tr key={id}>
                <th scope="row">
                  <Link href={toTurn(turn)} className="link whitespace-nowrap">
                    Turn {turn}
                  </Link>
                </th>
                <td>
                  <Link href={toAnswer(id)} className="link">
                    {title}
                  </Link>
                </td>
                <td className={fate?.kept === false ? "text-fail" : ""}>
                  {fate?.sentence ?? "Unknown, as the study lacks the replies that led to this turn."}
                </td>
                <td className="text-right max-sm:hidden">{formatCount(tokens)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </PageSection>
  );
}

interface Props {
  study: string;
  playKey: string;
  play: PlayDetail;
  view: PlayView;
  problems: string[];
}

/** One episode, as one model played it under one strategy. */
export function PlayScreen({ study, playKey, play, view, problems }: Props) {
  const { title, facts, sentence, turns, lane, beside, rules } = play;
  const { verdict } = view;
  const links: Links = {
    toTurn: (turn) => playLink(study, playKey, { verdict, turn }),
    toAnswer: (id) => trialLink(study, id, { verdict }),
  };
  const chosen = turns.find(({ turn }) => turn === view.turn);
  const missing = view.turn !== null && !chosen ? [`This episode has no turn ${formatCount(view.turn)}.`] : [];
  return (
    <main className="mx-auto w-full max-w-6xl space-y-6 p-4">
      <div className="space-y-1 wrap-anywhere">
        <Link href={pageLink(study, "findings/strategies", { verdict })} className="link">
          All strategies
        </Link>
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        <p className="text-muted">
          {displayLine([...facts, ...(verdict === DEFAULT_VERDICT ? [] : [`${verdict} verdict`])].join(" · "))}
        </p>
        <Notices texts={[...problems, ...missing]} />
      </div>
      <div className="space-y-3">
        <Answer>{sentence}</Answer>
        {lane.points.length > 0 && (
          <TurnChart
            study={study}
            playKey={playKey}
            view={view}
            turns={turns.at(-1)?.turn ?? 1}
            lanes={[lane, ...beside]}
            rules={rules}
          />
        )}
        {chosen ? (
          <ChosenTurn chosen={chosen} play={play} {...links} />
        ) : (
          <Aside texts={lane.points.length > 0 ? ["Click a turn to read what the model wrote."] : []} />
        )}
      </div>
      <Mistakes turns={turns} {...links} />
    </main>
  );
}
