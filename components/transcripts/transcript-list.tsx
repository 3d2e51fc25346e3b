import { ArrowDown } from "lucide-react";
import { Link } from "@/components/ui/link";
import { displayLine } from "@/lib/core/text";
import {
  lengthChoice,
  transcriptLink,
  type TranscriptSort,
  type TranscriptView,
} from "@/lib/transcripts/figures/params";
import type { TranscriptLine } from "@/lib/transcripts/figures/reply";
import { COLUMNS, columnsFor } from "@/lib/transcripts/figures/tables";
import { nameOf } from "@/lib/transcripts/figures/words";

interface Props {
  study: string;
  view: TranscriptView;
  lines: TranscriptLine[];
  /** Without it the headings do not sort. */
  sortLink?: (sort: TranscriptSort) => string;
}

export function TranscriptList({ study, view, lines, sortLink }: Props) {
  const columns = columnsFor(view.sort);
  return (
    <div className="relative overflow-x-auto">
      <table className="data-table">
        <thead>
          <tr>
            <th scope="col">Transcript</th>
            {columns.map((sort) => {
              const sorted = sortLink && sort === view.sort;
              return (
                <th key={sort} scope="col" className="text-right" aria-sort={sorted ? "descending" : undefined}>
                  {sortLink ? (
                    <Link
                      href={sortLink(sort)}
                      scroll={false}
                      className={`inline-flex items-center gap-1 hover:text-ink ${sorted ? "text-ink" : ""}`}
                    >
                      {COLUMNS[sort].heading} {sorted && <ArrowDown />}
                    </Link>
                  ) : (
                    COLUMNS[sort].heading
                  )}
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {lines.map((line) => (
            <tr key={line.id} className="hover:bg-wash">
              <th scope="row" className="min-w-56 wrap-anywhere">
                <Link href={transcriptLink(study, line.id, lengthChoice(view))} className="link">
                  {displayLine(nameOf(line))}
                </Link>
                <div className="text-xs text-muted">
                  {displayLine([line.agent, line.model, line.title && line.project].filter(Boolean).join(" · "))}
                </div>
              </th>
              {columns.map((sort) => (
                <td key={sort} className="text-right whitespace-nowrap">
                  {COLUMNS[sort].text(line) || <span className="text-muted">–</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
