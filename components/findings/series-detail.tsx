"use client";

import type { ReactNode } from "react";
import { BoundsBar } from "@/components/heatmap/accuracy";
import { SeriesLabel } from "@/components/studies/names";
import { useView } from "@/components/studies/use-view";
import { Fact, Facts } from "@/components/ui/facts";
import { PageSection } from "@/components/ui/page-section";
import { Term } from "@/components/ui/term";
import { formatBounds, formatCount, percent, points } from "@/lib/core/format";
import type { FactorValues } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import type { CurveKind, Drawn } from "@/lib/findings/curve";
import { evidenceParams } from "@/lib/findings/params";
import type { TrialsNeeded } from "@/lib/findings/precision";
import { formatP, lengthLabel, needSentence, ROUGH_BELOW } from "@/lib/findings/sentences";
import type { ItemSpreadData } from "@/lib/findings/trust/items";
import {
  type Adjusted,
  ALPHA,
  type Finding,
  type ItemModel,
  type Scored,
  type StudyFinding,
} from "@/lib/findings/types";
import { CurveChart } from "./curve-chart";
import { ItemSpread } from "./item-spread";
import { PhraseText } from "./phrase";
import { KindTag, SeriesSentences } from "./series-parts";

interface EvidenceProps {
  series: Finding;
  verdict: Verdict;
}

const decimal = (value: number) => value.toFixed(2).replace("-", "−");

/** An accuracy with its bounds, and its count as a link to the answers. */
function ScoredLink({ scored: { estimate, passed, n }, answers }: { scored: Scored; answers: Partial<View> }) {
  return (
    <span className="whitespace-nowrap">
      {percent(estimate.accuracy)}% <span className="text-muted">{formatBounds(estimate)}</span>{" "}
      <PhraseText phrase={[{ text: `${formatCount(passed)} of ${formatCount(n)}`, answers }]} />
    </span>
  );
}

function Table({ heads, children }: { heads: ReactNode[]; children: ReactNode }) {
  return (
    <div className="relative max-h-120 overflow-auto">
      <table className="data-table">
        <thead>
          <tr>
            {heads.map((head, index) => (
              <th key={index} scope="col">
                {head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

const P_HEADS = [
  <Term key="p" name="p">
    p
  </Term>,
  <Term key="adjusted" name="adjusted">
    Adjusted p
  </Term>,
];
const ACCURACY_HEAD = <Term name="bounds">Accuracy, 95% bounds</Term>;

const NO_END = "the needle was never at the end";

function PCells({ test: { p, adjusted } }: { test: Adjusted<{ p: number }> }) {
  const text = (value: number) => formatP(value).replace("= ", "");
  return (
    <>
      <td className="whitespace-nowrap">{text(p)}</td>
      <td className={adjusted < ALPHA ? "font-semibold whitespace-nowrap" : undefined}>{text(adjusted)}</td>
    </>
  );
}

function TrendTable({ series: { endTrend, pooledTrend, arms, finding } }: Pick<EvidenceProps, "series">) {
  const untested = finding ? "like trials never differ in both length and outcome" : "there is only one length";
  const hasEnd = arms.some(({ arm }) => arm === "end");
  const rows = [
    {
      name: "Needle at the end",
      trend: endTrend,
      why: hasEnd ? untested : NO_END,
    },
    { name: "All positions", trend: pooledTrend, why: untested },
  ] as const;
  return (
    <Table
      heads={[
        "Trend",
        <Term key="z" name="z">
          z
        </Term>,
        ...P_HEADS,
      ]}
    >
      {rows.map(({ name, trend, why }) => (
        <tr key={name}>
          <th scope="row">{name}</th>
          {trend ? (
            <>
              <td>{decimal(trend.z)}</td>
              <PCells test={trend} />
            </>
          ) : (
            <td colSpan={3} className="text-muted">
              Not tested: {why}
            </td>
          )}
        </tr>
      ))}
    </Table>
  );
}

function ArmTable({ series: { at, arms, againstEnd }, verdict }: EvidenceProps) {
  const why = arms.some(({ arm }) => arm === "end") ? "no outcome differs" : NO_END;
  return (
    <Table
      heads={[
        <Term key="arm" name="arm">
          Position
        </Term>,
        ACCURACY_HEAD,
        ...P_HEADS,
      ]}
    >
      {arms.map((scored) => {
        const test = againstEnd[scored.arm];
        return (
          <tr key={scored.arm}>
            <th scope="row">{scored.arm}</th>
            <td>
              <ScoredLink scored={scored} answers={{ verdict, cell: at, filters: { position: scored.positions } }} />
            </td>
            {test ? (
              <PCells test={test} />
            ) : (
              <td colSpan={2} className="text-muted">
                {scored.arm === "end" ? "The reference" : `Not tested: ${why}`}
              </td>
            )}
          </tr>
        );
      })}
    </Table>
  );
}

function LengthTable({ series: { at, lengths }, verdict }: EvidenceProps) {
  return (
    <Table heads={["Length", ACCURACY_HEAD, "0 to 100%"]}>
      {lengths.map((scored) => (
        <tr key={scored.length}>
          <th scope="row">{scored.length ? lengthLabel(at, scored.length) : "not given"}</th>
          <td>
            <ScoredLink scored={scored} answers={{ verdict, cell: { ...at, length: scored.length } }} />
          </td>
          <td className="w-2/5">
            <BoundsBar estimate={scored.estimate} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

interface Props {
  series: StudyFinding;
  curves: { kind: CurveKind; curve: Drawn }[];
  itemModel: ItemModel | null;
  needed: TrialsNeeded | null;
  /** The button that plans those trials. */
  topUp: ReactNode;
  spread: ItemSpreadData;
  margin: number;
  values: FactorValues;
}

const signed = (difference: number) => points(difference).replace("+", "");

function DropFacts({ series, margin }: Pick<Props, "series" | "margin">) {
  const {
    at,
    drop,
    lengths: [shortest],
    effectiveLength,
    assuredLength,
  } = series;
  if (!drop || !shortest)
    return <p className="text-muted">A drop needs two lengths, the longer at least 1.25 times the shorter.</p>;
  const named = (length: string | null) => (length === null ? "None" : lengthLabel(at, length));
  return (
    <Facts>
      <Fact name="Drop">
        {signed(drop.estimate)} points [{signed(drop.lower)}, {signed(drop.upper)}], from {named(shortest.length)} to{" "}
        {named(drop.length)}
      </Fact>
      <Fact name="Margin">
        {percent(margin)} points: a larger drop is {drop.upper <= margin ? "excluded" : "not excluded"}
      </Fact>
      <Fact name={<Term name="effectiveLength">Effective length</Term>}>{named(effectiveLength)}</Fact>
      <Fact name={<Term name="assuredLength">Assured length</Term>}>{named(assuredLength)}</Fact>
    </Facts>
  );
}

function ItemModelFacts({ model }: { model: ItemModel | null }) {
  if (!model) {
    return (
      <p className="text-muted">
        Not fitted. It needs three items that recur across lengths, and both passes and failures at each position.
      </p>
    );
  }
  return (
    <Facts>
      <Fact name="Slope">
        {decimal(model.slope)} log odds for each doubling, with a standard error of {decimal(model.standardError)}
      </Fact>
      <Fact name="Items">
        {formatCount(model.items)}, with a standard deviation of {decimal(model.itemDeviation)} log odds
        {model.items < ROUGH_BELOW && `. Below ${ROUGH_BELOW} items the fit is rough`}
      </Fact>
    </Facts>
  );
}

/** One series, with every figure behind its finding. */
export function SeriesDetail({ series, curves, itemModel, needed, topUp, spread, margin, values }: Props) {
  const { shown: view } = useView(evidenceParams.names);
  const { verdict } = view;
  return (
    <div className="space-y-6">
      <header className="max-w-4xl space-y-1.5 leading-relaxed">
        <h2 className="flex flex-wrap items-center gap-x-3 text-lg font-semibold wrap-anywhere">
          <SeriesLabel at={series.at} /> <KindTag series={series} />
        </h2>
        <SeriesSentences series={series} itemModel={itemModel} verdict={verdict} />
        {needed && (
          <div className="flex flex-wrap items-center gap-x-3">
            <p className="text-muted">{needSentence(needed)}</p>
            {topUp}
          </div>
        )}
      </header>
      <div className="grid gap-x-6 gap-y-2 lg:auto-cols-fr lg:grid-flow-col">
        {curves.map(
          ({ kind, curve }) =>
            "lines" in curve && (
              <div key={kind} className="max-w-3xl min-w-0 space-y-1.5">
                <h3 className="font-semibold">
                  By {kind} <span className="font-normal text-muted">with {view.level}% bounds</span>
                </h3>
                <CurveChart label={`By ${kind}`} curve={curve} at={series.at} values={values} view={view} />
              </div>
            ),
        )}
      </div>
      <div className="grid gap-x-10 gap-y-8 lg:grid-cols-2">
        <PageSection
          title="Trend with length"
          about="Mantel’s test, within each item, composition and position. A fall counts when its adjusted p is below 0.05. Only a fall with the needle at the end shows that length alone does the harm, and not distance from the question."
        >
          <TrendTable series={series} />
        </PageSection>
        <PageSection
          title="Size of the effect"
          about="The drop that could be largest, with Newcombe’s 95% interval, and a mixed-effects logistic regression on length and position."
        >
          <DropFacts series={series} margin={margin} />
          <ItemModelFacts model={itemModel} />
        </PageSection>
        <PageSection title="Accuracy by length" about="Positions pooled.">
          <LengthTable series={series} verdict={verdict} />
        </PageSection>
        <div className="min-w-0 space-y-8">
          {series.arms.length > 0 && (
            <PageSection title="Accuracy by position" about="Lengths pooled, against the end by Fisher’s exact test.">
              <ArmTable series={series} verdict={verdict} />
            </PageSection>
          )}
          {spread.items > 0 && (
            <PageSection title="Failures by item" about="Trials of one item are not independent.">
              <ItemSpread spread={spread} />
            </PageSection>
          )}
        </div>
      </div>
    </div>
  );
}
