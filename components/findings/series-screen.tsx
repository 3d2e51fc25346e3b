"use client";

import type { ReactNode } from "react";
import { BoundsBar } from "@/components/heatmap/accuracy";
import { SeriesLabel } from "@/components/studies/names";
import { Fact, Facts } from "@/components/ui/facts";
import { PageSection } from "@/components/ui/page-section";
import { Term } from "@/components/ui/term";
import { percent, points } from "@/lib/core/format";
import type { FactorValues } from "@/lib/core/study";
import { type Verdict, VERDICTS } from "@/lib/core/trial";
import type { View } from "@/lib/core/view";
import type { CurveKind, Drawn } from "@/lib/findings/curve";
import { findingSentence, formatP, lengthLabel, positionSentence, verdictSentence } from "@/lib/findings/sentences";
import { type Adjusted, ALPHA, type Finding, type StudyFinding } from "@/lib/findings/types";
import { CurveChart } from "./curve-chart";
import { PhraseText } from "./phrase";
import { KindTerm, ScoredLink } from "./series-parts";

interface EvidenceProps {
  series: Finding;
  verdict: Verdict;
}

function Table({ heads, children }: { heads: ReactNode[]; children: ReactNode }) {
  return (
    <div className="relative overflow-x-auto">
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

function PCells({ test: { p, adjusted } }: { test: Adjusted<{ p: number }> }) {
  const text = (value: number) => formatP(value).replace("= ", "");
  return (
    <>
      <td className="whitespace-nowrap">{text(p)}</td>
      <td className={adjusted < ALPHA ? "font-semibold whitespace-nowrap" : undefined}>{text(adjusted)}</td>
    </>
  );
}

function TrendTable({ series: { endTrend, pooledTrend, arms, lengths } }: Pick<EvidenceProps, "series">) {
  const untested = lengths.length < 2 ? "there is only one length" : "no stratum varies in both length and outcome";
  const hasEnd = arms.some(({ arm }) => arm === "end");
  const rows = [
    {
      term: "endTrend",
      name: "Needle at the end",
      trend: endTrend,
      why: hasEnd ? untested : "there is no end arm",
    },
    { term: "pooledTrend", name: "All positions", trend: pooledTrend, why: untested },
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
      {rows.map(({ term, name, trend, why }) => (
        <tr key={term}>
          <th scope="row">
            <Term name={term}>{name}</Term>
          </th>
          {trend ? (
            <>
              <td>{trend.z.toFixed(2).replace("-", "−")}</td>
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
  if (arms.length === 0) return <p className="text-muted">These trials give no position for the needle.</p>;
  const why = arms.some(({ arm }) => arm === "end") ? "no outcome differs" : "there is no end arm";
  return (
    <Table
      heads={[
        <Term key="arm" name="arm">
          Arm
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
  view: Pick<View, "verdict" | "level">;
  margin: number;
  values: FactorValues;
  /** Further sections of evidence. */
  children?: ReactNode;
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
  if (!drop || !shortest) return <p className="text-muted">A drop needs scored trials at two lengths.</p>;
  const named = (length: string | null) => (length === null ? "None" : lengthLabel(at, length));
  return (
    <Facts>
      <Fact name={<Term name="drop">Drop</Term>}>
        {signed(drop.estimate)} points [{signed(drop.lower)}, {signed(drop.upper)}], from {named(shortest.length)} to{" "}
        {named(drop.length)}
      </Fact>
      <Fact name={<Term name="margin">Margin</Term>}>
        {percent(margin)} points: a larger drop is {drop.upper <= margin ? "excluded" : "not excluded"}
      </Fact>
      <Fact name={<Term name="effectiveLength">Effective length</Term>}>{named(effectiveLength)}</Fact>
      <Fact name={<Term name="assuredLength">Assured length</Term>}>{named(assuredLength)}</Fact>
    </Facts>
  );
}

export function SeriesScreen({ series, curves, view, margin, values, children }: Props) {
  const { verdict } = view;
  const sentences = [findingSentence(series, verdict), positionSentence(series, verdict), verdictSentence(series)];
  return (
    <div className="mx-auto w-full max-w-7xl space-y-6 p-4">
      <header className="max-w-4xl space-y-1.5">
        <div className="flex flex-wrap items-center gap-3">
          <h2 className="text-lg font-semibold wrap-anywhere">
            <SeriesLabel at={series.at} />
          </h2>
          <KindTerm kind={series.finding} />
        </div>
        {sentences.map(
          (phrase, index) =>
            phrase && (
              <p key={index} className="leading-relaxed">
                <PhraseText phrase={phrase} />
              </p>
            ),
        )}
      </header>
      <div className="grid gap-x-6 gap-y-2 lg:grid-cols-3">
        {curves.map(({ kind, curve }) => (
          <div key={kind} className="min-w-0 space-y-1.5">
            <h3 className="font-semibold">
              By {kind} <span className="font-normal text-muted">with {view.level}% bounds</span>
            </h3>
            <CurveChart label={`By ${kind}`} curve={curve} at={series.at} values={values} view={view} />
          </div>
        ))}
      </div>
      <div className="grid gap-x-10 gap-y-8 lg:grid-cols-2">
        <PageSection title="Trend with length" about="A fall counts when its adjusted p is below 0.05.">
          <TrendTable series={series} />
        </PageSection>
        <PageSection title="Size of the drop" about="Positions pooled, with a 95% interval.">
          <DropFacts series={series} margin={margin} />
        </PageSection>
        <PageSection title="Accuracy by length" about="Positions pooled.">
          <LengthTable series={series} verdict={verdict} />
        </PageSection>
        <PageSection title="Arms against end" about="Lengths pooled, by Fisher’s exact test.">
          <ArmTable series={series} verdict={verdict} />
        </PageSection>
        <PageSection
          title="Under each verdict"
          about={
            <>
              The same tests, on each <Term name="verdict">verdict</Term>’s outcomes.
            </>
          }
        >
          <Facts>
            {VERDICTS.map((name) => (
              <Fact
                key={name}
                name={<PhraseText phrase={[{ text: name, answers: { verdict: name, cell: series.at } }]} />}
              >
                <KindTerm kind={series.byVerdict[name]} />
              </Fact>
            ))}
          </Facts>
        </PageSection>
        {children}
      </div>
    </div>
  );
}
