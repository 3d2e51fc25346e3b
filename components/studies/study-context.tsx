"use client";

import { useRouter } from "next/navigation";
import { createContext, type ReactNode, use, useEffect, useMemo, useState } from "react";
import useSWR from "swr";
import { useViewer } from "@/components/access/viewer";
import { getJson } from "@/components/ui/request";
import { uiLink } from "@/lib/core/links";
import type { StudySummary } from "@/lib/core/study";

const POLL_MS = 2000;

interface LiveStudy extends StudySummary {
  /** Why the last look for changes failed, in which case what is shown may be out of date. */
  failure: Error | undefined;
  /** Looks for changes now, as after a write. */
  refresh: () => Promise<unknown>;
  /** Stops or resumes the looking, so that a page which deletes the study is not redrawn as "not found" before it leaves. */
  watch: (watching: boolean) => void;
}

const StudyContext = createContext<LiveStudy | null>(null);

/** Watches the study's change sequence, and redraws the page whenever it advances or the viewer's role changes. */
export function StudyProvider({ study, children }: { study: StudySummary; children: ReactNode }) {
  const router = useRouter();
  const [watching, watch] = useState(true);
  const polled = useSWR<{ sequence: number; can: string[] }, Error>(
    watching ? uiLink(study.slug, "sequence") : null,
    getJson,
    {
      refreshInterval: POLL_MS,
      dedupingInterval: POLL_MS / 2,
      onErrorRetry: (_error, _key, _config, retry) => setTimeout(() => void retry(), POLL_MS),
    },
  );
  const sequence = Math.max(polled.data?.sequence ?? 0, study.sequence);
  const drawnFor = useViewer().can.join();
  const can = polled.data?.can.join() ?? drawnFor;
  useEffect(() => {
    if (sequence > study.sequence || can !== drawnFor) router.refresh();
  }, [router, sequence, study.sequence, can, drawnFor]);

  const { mutate, error: failure } = polled;
  const live = useMemo(
    () => ({ ...study, sequence, failure, refresh: () => mutate(), watch }),
    [study, sequence, failure, mutate],
  );
  return <StudyContext value={live}>{children}</StudyContext>;
}

export function useStudy(): LiveStudy {
  const study = use(StudyContext);
  if (!study) throw new Error("useStudy needs a StudyProvider");
  return study;
}
