import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import { SeriesLabel } from "@/components/studies/names";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { plural } from "@/lib/core/format";
import { seriesLabel } from "@/lib/core/labels";
import { pageLink } from "@/lib/core/links";
import type { Verdict } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import {
  findingSentence,
  headline,
  isAlarm,
  KIND_NAMES,
  positionSentence,
  underpoweredSummary,
  verdictSentence,
} from "@/lib/findings/sentences";
import { linkedView, seriesKey } from "@/lib/findings/series";
import { type Concern, DEFAULT_MARGIN, type Finding, type FindingKind, type StudyFinding } from "@/lib/findings/types";
import { within } from "@/lib/heatmap/grid-layout";
import { PhraseText } from "./phrase";

const WIDTH = 112;
const HEIGHT = 44;
const INSET = 3;

/** Accuracy from 0 to 100% over a series' lengths, in its bounds. The sentence beside it gives the figures. */
function Sparkline({ lengths }: Pick<Finding, "lengths">) {
  if (lengths.length < 2) return null;
  const points = (figure: "accuracy" | "lower" | "upper") =>
    lengths.map(({ estimate }, index) => {
      const x = (index / (lengths.length - 1)) * WIDTH;
      return `${x.toFixed(1)},${(INSET + (1 - estimate[figure]) * (HEIGHT - 2 * INSET)).toFixed(1)}`;
    });
  return (
    <svg aria-hidden width={WIDTH} height={HEIGHT} className="rounded-sm bg-wash max-sm:hidden">
      <polygon points={[...points("upper"), ...points("lower").reverse()].join(" ")} className="fill-accent/20" />
      <polyline points={points("accuracy").join(" ")} fill="none" strokeWidth="1.5" className="stroke-accent" />
    </svg>
  );
}

const MOST_LISTED = 100;

const KIND_LOOKS: Record<FindingKind, string> = {
  rot: "bg-fail-wash text-fail",
  declines: "bg-fail-wash text-fail",
  floor: "bg-warn-wash text-warn",
  dip: "bg-warn-wash text-warn",
  flat: "bg-pass-wash text-pass",
  underpowered: "bg-hover text-muted",
};

interface FindingContext {
  study: string;
  view: View;
  verdict: Verdict;
  /** In points. */
  margin: number;
  concerns: Concern[];
}

function FindingItem({ series, study, view, verdict, margin, concerns }: FindingContext & { series: StudyFinding }) {
  const position = positionSentence(series, verdict);
  const own = concerns.filter(({ kind, at }) => kind !== "verdict" && at.probe !== undefined && within(series.at, at));
  const doubts = [verdictSentence(series), ...own.map(({ phrase }) => phrase)].filter((phrase) => phrase !== null);
  const evidence =
    pageLink(study, "findings/series", linkedView(view, { verdict, cell: series.at })) +
    (margin / 100 === DEFAULT_MARGIN ? "" : `&margin=${margin}`);
  return (
    <li className="flex items-start gap-x-5 gap-y-1 px-4 py-3 max-sm:flex-col">
      <div className="min-w-0 flex-1 space-y-1 leading-relaxed">
        <h3 className="flex flex-wrap items-center gap-2 font-semibold wrap-anywhere">
          <SeriesLabel at={series.at} />{" "}
          {series.finding && (
            <span className={clsx("rounded px-1.5 text-xs leading-5 font-medium", KIND_LOOKS[series.finding])}>
              {KIND_NAMES[series.finding]}
            </span>
          )}
        </h3>
        <p>
          <PhraseText phrase={findingSentence(series, verdict)} /> {position && <PhraseText phrase={position} />}
        </p>
        {doubts.map((phrase, index) => (
          <p key={index} className="flex gap-2 text-muted">
            <TriangleAlert className="mt-1 text-warn" />
            <span>
              <PhraseText phrase={phrase} />
            </span>
          </p>
        ))}
      </div>
      <Link
        href={evidence}
        aria-label={`Evidence for ${seriesLabel(series.at)}`}
        className="shrink-0 space-y-1 text-right"
      >
        <Sparkline lengths={series.lengths} />
        <span className="link block">Evidence</span>
      </Link>
    </li>
  );
}

function FindingList({ findings, ...context }: FindingContext & { findings: StudyFinding[] }) {
  return (
    <ul className="divide-y rounded-lg border">
      {findings.slice(0, MOST_LISTED).map((series) => (
        <FindingItem key={seriesKey(series.at)} series={series} {...context} />
      ))}
      {findings.length > MOST_LISTED && (
        <li className="px-4 py-3 text-muted">
          And {plural(findings.length - MOST_LISTED, "more", "more")}. Filter by model or probe to see them.
        </li>
      )}
    </ul>
  );
}

function groupOf(series: StudyFinding) {
  if (isAlarm(series.finding) || series.positionEffect) return "Worth attention";
  if (verdictSentence(series)) return "Seen only under another verdict";
  return series.finding === null ? "No finding" : series.finding === "flat" ? "Flat" : "Underpowered";
}

export function FindingsSummary({ findings, ...context }: FindingContext & { findings: StudyFinding[] }) {
  if (findings.length === 0) {
    return (
      <EmptyState title="No series here">
        <p>A finding needs trials with the needle present, at two lengths or more.</p>
      </EmptyState>
    );
  }
  const { study, view, concerns } = context;
  const group = (name: ReturnType<typeof groupOf>) => findings.filter((series) => groupOf(series) === name);
  const underpowered = findings.filter(({ finding }) => finding === "underpowered");
  const part = (page: string) => pageLink(study, `findings/${page}`, view);
  return (
    <div className="mx-auto w-full max-w-4xl space-y-7 px-4 py-6">
      <div className="space-y-1">
        <h2 className="text-lg font-semibold tracking-tight">{headline(findings)}</h2>
        <p className="text-muted">
          A series is one model on one probe. Only a fall with the needle next to the question counts as rot.{" "}
          <Link className="link" href={part("trust")}>
            {concerns.length > 0 ? `${plural(concerns.length, "reason")} for caution` : "See the checks"}
          </Link>
          .
        </p>
      </div>
      {(["Worth attention", "Seen only under another verdict", "Flat", "No finding"] as const).map(
        (name) =>
          group(name).length > 0 && (
            <Section key={name} title={name}>
              <FindingList findings={group(name)} {...context} />
            </Section>
          ),
      )}
      {underpowered.length > 0 && (
        <Section title="Underpowered">
          <p className="leading-relaxed">
            {underpoweredSummary(underpowered)}{" "}
            <Link className="link" href={part("precision")}>
              See what it would take
            </Link>
            .
          </p>
          <details className="space-y-2">
            <summary className="text-muted">Each of them</summary>
            <FindingList findings={underpowered} {...context} />
          </details>
        </Section>
      )}
    </div>
  );
}
