import { SeriesLabel } from "@/components/studies/names";
import { Term } from "@/components/ui/term";
import type { Coordinates } from "@/lib/core/condition";
import { formatCount, percent } from "@/lib/core/format";
import type { Verdict } from "@/lib/core/trial";
import { type Precision, precisionRows } from "@/lib/findings/precision";
import { compareSeries } from "@/lib/findings/series";
import type { Finding } from "@/lib/findings/types";
import { FindingsLink } from "./findings-link";

const MOST_LISTED = 50;

const ceiling = (share: number) => percent(share, share < 0.1 ? 2 : 1);

function Figures({ of, cell, verdict }: { of: Precision; cell: Coordinates | null; verdict: Verdict }) {
  return (
    <td>
      <FindingsLink page="trials" view={{ verdict, cell }}>
        {formatCount(of.n - of.passed)} of {formatCount(of.n)} failed
      </FindingsLink>
      <span className="block text-xs text-muted">
        at most {ceiling(of.failureCeiling)}%{of.estimate && ` (${ceiling(1 - of.estimate.lower)})`}
        {of.detectableDrop !== null && `, would show a drop of ${percent(of.detectableDrop)}`}
      </span>
    </td>
  );
}

export function PrecisionTable({ findings, verdict }: { findings: Finding[]; verdict: Verdict }) {
  const cells = findings
    .toSorted((a, b) => compareSeries(a.at, b.at))
    .flatMap(({ at, lengths }) => lengths.map(({ length, passed, n }) => ({ at: { ...at, length }, passed, n })));
  const rows = precisionRows(cells);
  if (rows.length === 0) return null;
  return (
    <details className="open:space-y-2">
      <summary className="w-fit text-base font-semibold">How often could it fail?</summary>
      <p className="max-w-3xl text-muted">
        A wall of 100% proves only as much as its cells are large. A cell here is one probe at one length. “At most” is
        the <Term name="failureCeiling">ceiling on the failure rate</Term>, with the two-sided bound that Jagtap (2026)
        prints in brackets. Near 100%, the <Term name="detectableDrop">drop that would show</Term> is given in points.
      </p>
      <div tabIndex={0} className="overflow-x-auto">
        <table className="data-table whitespace-nowrap">
          <thead>
            <tr>
              {["Model", "All its trials", "Smallest cell", "Median cell", "Largest cell"].map((name) => (
                <th key={name} scope="col">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, MOST_LISTED).map(({ model, overall, smallest, median, largest }) => (
              <tr key={JSON.stringify(model)}>
                <th scope="row" className="normal-nums">
                  {model === null ? "All models" : <SeriesLabel at={{ model }} />}
                </th>
                <Figures of={overall} cell={model === null ? null : { model }} verdict={verdict} />
                {[smallest, median, largest].map((cell, index) => (
                  <Figures key={index} of={cell} cell={cell.at} verdict={verdict} />
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > MOST_LISTED && <p className="text-muted">These are the first {MOST_LISTED} models.</p>}
    </details>
  );
}
