import { Command } from "@/components/ui/command";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { plural } from "@/lib/core/format";
import { heatmapLink } from "@/lib/core/links";
import type { StudySummary } from "@/lib/core/study";
import { SimulatedBadge } from "./simulated-badge";

export function StudyList({ studies }: { studies: StudySummary[] }) {
  if (studies.length === 0) {
    return (
      <div className="rounded-lg border">
        <EmptyState title="No studies yet">
          <p>Load a trial log, and it will be listed here.</p>
        </EmptyState>
      </div>
    );
  }
  return (
    <ul className="divide-y overflow-hidden rounded-lg border">
      {studies.map((study) => (
        <li key={study.slug} className="relative space-y-1 px-4 py-3 hover:bg-wash">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <Link href={heatmapLink(study.slug)} className="text-[0.9375rem] font-medium after:absolute after:inset-0">
              {study.title ?? study.slug}
            </Link>
            <SimulatedBadge study={study} />
            <span className="ml-auto text-muted tabular-nums">
              {plural(study.trials, "trial")} · {plural(study.models, "model")}
              {study.openFlags > 0 && ` · ${plural(study.openFlags, "open flag")}`}
            </span>
          </div>
          {study.description && <p className="text-muted">{study.description}</p>}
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
    <section className="space-y-3">
      <h2 className="text-base font-semibold">Load your own</h2>
      <p>
        <Link href="/import" className="link">
          Drop your result files or their folder
        </Link>{" "}
        on the import page: a spreadsheet, an eval tool’s logs or your own script’s output. It shows how they are read,
        and the heatmap they give, before it stores anything.
      </p>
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
    </section>
  );
}
