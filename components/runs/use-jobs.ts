import useSWR from "swr";
import { useStudy } from "@/components/studies/study-context";
import { getJson } from "@/components/ui/request";
import { isActive } from "@/lib/core/job";
import { apiLink } from "@/lib/core/links";
import type { Configured, Job } from "@/lib/runs/jobs/jobs";

const BUSY_POLL_MS = 1000;
/** So that a colleague's job shows up. */
const IDLE_POLL_MS = 4000;

const pollMs = (latest?: { jobs: Job[] }) => (latest?.jobs.some(isActive) ? BUSY_POLL_MS : IDLE_POLL_MS);

/** The study's jobs. Their progress is no change to the study, so it is asked for apart. */
export function useJobs(loaded?: Job[]) {
  const { slug } = useStudy();
  const { data, error, mutate } = useSWR<{ jobs: Job[] }, Error>(apiLink(slug, "jobs"), getJson, {
    fallbackData: loaded && { jobs: loaded },
    refreshInterval: pollMs,
    dedupingInterval: BUSY_POLL_MS / 2,
    onErrorRetry: (_error, _key, _config, retry) => setTimeout(() => void retry(), BUSY_POLL_MS),
  });
  return { jobs: data?.jobs ?? [], failure: error, refresh: () => mutate() };
}

/** The models and plans that an admin may pick. */
export function useConfigured() {
  return useSWR<Configured, Error>("/api/v1/configuration", getJson, { revalidateOnFocus: false });
}
