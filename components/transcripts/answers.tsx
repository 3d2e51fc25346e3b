import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { PageSection } from "@/components/ui/page-section";
import { plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { AROUND_COMPACTION } from "@/lib/transcripts/figures/failures";
import type { TranscriptSort } from "@/lib/transcripts/figures/params";
import type { TranscriptFigures } from "@/lib/transcripts/figures/reply";
import { failureTables, workTables } from "@/lib/transcripts/figures/tables";
import {
  bandText,
  beyondNotes,
  compactionSentence,
  FAILURE_NAMES,
  failureSentence,
  fifthText,
  habitLines,
  habitsSentence,
  kindsSentence,
  NO_EXPERIMENT,
  QUESTIONS,
  rateText,
  share,
  tokensText,
  workNotes,
  workSentence,
} from "@/lib/transcripts/figures/words";
import { Bars, type Column } from "./bars";
import { FigureTable } from "./table";

const WORK_SERIES = [
  { name: "Calls", colour: "var(--accent)" },
  { name: "Spend", colour: "var(--edge)" },
];
const FAILURE_SERIES = [
  { name: FAILURE_NAMES.exit, colour: "color-mix(in srgb, var(--fail) 40%, var(--page))" },
  { name: FAILURE_NAMES.error, colour: "var(--fail)" },
];

export function Answer({ children }: { children: string }) {
  return <p className="max-w-4xl text-base wrap-anywhere">{displayLine(children)}</p>;
}

export function Aside({ texts }: { texts: string[] }) {
  return (
    texts.length > 0 && <p className="max-w-4xl text-xs wrap-anywhere text-muted">{displayLine(texts.join(" "))}</p>
  );
}

function Folded({ title, tables, children }: { title: string; tables: string[][][]; children?: ReactNode }) {
  return (
    <details className="max-w-5xl space-y-3">
      <summary className="w-fit text-muted">{title}</summary>
      {children}
      {tables.map((rows, index) => (
        <FigureTable key={index} label={`${title}: ${rows[0]?.[0] ?? ""}`} rows={rows} />
      ))}
    </details>
  );
}

function workColumns(rows: { edge: string; name: string; calls: number; cost: number }[]): Column[] {
  const calls = rows.reduce((total, row) => total + row.calls, 0);
  const cost = rows.reduce((total, row) => total + row.cost, 0);
  return rows.map((row) => ({
    edge: row.edge,
    hint: `${row.name}: ${plural(row.calls, "call")} (${share(row.calls, calls)})${cost > 0 ? `, ${share(row.cost, cost)} of the spend` : ""}`,
    bars: [row.calls / calls, ...(cost > 0 ? [row.cost / cost] : [])].map((part, series) => ({
      parts: [{ share: part, series }],
    })),
  }));
}

/** `children` choose the length to compare with. */
export function WorkAnswer({ figures, children }: { figures: TranscriptFigures; children: ReactNode }) {
  const { work, beyond } = figures;
  const top = work.bands.at(-1)?.upTo ?? 0;
  const lengths = [...new Set(beyond?.models.map(({ length }) => length))].filter((length) => length <= top);
  const series = WORK_SERIES.slice(0, work.cost > 0 ? 2 : 1);
  return (
    <PageSection title={QUESTIONS.work}>
      <Answer>{workSentence(figures)}</Answer>
      {work.calls > 0 && (
        <>
          {children}
          <div className="grid gap-x-10 gap-y-4 md:grid-cols-[3fr_2fr]">
            <Bars
              title="By context size"
              axis="Tokens in context"
              series={series}
              columns={workColumns(
                work.bands.map((band) => ({ ...band, edge: tokensText(band.upTo), name: bandText(band) })),
              )}
              rules={lengths.map((length) => ({ at: length / top, label: tokensText(length) }))}
            />
            {work.callsWithoutWindow < work.calls && (
              <Bars
                title="In fifths of the window"
                axis="Share of the model’s window in use"
                series={series}
                columns={workColumns(
                  work.fifths.map((part) => ({ ...part, edge: `${part.fifth * 20}%`, name: fifthText(part.fifth) })),
                )}
              />
            )}
          </div>
          <Aside texts={[...beyondNotes(figures), ...workNotes(figures)]} />
          <Folded title="The numbers" tables={workTables(figures)} />
        </>
      )}
    </PageSection>
  );
}

export function FailureAnswer({ figures }: { figures: TranscriptFigures }) {
  const { bands, failed, leftOut } = figures.failures;
  const columns = bands.map((band) => ({
    edge: tokensText(band.upTo),
    hint: `${bandText(band)}: ${rateText(band)}`,
    bars: [
      {
        parts: [band.exits, band.failed - band.exits].map((count, series) => ({
          share: count / (band.n || 1),
          series,
        })),
        bounds: band.bounds,
      },
    ],
  }));
  return (
    <PageSection title={QUESTIONS.failures}>
      <Answer>{failureSentence(figures)}</Answer>
      {failed > 0 && (
        <>
          <div className="grid gap-x-10 gap-y-4 md:grid-cols-[3fr_2fr]">
            <Bars
              title="Raw rate, with 95% bounds"
              axis="Tokens in context"
              series={FAILURE_SERIES}
              columns={columns}
            />
            <div className="space-y-2">
              <p>{kindsSentence(figures)}</p>
              <p>{compactionSentence(figures)}</p>
              <p className="text-muted">{NO_EXPERIMENT}</p>
            </div>
          </div>
          <Folded title="The tests and raw rates" tables={failureTables(figures)}>
            <Aside
              texts={[
                "Mantel’s test for a trend with log context, within each thread and tool, of tool calls that did not follow a failure.",
                `The same test compares the ${AROUND_COMPACTION} tool calls before each compaction with the ${AROUND_COMPACTION} after.`,
                "p is how often chance alone would give a result this strong; it is not adjusted for making several tests.",
                "The bounds of a raw rate take no account of bursts, and so are too narrow.",
                `Left out, as stopped by a person or with no known outcome or context: ${plural(leftOut, "tool call")}.`,
              ]}
            />
          </Folded>
        </>
      )}
    </PageSection>
  );
}

export function HabitAnswer({
  figures,
  linkTo,
}: {
  figures: TranscriptFigures;
  linkTo: (sort: TranscriptSort) => string;
}) {
  return (
    <PageSection title={QUESTIONS.habits} about={habitsSentence(figures)}>
      <dl className="divide-y border-y">
        {habitLines(figures).map(({ title, measured, worst }) => (
          <div key={title} className="grid gap-x-4 py-2 sm:grid-cols-[13rem_1fr]">
            <dt className="font-medium">{title}</dt>
            <dd>
              {measured}{" "}
              {worst && (
                <Link href={linkTo(worst)} className="link whitespace-nowrap" aria-label={`Worst cases: ${title}`}>
                  Worst cases
                </Link>
              )}
            </dd>
          </div>
        ))}
      </dl>
    </PageSection>
  );
}
