"use client";

import { type ReactNode, useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { Term } from "@/components/ui/term";
import { costPerPass } from "@/lib/core/cell";
import { tokensIn } from "@/lib/core/condition";
import { formatBounds, formatCount, percent, uncounted } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import { seriesKey } from "@/lib/findings/series";
import { absenceText, accuracyHeading, answersOf, costText, pointAt } from "@/lib/findings/summary/figures";
import { type Against, windowShare } from "@/lib/findings/summary/panels";
import type { ShownRow, ShownSummary } from "@/lib/findings/summary/shown";
import type { ModelScore } from "@/lib/findings/summary/types";
import { FindingsLink } from "./findings-link";

interface WindowFieldProps {
  name: string;
  tokens: number | undefined;
  onChange: (tokens: number | null) => void;
}

function WindowField({ name, tokens, onChange }: WindowFieldProps) {
  const [draft, setDraft] = useState<{ text: string; over: number | undefined } | null>(null);
  const [refused, setRefused] = useState(false);
  // A draft lasts only until the URL's value changes, so that Back shows the window it returns to.
  if (draft && draft.over !== tokens) setDraft(null);
  const text = draft?.text ?? (tokens ? valueLabel("length", String(tokens)) : "");

  function commit() {
    const typed = tokensIn(text);
    const unreadable = typed === null && text.trim() !== "";
    setRefused(unreadable);
    if (unreadable || typed === (tokens ?? null)) return;
    // An emptied field goes back to the listed window.
    if (typed === null) setDraft(null);
    onChange(typed);
  }

  return (
    <>
      <input
        aria-label={`Window in tokens of ${name}`}
        className="field w-24"
        placeholder="unknown"
        value={text}
        aria-invalid={refused && draft !== null}
        onChange={(event) => setDraft({ text: event.target.value, over: tokens })}
        onBlur={commit}
        onKeyDown={(event) => event.key === "Enter" && commit()}
      />
      <ErrorText>{refused && draft && "Give a whole number of tokens, such as 128k or 200,000."}</ErrorText>
    </>
  );
}

const Aside = ({ children }: { children: ReactNode }) => <div className="text-xs text-muted">{children}</div>;

function Accuracy({ score, answers }: { score: ModelScore; answers: Partial<View> }) {
  const beside = uncounted(score);
  return (
    <>
      <FindingsLink page="trials" view={answers}>
        {percent(score.estimate.accuracy)}%
      </FindingsLink>{" "}
      <span className="whitespace-nowrap text-muted">{formatBounds(score.estimate)}</span>
      <Aside>
        {formatCount(score.passed)} of {formatCount(score.n)}
        {beside && `, and ${beside}`}
      </Aside>
    </>
  );
}

interface Props {
  summary: ShownSummary;
  length: string;
  /** Given when the reader looks at shares of the window. */
  windows: Against["windows"];
  onWindow: (model: string, tokens: number | null) => void;
  onProbes: (probes: string[]) => void;
}

function SafeLength({ summary, row, windows }: Pick<Props, "summary" | "windows"> & { row: ShownRow }) {
  const { value, why } = row.safe;
  const { safeLength, limit } = row;
  const share = safeLength === null ? null : windowShare(row, safeLength, windows);
  // With no safe length, the answers that matter are those which fell short.
  const decisive = safeLength ?? limit?.length ?? row.curve[0]?.length;
  return (
    <>
      {decisive === undefined ? (
        value
      ) : (
        <FindingsLink page="trials" view={answersOf(row, summary.verdict, decisive)} className="link font-medium">
          {value}
        </FindingsLink>
      )}
      {share !== null && (share > 1 ? ", beyond the window" : `, ${percent(share, 0)}% of the window`)}
      <Aside>{why}</Aside>
    </>
  );
}

function Row({ summary, row, length, windows, onWindow, onProbes }: Props & { row: ShownRow }) {
  const { verdict, columns } = summary;
  const point = pointAt(row, length);
  const { weakest, coverage } = row;
  const none = <span className="text-muted">–</span>;
  return (
    <tr className="*:align-top">
      <th scope="row" className="min-w-36 font-medium wrap-anywhere">
        {row.name}
      </th>
      {windows && (
        <td>
          {row.at.unit === "tokens" && (
            <WindowField
              name={row.name}
              tokens={windows.get(row.at.model)}
              onChange={(tokens) => onWindow(row.at.model, tokens)}
            />
          )}
        </td>
      )}
      <td className="min-w-40">
        <SafeLength summary={summary} row={row} windows={windows} />
      </td>
      <td className="whitespace-nowrap">
        {point ? (
          <Accuracy score={point} answers={answersOf(row, verdict, length)} />
        ) : (
          <span className="text-muted">{absenceText(row, length)}</span>
        )}
      </td>
      {columns.weakest && (
        <td className="min-w-32">
          {weakest ? (
            <>
              {displayLine(weakest.name)},{" "}
              <Accuracy score={weakest} answers={answersOf(row, verdict, length, weakest.probe)} />
            </>
          ) : (
            <span className="text-muted">{point && coverage.several ? "none" : "–"}</span>
          )}
        </td>
      )}
      {columns.cost && (
        <td>
          {point && costPerPass(point) !== null ? (
            <FindingsLink page="trials" view={{ ...answersOf(row, verdict, length), outcome: [] }}>
              {costText(point)}
            </FindingsLink>
          ) : point ? (
            <span className="text-muted">{costText(point)}</span>
          ) : (
            none
          )}
        </td>
      )}
      {columns.probes && (
        <td className="min-w-28">
          {coverage.why !== "" && row.probes.length > 0 ? (
            <button className="link" title="Compare the models on these probes" onClick={() => onProbes(row.probes)}>
              {coverage.value}
            </button>
          ) : (
            coverage.value
          )}
          {coverage.why !== "" && (
            <>
              {!coverage.comparable && ", not comparable"}
              <Aside>{coverage.why}</Aside>
            </>
          )}
        </td>
      )}
    </tr>
  );
}

export function SummaryTable(props: Props) {
  const { summary, length, windows } = props;
  const { columns } = summary;
  return (
    <div className="relative overflow-x-auto">
      <table className="data-table">
        <thead>
          <tr>
            <th scope="col">Model</th>
            {windows && <th scope="col">Window</th>}
            <th scope="col">
              <Term name="safeLength">Safe up to</Term>
            </th>
            <th scope="col">{accuracyHeading(length)}</th>
            {columns.weakest && <th scope="col">Weakest probe</th>}
            {columns.cost && <th scope="col">Cost per right answer</th>}
            {columns.probes && <th scope="col">Probes</th>}
          </tr>
        </thead>
        <tbody>
          {summary.rows.map((row) => (
            <Row key={seriesKey(row.at)} {...props} row={row} />
          ))}
        </tbody>
      </table>
    </div>
  );
}
