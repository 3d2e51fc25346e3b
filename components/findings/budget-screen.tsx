"use client";

import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { ErrorText } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { numberIn } from "@/lib/core/condition";
import { percent } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { seriesLabel, valueLabel } from "@/lib/core/labels";
import type { FactorValues } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { BUDGET_PARAMS, printWindows, windowIn } from "@/lib/findings/curve-params";
import { lengthLabel } from "@/lib/findings/sentences";
import { seriesKey } from "@/lib/findings/series";
import type { Finding } from "@/lib/findings/types";
import { FindingsFrame } from "./findings-frame";
import { FindingsLink } from "./findings-link";
import { KindTerm, NoSeries, ScoredLink } from "./series-parts";

interface WindowFieldProps {
  model: string;
  tokens: number | undefined;
  onChange: (tokens: number | null) => void;
}

function WindowField({ model, tokens, onChange }: WindowFieldProps) {
  const [draft, setDraft] = useState<{ text: string; over: number | undefined } | null>(null);
  const [refused, setRefused] = useState(false);
  // A draft lasts only until the URL's value changes, so that Back shows the window it returns to.
  if (draft && draft.over !== tokens) setDraft(null);
  const text = draft?.text ?? (tokens ? valueLabel("length", String(tokens)) : "");
  function commit() {
    const typed = windowIn(text);
    const unreadable = typed === null && text.trim() !== "";
    setRefused(unreadable);
    if (!unreadable && typed !== (tokens ?? null)) onChange(typed);
  }
  return (
    <div className="flex flex-wrap items-center gap-2">
      <ErrorText>{refused && draft && "Give a whole number of tokens, such as 128k or 200,000."}</ErrorText>
      <label className="flex items-center gap-2 text-muted">
        Window in tokens<span className="sr-only"> of {model}</span>
        <input
          className="field w-28 text-ink"
          placeholder="e.g. 200k"
          value={text}
          aria-invalid={refused && draft !== null}
          onChange={(event) => setDraft({ text: event.target.value, over: tokens })}
          onBlur={commit}
          onKeyDown={(event) => event.key === "Enter" && commit()}
        />
      </label>
    </div>
  );
}

interface BudgetTableProps {
  series: Finding[];
  verdict: Verdict;
  window: number | undefined;
}

function whyNoBudget({ finding, lengths }: Finding): string | null {
  if (lengths.length === 0) return "No trial passed or failed.";
  if (lengths.length === 1) return "A budget needs at least two lengths.";
  if (finding === "floor") return "It fails already at the shortest length: check the probe and the scorer.";
  return lengths[0]?.passed === 0 ? "Nothing passed at the shortest length, so there is no accuracy to keep." : null;
}

function Reach({
  series: { at, lengths },
  length,
  verdict,
  window,
}: Omit<BudgetTableProps, "series"> & { series: Finding; length: string | null }) {
  const scored = lengths.find((point) => point.length === length);
  if (!scored) return <td className="text-muted">None: too few trials, even at the shortest length</td>;
  const tokens = at.unit === "tokens" ? numberIn(scored.length) : null;
  return (
    <td>
      <span className="font-semibold">
        {lengthLabel(at, scored.length)}
        {tokens !== null && " tokens"}
      </span>
      {window &&
        tokens !== null &&
        (tokens > window ? ", beyond the window" : `, ${percent(tokens / window, 0)}% of the window`)}
      {scored === lengths.at(-1) && <span className="text-muted"> (longest tested)</span>}
      <div className="text-xs">
        <ScoredLink scored={scored} answers={{ verdict, cell: { ...at, length: scored.length } }} />
      </div>
    </td>
  );
}

/** One model's series, a row each. */
function BudgetTable({ series: all, verdict, window }: BudgetTableProps) {
  const { slug } = useStudy();
  const { named, title } = useNames();
  return (
    <div className="overflow-x-auto">
      <table className="data-table min-w-4xl table-fixed">
        <thead>
          <tr>
            <th scope="col" className="w-[14%]">
              Probe
            </th>
            <th scope="col" className="w-[27%]">
              <Term name="effectiveLength">Effective length</Term>
            </th>
            <th scope="col" className="w-[27%]">
              <Term name="assuredLength">Assured length</Term>
            </th>
            <th scope="col">Tested, and accuracy at the shortest</th>
            <th scope="col" className="w-32">
              Finding
            </th>
          </tr>
        </thead>
        <tbody>
          {all.map((series) => {
            const { at, lengths } = series;
            const shortest = lengths[0];
            const longest = lengths.at(-1);
            const why = whyNoBudget(series);
            const { probe, variant, unit } = at;
            return (
              <tr key={seriesKey(at)}>
                <th scope="row" className="wrap-anywhere">
                  <FindingsLink page="findings/series" view={{ verdict, cell: at }}>
                    {seriesLabel(named({ probe, ...(variant && { variant }), unit }))} {title("probe", probe)}
                  </FindingsLink>
                </th>
                {why ? (
                  <td colSpan={2} className="text-muted">
                    {why}
                  </td>
                ) : (
                  <>
                    <Reach series={series} length={series.effectiveLength} verdict={verdict} window={window} />
                    <Reach series={series} length={series.assuredLength} verdict={verdict} window={window} />
                  </>
                )}
                <td>
                  {shortest && longest && (
                    <>
                      {shortest !== longest && `${valueLabel("length", shortest.length)} to `}
                      {longest.length ? lengthLabel(at, longest.length) : "No length given"}
                      <div className="text-xs">
                        <ScoredLink scored={shortest} answers={{ verdict, cell: { ...at, length: shortest.length } }} />
                      </div>
                    </>
                  )}
                </td>
                <td>
                  <KindTerm kind={series.finding} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </div>
  );
}

interface Props {
  findings: Finding[];
  values: FactorValues;
  problems: string[];
}

export function BudgetScreen({ findings, values, problems }: Props) {
  const { verdict } = useView(BUDGET_PARAMS.names).shown;
  const query = useSearchParams();
  const windows = new Map(BUDGET_PARAMS.read(query, "window"));

  /** A share needs nothing from the server, so only the URL changes. */
  function setWindow(model: string, tokens: number | null) {
    if (tokens === null) windows.delete(model);
    else windows.set(model, tokens);
    const url = new URL(location.href);
    if (windows.size > 0) url.searchParams.set("window", printWindows([...windows]));
    else url.searchParams.delete("window");
    history.pushState(null, "", url);
  }

  const strangers = [...windows.keys()].filter((model) => !values.model.includes(model));
  const notices = [
    ...problems,
    ...strangers.map((model) => `A window is given for "${model}", which is no model of this study.`),
  ];
  return (
    <FindingsFrame title="Context budget" values={values} problems={notices} ownParams={BUDGET_PARAMS.names}>
      <div className="mx-auto w-full max-w-7xl space-y-7 p-4">
        <div className="max-w-4xl space-y-1.5 leading-relaxed">
          <h2 className="text-base font-semibold">How long can a context grow before you compact or reset it?</h2>
          <p>
            Up to the <b className="font-semibold">effective length</b>, every tested length kept 85% of the accuracy at
            the shortest one. Up to the <b className="font-semibold">assured length</b>, so did every lower 95% bound:
            plan on this one, for the probe most like your task. It takes enough trials as well as a good model.
          </p>
          <p className="text-muted">
            Both rest on single-pass probes, one question on one prepared context, so a conversation of many turns may
            fail sooner. They say nothing beyond the longest length tested.
          </p>
        </div>
        {findings.length === 0 && <NoSeries />}
        {[...groupBy(findings, ({ at }) => at.model)].map(([model, series]) => (
          <section key={model} aria-label={model} className="relative space-y-1">
            <div className="flex flex-wrap items-center justify-between gap-2">
              <h2 className="text-base font-semibold wrap-anywhere">{model}</h2>
              {series.some(({ at }) => at.unit === "tokens") && (
                <WindowField
                  model={model}
                  tokens={windows.get(model)}
                  onChange={(tokens) => setWindow(model, tokens)}
                />
              )}
            </div>
            <BudgetTable series={series} verdict={verdict} window={windows.get(model)} />
          </section>
        ))}
      </div>
    </FindingsFrame>
  );
}
