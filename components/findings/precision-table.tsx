import { Fragment } from "react";
import { Link } from "@/components/ui/link";
import { Term } from "@/components/ui/term";
import { formatBounds, formatCount, percent } from "@/lib/core/format";
import { answersLink } from "@/lib/core/links";
import type { View } from "@/lib/core/view";
import type { Precision, PrecisionRow } from "@/lib/findings/precision";

function Figures({ of, href }: { of: Precision; href: string }) {
  return (
    <>
      <td className="border-l">
        <Link className="link" href={href}>
          {formatCount(of.n - of.passed)} of {formatCount(of.n)}
        </Link>
      </td>
      <td>
        {percent(of.failureCeiling, of.failureCeiling < 0.1 ? 2 : 1)}%
        {of.estimate && (
          <span className="text-muted"> ({percent(1 - of.estimate.lower, of.failureCeiling < 0.1 ? 2 : 1)})</span>
        )}
      </td>
    </>
  );
}

export function PrecisionTable({ study, view, rows }: { study: string; view: View; rows: PrecisionRow[] }) {
  return (
    <div tabIndex={0} className="overflow-x-auto">
      <table className="data-table whitespace-nowrap [&_td]:text-right [&_thead_th]:text-right">
        <thead>
          <tr>
            <td colSpan={2} />
            {["All its trials", "Its smallest cell", "Its median cell", "Its largest cell"].map((name) => (
              <th key={name} colSpan={3} className="border-l text-center!">
                {name}
              </th>
            ))}
          </tr>
          <tr>
            <th className="text-left!">Model</th>
            <th>Cells</th>
            {["overall", "smallest", "median", "largest"].map((part) => (
              <Fragment key={part}>
                <th className="border-l">Failures</th>
                <th>
                  <Term name="failureCeiling">Ceiling</Term>
                </th>
                <th>
                  {part === "overall" ? (
                    <Term name="bounds">Accuracy</Term>
                  ) : (
                    <Term name="detectableDrop">Detects</Term>
                  )}
                </th>
              </Fragment>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ model, cells, overall, smallest, median, largest }) => (
            <tr key={model ?? ""} className={model === null ? "font-medium" : undefined}>
              <th className="normal-nums">{model ?? "All models"}</th>
              <td>{formatCount(cells)}</td>
              <Figures of={overall} href={answersLink(study, { ...view, cell: model === null ? null : { model } })} />
              <td>{overall.estimate && `${percent(overall.estimate.accuracy)}% ${formatBounds(overall.estimate)}`}</td>
              {[smallest, median, largest].map((cell, index) => (
                <Fragment key={index}>
                  <Figures of={cell} href={answersLink(study, { ...view, cell: cell.at })} />
                  <td>{percent(cell.detectableDrop)}</td>
                </Fragment>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
