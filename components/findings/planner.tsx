import { SeriesLabel } from "@/components/studies/names";
import { formatCount, percent, plural } from "@/lib/core/format";
import { trialsToDetect } from "@/lib/core/stats/detectable-drop";
import type { Verdict } from "@/lib/core/trial";
import { trialsNeeded } from "@/lib/findings/precision";
import { seriesKey } from "@/lib/findings/series";
import type { Finding } from "@/lib/findings/types";
import { FindingsLink } from "./findings-link";

const MOST_LISTED = 300;

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function Planner({
  study,
  verdict,
  findings,
  margin,
}: {
  study: string;
  verdict: Verdict;
  findings: Finding[];
  margin: number;
}) {
  const rows = findings.map((series) => ({ series, plan: trialsNeeded(series, margin / 100) }));
  const needs = rows.flatMap(({ plan }) => plan ?? []);
  const sum = (field: "trials" | "tokens") => needs.reduce((total, plan) => total + (plan[field] ?? 0), 0);
  return (
    <>
      <p role="status" className="max-w-3xl leading-relaxed">
        <strong className="font-semibold">
          {needs.length === 0 ? "No series would be settled by more trials" : plural(sum("trials"), "more trial")}
          {sum("tokens") > 0 && `, about ${compact.format(sum("tokens"))} input tokens,`}
          {needs.length > 0 && ` would settle ${plural(needs.length, "series", "series")}`}.
        </strong>{" "}
        <span className="text-muted">
          That gives each length an 80% chance of excluding the drop, if there is none and accuracy stays where it is.
          To see such a drop from 100% as at least one failure takes only{" "}
          {plural(trialsToDetect(margin / 100), "trial")} in a cell.
        </span>
      </p>
      <div tabIndex={0} className="overflow-x-auto">
        <table className="data-table whitespace-nowrap [&_td]:text-right [&_thead_th+th]:text-right">
          <thead>
            <tr>
              {["Series", "Trials now", "Drop not excluded", "Needed at each length", "More trials", "More tokens"].map(
                (name) => (
                  <th key={name}>{name}</th>
                ),
              )}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_LISTED).map(({ series: { at, total, drop }, plan }) => (
              <tr key={seriesKey(at)}>
                <th className="normal-nums">
                  <SeriesLabel at={at} />
                </th>
                <td>
                  <FindingsLink page="trials" view={{ verdict, cell: at }}>
                    {formatCount(total.n)}
                  </FindingsLink>
                </td>
                <td>{drop && `${percent(Math.max(0, drop.upper))} points`}</td>
                {plan ? (
                  <>
                    <td>{formatCount(plan.perLength)}</td>
                    <td>{formatCount(plan.trials)}</td>
                    <td>{plan.tokens === null ? "not in tokens" : compact.format(plan.tokens)}</td>
                  </>
                ) : (
                  <td colSpan={3} className="text-muted">
                    None needed
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > MOST_LISTED && (
        <p className="text-muted">These are the first {MOST_LISTED} series. Filter to see the rest.</p>
      )}
    </>
  );
}
