import { TriangleAlert } from "lucide-react";
import { type ReactNode, Suspense } from "react";
import { SeriesLabel } from "@/components/studies/names";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount, plural } from "@/lib/core/format";
import type { FactorValues } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import type { CurveKind, Drawn } from "@/lib/findings/curve";
import { type TrialsNeeded, trialsNeeded } from "@/lib/findings/precision";
import {
  findingSentence,
  headline,
  isNotable,
  KIND_NAMES,
  needSentence,
  totalNeedSentence,
} from "@/lib/findings/sentences";
import { seriesKey } from "@/lib/findings/series";
import { CHECK_TEXTS, type Trust } from "@/lib/findings/trust/report";
import type { Finding, FindingKind, ItemModel, SeriesKey, StudyFinding } from "@/lib/findings/types";
import { within } from "@/lib/heatmap/grid-layout";
import { CurveChart } from "./curve-chart";
import { EvidenceLink } from "./evidence-controls";
import { PhraseText } from "./phrase";
import { KindTag, ModelNames, SeriesSentences } from "./series-parts";

const WIDTH = 96;
const HEIGHT = 28;
const INSET = 2;

/** Accuracy from 0 to 100% over a series' lengths, in its bounds. The sentence beside it gives the figures. */
function Sparkline({ lengths }: Pick<Finding, "lengths">) {
  const points = (figure: "accuracy" | "lower" | "upper") =>
    lengths.map(({ estimate }, index) => {
      const x = (index / (lengths.length - 1)) * WIDTH;
      return `${x.toFixed(1)},${(INSET + (1 - estimate[figure]) * (HEIGHT - 2 * INSET)).toFixed(1)}`;
    });
  return (
    <svg aria-hidden width={WIDTH} height={HEIGHT} className="shrink-0 rounded-sm bg-wash max-sm:hidden">
      <polygon points={[...points("upper"), ...points("lower").reverse()].join(" ")} className="fill-accent/20" />
      <polyline points={points("accuracy").join(" ")} fill="none" strokeWidth="1.5" className="stroke-accent" />
    </svg>
  );
}

/** Names the checks that have a concern, about one series or about any. Each is told in full further down. */
async function Cautions({ trust, at }: { trust: Promise<Trust>; at?: SeriesKey }) {
  const concerned = (await trust).checks.filter(({ results }) =>
    results.some(
      (result) => result.status === "concern" && (!at || (result.at.model !== undefined && within(at, result.at))),
    ),
  );
  if (concerned.length === 0) return null;
  const links = at
    ? concerned.map(({ kind }) => ({ id: kind, text: CHECK_TEXTS[kind].title }))
    : [{ id: "checks", text: `${plural(concerned.length, "check raises", "checks raise")} a concern` }];
  return (
    <span className="inline-flex flex-wrap gap-x-3">
      {links.map(({ id, text }) => (
        <a key={id} href={`#${id}`} className="inline-flex items-center gap-1 text-warn hover:underline">
          <TriangleAlert /> {text}
        </a>
      ))}
    </span>
  );
}

interface Card {
  series: StudyFinding;
  itemModel: ItemModel | null;
  curve: Drawn;
}

interface Props {
  findings: StudyFinding[];
  /** This page's part of the notable series. */
  cards: Card[];
  kind: CurveKind;
  margin: number;
  view: Pick<View, "verdict" | "level">;
  values: FactorValues;
  trust: Promise<Trust>;
  /** The button that plans the trials which a series needs. */
  topUp: (series: Finding, needed: TrialsNeeded | null) => ReactNode;
  /** The controls of the charts. */
  children: ReactNode;
}

function SeriesCard({
  card,
  kind,
  view,
  values,
  trust,
}: { card: Card } & Pick<Props, "kind" | "view" | "values" | "trust">) {
  const { series, itemModel, curve } = card;
  return (
    <li className="@container rounded-lg border px-4 pt-3">
      <div className="grid h-full content-between gap-x-8 gap-y-2 @3xl:grid-cols-2">
        <div className="space-y-1.5 leading-relaxed @3xl:pb-3">
          <h3 className="flex flex-wrap items-center gap-x-2 font-semibold wrap-anywhere">
            <SeriesLabel at={series.at} /> <KindTag series={series} />
          </h3>
          <SeriesSentences series={series} itemModel={itemModel} verdict={view.verdict} />
          <p className="flex flex-wrap gap-x-3">
            <EvidenceLink cell={series.at}>Tests and method</EvidenceLink>
            <Suspense>
              <Cautions trust={trust} at={series.at} />
            </Suspense>
          </p>
        </div>
        <CurveChart label={`By ${kind}`} curve={curve} at={series.at} values={values} view={view} />
      </div>
    </li>
  );
}

const MOST_LISTED = 50;

interface FoldProps {
  title: string;
  findings: StudyFinding[];
  verdict: Verdict;
  /** Said after the title, so that it can be read while folded. */
  about?: string;
  note?: (series: Finding) => string | null;
  action?: (series: Finding) => ReactNode;
}

function Fold({ title, findings, verdict, about, note, action }: FoldProps) {
  if (findings.length === 0) return null;
  return (
    <details className="rounded-lg border">
      <summary className="px-4 py-2.5 leading-relaxed">
        <span className="font-semibold">
          {title} ({formatCount(findings.length)})
        </span>{" "}
        <span className="text-muted">
          <ModelNames models={[...new Set(findings.map(({ at }) => at.model))]} />. {about}
        </span>
      </summary>
      <ul className="divide-y border-t">
        {findings.slice(0, MOST_LISTED).map((series) => (
          <li key={seriesKey(series.at)} className="flex gap-x-4 px-4 py-1.5 max-sm:flex-col sm:items-center">
            <EvidenceLink cell={series.at} className="link shrink-0 wrap-anywhere sm:w-64">
              <SeriesLabel at={series.at} />
            </EvidenceLink>
            <p className="min-w-0 flex-1">
              <PhraseText phrase={findingSentence(series, verdict)} />{" "}
              <span className="text-muted">{note?.(series)}</span>
            </p>
            {action?.(series)}
            {series.finding && <Sparkline lengths={series.lengths} />}
          </li>
        ))}
        {findings.length > MOST_LISTED && (
          <li className="px-4 py-2 text-muted">
            And {formatCount(findings.length - MOST_LISTED)} more. Filter by model or probe to see them.
          </li>
        )}
      </ul>
    </details>
  );
}

export function SeriesList({ findings, cards, kind, margin, view, values, trust, topUp, children }: Props) {
  if (findings.length === 0) {
    return (
      <EmptyState title="No evidence here">
        <p>No scored trial with the needle present matches this view. Remove a filter, or try another verdict.</p>
      </EmptyState>
    );
  }
  const { verdict } = view;
  const folded = (finding: FindingKind | null) =>
    findings.filter((series) => series.finding === finding && !isNotable(series));
  const unsettled = folded("underpowered");
  const plans = new Map<Finding, TrialsNeeded | null>(
    unsettled.map((series) => [series, trialsNeeded(series, margin)]),
  );
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-end gap-x-6 gap-y-2">
        <div className="min-w-0 flex-1 basis-96 space-y-0.5">
          <h2 className="text-lg font-semibold tracking-tight">{headline(findings)}</h2>
          <p className="min-h-5">
            <Suspense>
              <Cautions trust={trust} />
            </Suspense>
          </p>
        </div>
        {children}
      </div>
      {cards.length > 0 && (
        <ul className="grid grid-cols-[repeat(auto-fit,minmax(min(22rem,100%),1fr))] gap-3">
          {cards.map((card) => (
            <SeriesCard
              key={seriesKey(card.series.at)}
              card={card}
              kind={kind}
              view={view}
              values={values}
              trust={trust}
            />
          ))}
        </ul>
      )}
      <Fold title={KIND_NAMES.flat} findings={folded("flat")} verdict={verdict} />
      <Fold
        title={KIND_NAMES.underpowered}
        findings={unsettled}
        verdict={verdict}
        about={totalNeedSentence([...plans.values()].filter((plan) => plan !== null))}
        note={(series) => needSentence(plans.get(series) ?? null)}
        action={(series) => topUp(series, plans.get(series) ?? null)}
      />
      <Fold title="One length" findings={folded(null)} verdict={verdict} about="A trend needs two lengths or more." />
    </div>
  );
}
