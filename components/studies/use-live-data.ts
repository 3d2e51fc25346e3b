import useSWR, { preload } from "swr";
import { getJson, useAction } from "@/components/ui/request";
import { useStudy } from "./study-context";

/** A reply that the server put in the page, which saves asking for it. */
export interface Loaded<T> {
  url: string;
  sequence: number;
  data: T;
}

/** Sends the request that `useLiveData` is about to make, so that the server works while the browser draws. */
export function preloadLiveData(url: string, sequence: number): void {
  // The hook takes over the request, and reports its failure.
  preload([url, sequence], () => getJson(url)).catch(() => undefined);
}

/** A route's reply, cached under the study's sequence so that no count outlives a change. */
export function useLiveData<T>(url: string | null, loaded?: Loaded<T> | null) {
  const { sequence } = useStudy();
  const current = loaded?.url === url && loaded.sequence >= sequence ? loaded.data : undefined;
  const { data, error, isLoading } = useSWR<T, Error>(
    url !== null && current === undefined ? [url, sequence] : null,
    () => getJson<T>(url ?? ""),
    { keepPreviousData: true, revalidateIfStale: false, revalidateOnFocus: false },
  );
  return { data: current ?? data ?? (loaded?.url === url ? loaded.data : undefined), error, isLoading };
}

/** Runs a write to the study, then has the page catch up. */
export function useSave() {
  const { run, running, error } = useAction(useStudy().refresh);
  return { save: run, saving: running, error };
}
