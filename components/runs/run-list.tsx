"use client";

import { clsx } from "clsx";
import { usePathname, useRouter } from "next/navigation";
import { useTransition } from "react";
import { LoadingBar } from "@/components/ui/loading-bar";
import { PageSection } from "@/components/ui/page-section";
import { Pager } from "@/components/ui/pager";
import { RUNS_PER_PAGE } from "@/lib/core/run";
import type { ShownRun } from "@/lib/runs/runs";
import { RUN_COLUMNS, RunRow } from "./run-row";

export function RunList({ runs, total, page }: { runs: ShownRun[]; total: number; page: number }) {
  const router = useRouter();
  const path = usePathname();
  const [pending, startLoading] = useTransition();
  const turnTo = (to: number) => startLoading(() => router.push(to === 1 ? path : `${path}?page=${to}`));
  return (
    <PageSection
      title="Runs"
      about="Accuracy is with the needle present, under the reviewed verdict, with 95% bounds. Change is against the five runs before, in the cells that both have."
    >
      {pending && <LoadingBar />}
      <div className="rounded-lg border px-4">
        <div aria-hidden className={clsx(RUN_COLUMNS, "caption border-b py-1.5 text-right max-md:hidden")}>
          <span className="text-left">Run</span>
          <span>Trials</span>
          <span>Accuracy</span>
          <span>Change</span>
          <span>Cost</span>
        </div>
        <ul className="divide-y">
          {runs.map((run) => (
            <RunRow key={run.id} run={run} />
          ))}
        </ul>
      </div>
      <Pager things="runs" page={page} size={RUNS_PER_PAGE} total={total} onChange={turnTo} />
    </PageSection>
  );
}
