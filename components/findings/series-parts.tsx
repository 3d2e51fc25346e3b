import { clsx } from "clsx";
import { EmptyState } from "@/components/ui/empty-state";
import { Term } from "@/components/ui/term";
import { formatBounds, formatCount, percent } from "@/lib/core/format";
import type { View } from "@/lib/core/view";
import { isAlarm, KIND_NAMES } from "@/lib/findings/sentences";
import type { FindingKind, Scored } from "@/lib/findings/types";
import { PhraseText } from "./phrase";

export function KindTerm({ kind }: { kind: FindingKind | null }) {
  return (
    <span
      className={clsx(
        "shrink-0 rounded px-1.5 py-0.5 text-xs font-medium whitespace-nowrap",
        isAlarm(kind) ? "bg-fail-wash text-fail" : "bg-wash text-muted",
      )}
    >
      <Term name={kind ?? "noFinding"}>{kind ? KIND_NAMES[kind] : "No finding"}</Term>
    </span>
  );
}

export function NoSeries() {
  return (
    <EmptyState title="No series to show">
      <p>No scored trial with the needle present matches this view. Remove a filter, or try another verdict.</p>
    </EmptyState>
  );
}

/** An accuracy with its bounds, and its count as a link to the answers. */
export function ScoredLink({ scored: { estimate, passed, n }, answers }: { scored: Scored; answers: Partial<View> }) {
  return (
    <span className="whitespace-nowrap">
      {percent(estimate.accuracy)}% <span className="text-muted">{formatBounds(estimate)}</span>{" "}
      <PhraseText phrase={[{ text: `${formatCount(passed)} of ${formatCount(n)}`, answers }]} />
    </span>
  );
}
