import { SeriesLabel } from "@/components/studies/names";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { pageLink } from "@/lib/core/links";
import type { Verdict } from "@/lib/core/trial";
import { seriesKey } from "@/lib/findings/series";
import type { SeriesKey } from "@/lib/findings/types";

const MOST_OFFERED = 24;

/** For a link that names no series, or several. */
export function SeriesChoice({ slug, verdict, matches }: { slug: string; verdict: Verdict; matches: SeriesKey[] }) {
  return (
    <EmptyState title={matches.length > 0 ? "Choose a series" : "No such series"}>
      <p>
        {matches.length > 0
          ? "This link fits more than one model, probe, variant or unit."
          : "This study has no scored trials with the needle present for what this link names."}
      </p>
      {matches.slice(0, MOST_OFFERED).map((at) => (
        <Link key={seriesKey(at)} className="link" href={pageLink(slug, "findings/series", { verdict, cell: at })}>
          <SeriesLabel at={at} />
        </Link>
      ))}
      <Link className="button" href={pageLink(slug, "findings", { verdict })}>
        See all findings
      </Link>
    </EmptyState>
  );
}
