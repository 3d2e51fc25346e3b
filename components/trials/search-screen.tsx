"use client";

import { useEffect, useState } from "react";
import { useStudy } from "@/components/studies/study-context";
import { EmptyState } from "@/components/ui/empty-state";
import { ErrorText } from "@/components/ui/notice";
import { send } from "@/components/ui/request";
import type { TrialPage } from "@/lib/core/answer";
import { formatCount, plural } from "@/lib/core/format";
import { uiLink } from "@/lib/core/links";
import { readProgress } from "@/lib/core/reply";
import type { FactorValues } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import type { SearchProgress } from "@/lib/trials/trial";
import { AnswersScreen } from "./answers-screen";

interface Search extends SearchProgress {
  state: "searching" | "stopped" | "done" | "failed";
  error?: string;
}

const STARTED: Search = { state: "searching", searched: 0, of: 0, found: 0, trials: [], next: null };

/** Follows the search at `url`. It starts again when the study's sequence advances, unless the reader has stopped it. */
function useSearch(url: string, sequence: number) {
  const [attempt, setAttempt] = useState({ url, number: 0, stoppedAt: -1 });
  if (attempt.url !== url) setAttempt({ url, number: attempt.number + 1, stoppedAt: -1 });
  const stopped = attempt.stoppedAt >= 0;
  const key = `${attempt.number} ${stopped ? attempt.stoppedAt : sequence}`;
  const [latest, setLatest] = useState({ key, search: STARTED });

  useEffect(() => {
    if (stopped) return;
    const leaving = new AbortController();
    let search = STARTED;
    function update(changes: Partial<Search>) {
      search = { ...search, ...changes };
      if (!leaving.signal.aborted) setLatest({ key, search });
    }
    send(url, { signal: leaving.signal })
      .then((reply) =>
        readProgress<SearchProgress, TrialPage>(reply, (step) =>
          update({ ...step, trials: [...search.trials, ...step.trials] }),
        ),
      )
      .then(
        ({ trials, next }) => update({ state: "done", trials, next }),
        (error: unknown) => update({ state: "failed", error: error instanceof Error ? error.message : String(error) }),
      );
    return () => leaving.abort();
  }, [url, key, stopped]);

  const current = latest.key === key ? latest.search : STARTED;
  const search: Search = stopped ? { ...current, state: "stopped" } : current;
  return {
    search,
    stop: () => setAttempt({ ...attempt, stoppedAt: sequence }),
    restart: () => setAttempt({ url, number: attempt.number + 1, stoppedAt: -1 }),
  };
}

function statusText({ state, searched, of, found, trials }: Search, { cursor }: View): string {
  if (state === "searching" && of === 0) return "Searching…";
  const shown = found > trials.length ? `, ${formatCount(trials.length)} shown` : "";
  const matches = `${formatCount(found)} found${cursor === null ? "" : " from this page on"}${shown}`;
  if (state === "done") return `Searched ${plural(searched, "answer")}: ${matches}`;
  return `${state === "searching" ? "Searched" : "Stopped after"} ${formatCount(searched)} of ${plural(of, "answer")}: ${matches}`;
}

/** The answers page for a search that is too long to wait for. */
export function SearchScreen({ view, values, notices }: { view: View; values: FactorValues; notices: string[] }) {
  const { slug, sequence } = useStudy();
  const { search, stop, restart } = useSearch(uiLink(slug, "search", view), sequence);
  const { state, trials, next } = search;
  const searching = state === "searching";
  const total = state === "done" && view.cursor === null ? search.found : null;
  const status = total === null && (
    <>
      {state !== "done" && (
        <button className="button" onClick={searching ? stop : restart}>
          {searching ? "Stop" : "Search again"}
        </button>
      )}
      {searching && (
        <progress
          aria-label="Answers searched"
          className="h-1.5 w-32 accent-accent"
          value={search.searched}
          max={search.of || 1}
        />
      )}
      <p role="status" aria-busy={searching} className="tabular-nums">
        {statusText(search, view)}
      </p>
      <ErrorText>{search.error}</ErrorText>
    </>
  );
  const empty =
    total !== null ? null : (
      <EmptyState title={state === "done" ? "No further answers match" : "No match so far"}>
        {searching && <p>Matches appear here as they are found.</p>}
        {!searching && next !== null && <p>The next page goes on from where the search stopped.</p>}
      </EmptyState>
    );
  return (
    <AnswersScreen
      page={{ trials, total, next }}
      values={values}
      notices={notices}
      search={{ status, empty, running: searching }}
    />
  );
}
