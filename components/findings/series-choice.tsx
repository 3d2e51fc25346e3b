import { SeriesLabel } from "@/components/studies/names";
import { EmptyState } from "@/components/ui/empty-state";
import type { Verdict } from "@/lib/core/trial";
import { seriesKey } from "@/lib/findings/series";
import type { SeriesKey } from "@/lib/findings/types";
import { FindingsLink } from "./findings-link";

const MOST_OFFERED = 24;

/** For a link that names no series, or several. */
export function SeriesChoice({ slug, verdict, matches }: { slug: string; verdict: Verdict; matches: SeriesKey[] }) {
  return (
    <EmptyState title={matches.length > 0 ? "Choose a series" : "No such series"}>
      <p>
        {matches.length > 0
          ? "This link fits more than one series."
          : "This study has no scored trials with the needle present for what this link names."}
      </p>
      {matches.slice(0, MOST_OFFERED).map((at) => (
        <FindingsLink key={seriesKey(at)} page="findings/series" view={{ verdict, cell: at }}>
          <SeriesLabel at={at} />
        </FindingsLink>
      ))}
      <FindingsLink className="button" page="findings" view={{ verdict }}>
        See all findings
      </FindingsLink>
    </EmptyState>
  );
}
