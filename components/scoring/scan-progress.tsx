import { send } from "@/components/ui/request";
import { formatCount, plural } from "@/lib/core/format";
import { readProgress } from "@/lib/core/reply";
import { type ScanProgress, scanProgressSchema } from "@/lib/scoring/rescore-report";

/** Asks a route that reads many answers, and follows it to its result. */
export async function scan(url: string, init: RequestInit, onProgress: (progress: ScanProgress) => void) {
  const headers = new Headers(init.headers);
  headers.set("accept", "application/x-ndjson");
  return readProgress(await send(url, { ...init, headers }), (step) => onProgress(scanProgressSchema.parse(step)));
}

export function ScanProgressBar({ progress }: { progress: ScanProgress | null }) {
  return (
    <p className="flex items-center gap-2 text-muted tabular-nums">
      <progress
        aria-label="Answers read"
        className="h-1.5 w-32 accent-accent"
        value={progress?.done}
        max={progress?.total}
      />
      {progress ? `Read ${formatCount(progress.done)} of ${plural(progress.total, "answer")}` : "Reading the answers…"}
    </p>
  );
}
