import { Suspense } from "react";
import { Command } from "@/components/ui/command";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { formatTime, plural } from "@/lib/core/format";
import { pageLink } from "@/lib/core/links";
import { onlyTranscripts, type StudySummary } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { SimulatedBadge } from "./simulated-badge";

export interface ListedStudy extends StudySummary {
  lastRun: { label: string; at: Date } | undefined;
  /** Null if it could not be worked out. */
  finding: Promise<string | null>;
}

async function Finding({ study }: { study: ListedStudy }) {
  const sentence = await study.finding;
  return (
    <p className="wrap-anywhere">
      <Link
        href={pageLink(study.slug, onlyTranscripts(study) ? "transcripts" : "findings")}
        className="relative hover:underline"
      >
        {displayLine(sentence ?? "Its finding could not be worked out. Open Findings to try again.")}
      </Link>
    </p>
  );
}

/** A run that nobody named is labelled with its time, which is not worth saying twice. */
function lastRunText({ label, at }: { label: string; at: Date }): string {
  const time = formatTime(at.toISOString());
  return label.startsWith(time.slice(0, 10)) ? time : `${displayLine(label)}, ${time}`;
}

function holdingsText(study: StudySummary): string {
  const { all, subagents } = study.threads;
  return [
    ...(onlyTranscripts(study) ? [] : [plural(study.trials, "trial"), plural(study.models, "model")]),
    ...(all > subagents ? [plural(all - subagents, "transcript")] : []),
    ...(subagents > 0 ? [plural(subagents, "subagent")] : []),
  ].join(" · ");
}

export function StudyList({ studies }: { studies: ListedStudy[] }) {
  if (studies.length === 0) {
    return (
      <div className="rounded-lg border">
        <EmptyState title="No studies yet">
          <p>Import a spreadsheet, an eval tool’s logs or your own script’s output, and it will be listed here.</p>
        </EmptyState>
      </div>
    );
  }
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      {studies.map((study) => (
        <li key={study.slug} className="relative space-y-1 px-4 py-3 hover:bg-wash">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <Link
              href={pageLink(study.slug, onlyTranscripts(study) ? "transcripts" : "")}
              className="text-[0.9375rem] font-medium after:absolute after:inset-0"
            >
              {study.title ?? study.slug}
            </Link>
            <SimulatedBadge study={study} />
          </div>
          <Suspense fallback={<p className="animate-pulse text-muted">Working out its finding…</p>}>
            <Finding study={study} />
          </Suspense>
          {study.description && <p className="text-muted">{study.description}</p>}
          <p className="text-xs wrap-anywhere text-muted tabular-nums">
            {holdingsText(study)}
            {study.openFlags > 0 && ` · ${plural(study.openFlags, "open flag")}`}
            {study.lastRun && ` · last run ${lastRunText(study.lastRun)}`}
          </p>
        </li>
      ))}
    </ul>
  );
}

const EXAMPLE =
  '{"model": "my-model", "probe": "A", "length": 20000, "position": "mid", "answer": "NX7F3A91C0DE", "outcome": "pass"}';

/** `server` is the address of a server that has sign-in. */
export function GettingStarted({ server }: { server: string | null }) {
  const remote = server ? ` --server ${server}` : "";
  return (
    <details className="space-y-3">
      <summary className="text-muted hover:text-ink">Import from a terminal</summary>
      <p>
        From a script, write one trial to a line. Only <code>model</code> is required.
      </p>
      <Command>{EXAMPLE}</Command>
      <p>
        Then import the file or its folder
        {server ? (
          <>
            , with a token from the Team page as <code>ROTMAP_TOKEN</code>
          </>
        ) : (
          ", with this server running or not"
        )}
        . Outside a checkout the command is plain <code>rotmap import</code>.
      </p>
      <Command>{`npm run -s rotmap -- import results.jsonl --study my-study${remote}`}</Command>
      <p>The logs of the paper “Is Context Rot Real?” (Jagtap, 2026) load as they are:</p>
      <Command>{`git clone https://github.com/sahiljagtap08/rot-tax ../rot-tax\nnpm run -s rotmap -- import ../rot-tax/results --study context-rot-paper${remote}`}</Command>
    </details>
  );
}
