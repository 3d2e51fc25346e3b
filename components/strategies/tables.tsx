import type { ReactNode } from "react";
import { FindingsLink } from "@/components/findings/findings-link";
import { Link } from "@/components/ui/link";
import { Term } from "@/components/ui/term";
import { type Coordinates, MISSING } from "@/lib/core/condition";
import { CONTINUOUS } from "@/lib/core/study";
import { formatBounds, formatCount, percent, plural, uncounted } from "@/lib/core/format";
import { playLink } from "@/lib/core/links";
import { estimateOf } from "@/lib/core/stats/clopper-pearson";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import { titleOf } from "@/lib/strategies/measure";
import type { Difference, ListedPlay, Retries, Way } from "@/lib/strategies/types";
import {
  besideText,
  columnsOf,
  costText,
  differenceText,
  FINDING_WORDS,
  savingText,
  settingText,
  tokensText,
} from "@/lib/strategies/words";

/** The view of the answers at some of a set-up's coordinates. */
export type AnswersAt = (at: Coordinates) => Partial<View>;

const Aside = ({ children }: { children: ReactNode }) => <div className="text-xs text-muted">{children}</div>;

const NONE = <span className="text-muted">–</span>;

function Table({ label, headings, children }: { label: string; headings: ReactNode[]; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto">
      <table className="data-table [&_tbody_tr>*]:align-top [&_td]:whitespace-nowrap">
        <thead>
          <tr>
            {headings.filter(Boolean).map((heading, index) => (
              <th key={index} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

function Title({ children }: { children: ReactNode }) {
  return (
    <th scope="row" className="min-w-40 wrap-anywhere">
      {children}
    </th>
  );
}

const TONES = { better: "font-medium", worse: "font-medium text-fail", same: "", unclear: "" };

function Gap({ difference, episodes }: { difference: Difference; episodes: number }) {
  return (
    <>
      <span className={TONES[difference.finding]}>{differenceText(difference)}</span>
      <Aside>
        {FINDING_WORDS[difference.finding]}
        {difference.episodes < episodes && `, on the ${plural(difference.episodes, "episode")} that both finished`}
      </Aside>
    </>
  );
}

export function WaysTable({ ways, answersAt }: { ways: Way[]; answersAt: AnswersAt }) {
  const columns = columnsOf(ways);
  const headings = [
    "Strategy",
    <Term key="points" name="pairedDifference">
      Points against one long run
    </Term>,
    "Accuracy",
    "Episodes",
    columns.tokens && "Tokens in an episode",
    columns.cost && "Cost of an episode",
  ];
  return (
    <Table label="Strategies" headings={headings}>
      {ways.map((way) => {
        const { strategy, title, estimate, difference, episodes, perEpisode } = way;
        return (
          <tr key={strategy}>
            <Title>
              <span className="font-medium">{title}</span>
              {title !== displayLine(strategy) && <Aside>{displayLine(strategy)}</Aside>}
            </Title>
            <td>
              {difference ? <Gap difference={difference} episodes={episodes} /> : NONE}
              {!difference && strategy !== CONTINUOUS && <Aside>no episode to pair</Aside>}
            </td>
            <td>
              {estimate ? (
                <>
                  <FindingsLink page="trials" view={answersAt({ strategy })}>
                    {percent(estimate.accuracy)}%
                  </FindingsLink>{" "}
                  <span className="text-muted">{formatBounds(estimate)}</span>
                  <Aside>
                    {formatCount(way.passed)} of {plural(way.n, "answer")}
                  </Aside>
                </>
              ) : (
                NONE
              )}
            </td>
            <td>
              {formatCount(episodes)}
              <Aside>{besideText(way)}</Aside>
            </td>
            {columns.tokens && (
              <td>
                {tokensText(perEpisode.tokens)}
                <Aside>{difference && savingText(difference)}</Aside>
              </td>
            )}
            {columns.cost && <td>{costText(perEpisode)}</td>}
          </tr>
        );
      })}
    </Table>
  );
}

/** Every way of a set-up is compared with the same settings. */
export function SettingsTable({ ways, at }: { ways: Way[]; at: Coordinates }) {
  const plain = [
    ...new Map(ways.flatMap(({ settings }) => settings.map(({ setting, against }) => [setting, against]))),
  ];
  const headings = plain.map(
    ([setting, against]) =>
      `Points for ${settingText(setting, at[setting] ?? MISSING)}, against ${settingText(setting, against)}`,
  );
  return (
    <Table label="Settings" headings={["Strategy", ...headings]}>
      {ways.map(({ strategy, title, settings, episodes }) => (
        <tr key={strategy}>
          <Title>{title}</Title>
          {plain.map(([name]) => {
            const difference = settings.find(({ setting }) => setting === name)?.difference;
            return <td key={name}>{difference ? <Gap difference={difference} episodes={episodes} /> : NONE}</td>;
          })}
        </tr>
      ))}
    </Table>
  );
}

function RetryRate({ retries }: { retries: Retries | undefined }) {
  const estimate = retries && estimateOf(retries);
  if (!retries || !estimate) return <span className="text-muted">none needed</span>;
  return (
    <>
      {percent(estimate.accuracy)}% <span className="text-muted">{formatBounds(estimate)}</span>
      <Aside>
        {formatCount(retries.passed)} of {plural(retries.n, "retry", "retries")}
      </Aside>
    </>
  );
}

const AFTER = ["After one failure", "After two", "After three"];

export function RetriesTable({ ways }: { ways: Way[] }) {
  return (
    <Table label="Retries" headings={["Strategy", ...AFTER]}>
      {ways.map(({ strategy, title, retries }) => (
        <tr key={strategy}>
          <Title>{title}</Title>
          {AFTER.map((heading, index) => (
            <td key={heading}>
              <RetryRate retries={retries.find(({ after }) => after === index + 1)} />
            </td>
          ))}
        </tr>
      ))}
    </Table>
  );
}

function noteOf(play: ListedPlay): string {
  return [
    !play.finished && "unfinished, so left out",
    uncounted(play),
    play.overflowed > 0 && `${formatCount(play.overflowed)} lost to a full window`,
    play.claimed > 0 && `${formatCount(play.claimed)} lost to a claim to be done`,
  ]
    .filter(Boolean)
    .join(", ");
}

interface PlaysProps {
  study: string;
  verdict: View["verdict"];
  plays: ListedPlay[];
  /** Whether it takes the seed to tell episodes apart. */
  seeded: boolean;
  answersAt: AnswersAt;
}

/** A play that another tool made has no page, and opens as its answers. */
export function PlaysTable({ study, verdict, plays, seeded, answersAt }: PlaysProps) {
  const counted = plays.some(({ tokens }) => tokens !== null);
  const noted = plays.some(noteOf);
  return (
    <Table label="Plays" headings={["Episode", "Strategy", "Right answers", counted && "Tokens", noted && "Note"]}>
      {plays.map((play, index) => {
        const { id, item, seed, strategy, passed, n } = play;
        const name = displayLine(
          `${item === MISSING ? "No item" : `Episode ${item}`}${seeded ? `, seed ${seed}` : ""}`,
        );
        return (
          <tr key={index}>
            <th scope="row" className="min-w-24 wrap-anywhere">
              {id === null ? (
                <FindingsLink page="trials" view={answersAt({ strategy, item, ...(seeded && { seed }) })}>
                  {name}
                </FindingsLink>
              ) : (
                <Link className="link" href={playLink(study, id, { verdict })}>
                  {name}
                </Link>
              )}
            </th>
            <td className="min-w-36 whitespace-normal! wrap-anywhere">{titleOf(strategy)}</td>
            <td>
              {formatCount(passed)} of {formatCount(n)}
            </td>
            {counted && <td>{tokensText(play.tokens)}</td>}
            {noted && <td className="text-muted">{noteOf(play)}</td>}
          </tr>
        );
      })}
    </Table>
  );
}
