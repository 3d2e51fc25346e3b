import { Term } from "@/components/ui/term";
import type { StudySummary } from "@/lib/core/study";

export function SimulatedBadge({ study }: { study: Pick<StudySummary, "trials" | "simulatedTrials"> }) {
  if (study.simulatedTrials === 0) return null;
  return (
    <span className="relative rounded bg-warn-wash px-1.5 py-0.5 text-xs font-medium whitespace-nowrap text-warn">
      <Term name="simulated">{study.simulatedTrials < study.trials ? "Partly simulated data" : "Simulated data"}</Term>
    </span>
  );
}
