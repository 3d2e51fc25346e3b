"use client";

import { useRouter } from "next/navigation";
import { useState } from "react";
import { accuracyDrawing } from "@/components/heatmap/cell-face";
import { HeatmapGrid } from "@/components/heatmap/heatmap-grid";
import { useStudy } from "@/components/studies/study-context";
import { Notice } from "@/components/ui/notice";
import { plural } from "@/lib/core/format";
import { isActive } from "@/lib/core/job";
import { heatmapLink } from "@/lib/core/links";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { canResume, type Job, type JobMap } from "@/lib/runs/jobs/jobs";
import { JobCard } from "./job-card";
import { useJobs } from "./use-jobs";

const DRAWING = accuracyDrawing({ ...DEFAULT_VIEW, color: "accuracy" });

function FillingMap({ map: { grid, titles, run } }: { map: JobMap }) {
  const { slug } = useStudy();
  const router = useRouter();
  if (!("cells" in grid)) return null;
  return (
    <div className="isolate max-h-[60dvh] overflow-auto">
      <HeatmapGrid
        grid={grid}
        label="Accuracy so far"
        titles={titles}
        drawing={DRAWING}
        selected={null}
        onSelect={(cell) => router.push(heatmapLink(slug, { filters: { run: [run] }, cell }))}
      />
    </div>
  );
}

export function JobList({ loaded, map }: { loaded: Job[]; map: JobMap | null }) {
  const { jobs, failure } = useJobs(loaded);
  // A job that the reader has watched stays in view when it ends.
  const [watched, setWatched] = useState<number[]>([]);
  const unseen = jobs.filter((job) => isActive(job) && !watched.includes(job.id));
  if (unseen.length > 0) setWatched([...watched, ...unseen.map(({ id }) => id)]);
  if (jobs.length === 0) return null;

  const newest = jobs.toSorted((a, b) => b.id - a.id);
  const inView = newest.filter((job, place) => watched.includes(job.id) || (place === 0 && canResume(job)));
  const earlier = newest.filter((job) => !inView.includes(job));
  return (
    <section id="jobs" aria-label="Jobs" className="space-y-3">
      <h2 className="sr-only">Jobs</h2>
      {failure && jobs.some(isActive) && <Notice>{failure.message} The progress shown may be out of date.</Notice>}
      {inView.map((job) => (
        <JobCard key={job.id} job={job}>
          {map?.job === job.id && <FillingMap map={map} />}
        </JobCard>
      ))}
      {earlier.length > 0 && (
        <details className="space-y-3">
          <summary className="text-muted">{plural(earlier.length, "earlier job")}</summary>
          {earlier.map((job) => (
            <JobCard key={job.id} job={job} />
          ))}
        </details>
      )}
    </section>
  );
}
