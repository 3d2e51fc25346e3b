import { Term } from "@/components/ui/term";
import type { StudySummary } from "@/lib/core/study";

export function SimulatedBadge({ study }: { study: Pick<StudySummary, "trials" | "simulatedTrials" | "threads"> }) {
  const simulated = study.simulatedTrials + study.threads.simulated;
  if (simulated === 0) return null;
  return (
    <span className="relative rounded bg-warn-wash px-1.5 py-0.5 text-xs font-medium whitespace-nowrap text-warn">
      <Term name="simulated">
        {simulated < study.trials + study.threads.all ? "Partly simulated data" : "Simulated data"}
      </Term>
    </span>
  );
}
