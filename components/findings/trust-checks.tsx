"use client";

import { clsx } from "clsx";
import { Check as Tick, CircleDashed, CircleHelp, Contrast, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { MakeFactor } from "@/components/import/factor-settings";
import { SeriesLabel } from "@/components/studies/names";
import { compareCoordinates, coordinateEntries, coordinatesKey, type Dimension } from "@/lib/core/condition";
import { formatBounds, formatCount, uncounted } from "@/lib/core/format";
import { coordinatesLabel, valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import type { Verdict } from "@/lib/core/trial";
import { probeKey, seriesKey } from "@/lib/findings/series";
import type { Accuracy, Control, ControlMode } from "@/lib/findings/trust/controls";
import { CHECK_TEXTS } from "@/lib/findings/trust/report";
import type { ShownCheck, ShownTrust, Some } from "@/lib/findings/trust/shown";
import { type Check, isBroken, type Result } from "@/lib/findings/trust/types";
import { FindingsLink } from "./findings-link";
import { ItemSpread } from "./item-spread";
import { PhraseText } from "./phrase";

const MARKS = {
  concern: { Icon: TriangleAlert, name: "Concern", tone: "bg-warn-wash text-warn" },
  clear: { Icon: Tick, name: "Clear", tone: "bg-pass-wash text-pass" },
  "partly checked": { Icon: Contrast, name: "Partly checked", tone: "bg-hover text-ink" },
  unchecked: { Icon: CircleHelp, name: "Could not be checked", tone: "bg-hover text-muted" },
  "not run": { Icon: CircleDashed, name: "Not run", tone: "bg-hover text-muted" },
};

function StatusMark({ status }: { status: Check["status"] }) {
  const { Icon, name, tone } = MARKS[status];
  return (
    <span
      className={clsx("inline-flex items-center gap-1 align-middle rounded px-1.5 py-0.5 text-xs font-medium", tone)}
    >
      <Icon />
      {name}
    </span>
  );
}

const STATUS_WORDS: Record<Result["status"], string> = {
  concern: "with a concern",
  clear: "clear",
  unchecked: "not checked",
  "not run": "not run",
};

type Evidence = (result: Result) => ReactNode;

const MOST_AT_ONCE = 30;

interface ResultsProps {
  results: Result[];
  /** How many there are, with those that the page was not given. */
  total: number;
  /** How many to show before the reader asks for more. */
  first: number;
  label?: string;
  evidence?: Evidence;
}

function Results({ results, total, first, label, evidence }: ResultsProps) {
  const [shown, setShown] = useState(first);
  const left = total - Math.min(shown, results.length);
  return (
    <ul className="space-y-2">
      {results.slice(0, shown).map((result) => (
        <li
          key={JSON.stringify([result.at, result.phrase])}
          className="grid gap-x-4 wrap-anywhere sm:grid-cols-[15rem_1fr]"
        >
          <span className="font-medium">
            {coordinateEntries(result.at).length > 0 ? <SeriesLabel at={result.at} /> : "The whole study"}
          </span>
          <div className="min-w-0 space-y-2">
            <p>
              <PhraseText phrase={result.phrase} />
            </p>
            {evidence?.(result)}
          </div>
        </li>
      ))}
      {left > 0 && (
        <li>
          {shown >= results.length ? (
            <span className="text-muted">And {formatCount(left)} more. Filter by model or probe to see them.</span>
          ) : (
            <button className="link" onClick={() => setShown(shown + MOST_AT_ONCE)}>
              {shown === 0 ? `Show the ${label ?? "results"}` : `Show more (${formatCount(left)} left)`}
            </button>
          )}
        </li>
      )}
    </ul>
  );
}

interface Props {
  check: ShownCheck;
  /** Shown under each concern. */
  evidence?: Evidence;
  children?: ReactNode;
}

/** Open where it has a concern, and otherwise one line. */
function CheckSection({ check, evidence, children }: Props) {
  const { title, about } = CHECK_TEXTS[check.kind];
  const groups = check.groups.map((group) => ({
    ...group,
    label: `${formatCount(group.total)} ${STATUS_WORDS[group.status]}`,
  }));
  return (
    <details id={check.kind} aria-label={title} open={check.status === "concern"} className="scroll-mt-14">
      <summary className="px-4 py-2">
        <span className="mr-2 font-semibold">{title}</span> <StatusMark status={check.status} />
        {groups.length > 1 && <span className="ml-2 text-muted">{groups.map(({ label }) => label).join(", ")}</span>}
      </summary>
      <div className="space-y-2 px-4 pb-3">
        <p className="text-muted">{about}</p>
        {groups.map(({ status, first, total, label }) =>
          status === "concern" ? (
            <div key={status} className="border-l-2 border-warn pl-3">
              <Results results={first} total={total} first={3} evidence={evidence} />
            </div>
          ) : (
            <Results key={status} results={first} total={total} first={0} label={label} />
          ),
        )}
        {children}
      </div>
    </details>
  );
}

function Count({ part, verdict }: { part: Accuracy | undefined; verdict: Verdict }) {
  if (!part) return <td className="text-right text-xs text-muted">not run</td>;
  return (
    <td className="text-right whitespace-nowrap">
      <FindingsLink page="trials" view={{ verdict, cell: part.at }}>
        {part.estimate ? `${formatCount(part.passed)}/${formatCount(part.n)}` : "none scored"}
      </FindingsLink>
      <span className="block text-xs text-muted">{part.estimate && formatBounds(part.estimate)}</span>
      <span className="block text-xs text-muted">{uncounted(part)}</span>
    </td>
  );
}

function columnsOf(controls: Control[], split: "byLength" | "byComposition", by: Dimension[]) {
  const places = new Map(controls.flatMap((control) => control[split]).map(({ at }) => [coordinatesKey(at, by), at]));
  return [...places]
    .sort(([, a], [, b]) => compareCoordinates(by, a, b))
    .map(([key, { length, unit, composition = "" }]) => ({
      key: split + key,
      label: length === undefined ? valueLabel("composition", composition) : coordinatesLabel({ length, unit }),
      of: (control: Control) => control[split].find(({ at }) => coordinatesKey(at, by) === key),
    }));
}

/** The controls that were run, by length and by composition. */
function ControlTable({ run, title, verdict }: { run: Some<Control>; title: string; verdict: Verdict }) {
  const { first: controls, total } = run;
  const compositions = columnsOf(controls, "byComposition", ["composition"]);
  const columns = [...columnsOf(controls, "byLength", ["unit", "length"]), ...(compositions[1] ? compositions : [])];
  return (
    <div className="overflow-x-auto">
      <table className="data-table" aria-label={title}>
        <caption className="caption-bottom pt-1.5 text-left text-xs text-muted">
          Passes of scored trials, with 95% bounds in percent, by length{compositions[1] && " and then by composition"}.
          {total > controls.length &&
            ` These are the first ${controls.length} of ${formatCount(total)}: filter by model or probe for the rest.`}
        </caption>
        <thead>
          <tr>
            <th scope="col">Model and probe</th>
            <th scope="col">Result</th>
            {[{ key: "", label: "All" }, ...columns].map(({ key, label }) => (
              <th key={key} scope="col" className="text-right">
                {displayLine(label)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {controls.map((control) => (
            <tr key={probeKey(control.at)}>
              <th scope="row" className="whitespace-nowrap">
                <SeriesLabel at={{ model: control.at.model, probe: control.at.probe }} />
              </th>
              <td className={clsx(isBroken(control) && "font-medium text-fail")}>
                {control.status}
                {control.mode === "absent" && (
                  <span className="block text-xs font-normal whitespace-nowrap text-muted">
                    chance {control.chance ?? "unknown"}
                  </span>
                )}
              </td>
              <Count part={control} verdict={verdict} />
              {columns.map(({ key, of }) => (
                <Count key={key} part={of(control)} verdict={verdict} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const ORDER: Check["status"][] = ["concern", "partly checked", "unchecked", "not run", "clear"];

export function TrustChecks({ trust: { verdict, checks, controls, spreads, repeats, splits } }: { trust: ShownTrust }) {
  if (!checks) return <p>No counted trial matches this view, so there is nothing to check.</p>;

  function table(mode: ControlMode) {
    if (controls[mode].total === 0) return <p>This control was not run, so nothing is known of it.</p>;
    return <ControlTable run={controls[mode]} title={`Controls with mode ${mode}`} verdict={verdict} />;
  }
  function itemsOf({ at }: Result) {
    const spread = spreads.find((series) => seriesKey(series.at) === seriesKey(at));
    return spread && <ItemSpread spread={spread} />;
  }
  function remedyOf({ phrase }: Result) {
    const split = splits.find(({ sentence }) => phrase.includes(sentence));
    return split && <MakeFactor factor={split.factor} />;
  }
  const evidence: Partial<Record<Check["kind"], Evidence>> = { items: itemsOf, split: remedyOf };
  const leads: Partial<Record<Check["kind"], ReactNode>> = {
    leak: table("absent"),
    counterfactual: table("counterfactual"),
    repeats: repeats.map((text) => <p key={text}>{text}</p>),
  };

  const inOrder = checks.toSorted((a, b) => ORDER.indexOf(a.status) - ORDER.indexOf(b.status));
  return (
    <div className="divide-y rounded-lg border">
      {inOrder.map((check) => (
        <CheckSection key={check.kind} check={check} evidence={evidence[check.kind]}>
          {leads[check.kind]}
        </CheckSection>
      ))}
    </div>
  );
}
