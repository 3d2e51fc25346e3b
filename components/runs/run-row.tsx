"use client";

import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Allowed } from "@/components/access/viewer";
import { FileList } from "@/components/import/past-imports";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { Link } from "@/components/ui/link";
import { ErrorText, Notices } from "@/components/ui/notice";
import { getJson } from "@/components/ui/request";
import { compareLink } from "@/lib/core/compare-url";
import {
  formatBounds,
  formatCount,
  formatDollars,
  formatTime,
  percent,
  plural,
  points,
  uncounted,
} from "@/lib/core/format";
import { apiLink, heatmapLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import type { Check } from "@/lib/runs/check/check";
import { scoredText } from "@/lib/runs/check/text";
import type { ListedRun, ShownRun } from "@/lib/runs/runs";
import { EditRun } from "./edit-run";

export const RUN_COLUMNS = "grid grid-cols-2 gap-x-4 gap-y-1 md:grid-cols-[minmax(0,1fr)_5rem_10rem_9rem_8rem]";

/** Its name shows on a phone, where the list has no headings. */
function Figure({ name, below, children }: { name: string; below?: ReactNode; children: ReactNode }) {
  return (
    <div className="tabular-nums md:text-right">
      <p className="caption md:sr-only">{name}</p>
      <p>{children}</p>
      <p className="text-xs text-muted">{below}</p>
    </div>
  );
}

function Accuracy({ total }: Pick<ListedRun, "total">) {
  const { estimate, passed, n } = total;
  const counts = [estimate && `${formatCount(passed)} of ${formatCount(n)}`, uncounted(total)];
  return (
    <Figure name="Accuracy" below={counts.filter(Boolean).join(", ")}>
      {estimate && <span className="font-medium">{percent(estimate.accuracy)}% </span>}
      <span className="text-muted">{estimate ? formatBounds(estimate) : "none scored"}</span>
    </Figure>
  );
}

function Change({ check }: Pick<ListedRun, "check">) {
  if (check === null || check.drop === null) {
    return (
      <Figure name="Change" below={check && (check.baseline.length === 0 ? "no earlier run" : "no shared scored cell")}>
        <span className="text-muted">not compared</span>
      </Figure>
    );
  }
  const verdict = check.status === "failed" ? <strong className="text-fail">Regression</strong> : "no regression found";
  return (
    <Figure name="Change" below={verdict}>
      <span title={`The mean of ${plural(check.compared, "cell")}, against ${displayLine(check.baseline.join(", "))}`}>
        {points(-check.drop)} points
      </span>
    </Figure>
  );
}

function Cost({ cost, trials }: Pick<ListedRun, "cost" | "trials">) {
  if (cost === null) {
    return (
      <Figure name="Cost">
        <span className="text-muted">unknown</span>
      </Figure>
    );
  }
  const partial = cost.costed < trials;
  const below = [cost.estimated && "an estimate", partial && `unknown for ${plural(trials - cost.costed, "trial")}`];
  return (
    <Figure name="Cost" below={below.filter(Boolean).join(", ")}>
      {partial && "at least "}
      {formatDollars(cost.dollars, cost.estimated)}
    </Figure>
  );
}

function Regressions({ check: { regressions, notes }, more }: { check: Check; more: number }) {
  return (
    <ul aria-label="Regressions" className="space-y-0.5 border-l-2 border-fail pl-2.5 text-xs wrap-anywhere">
      {regressions.map(({ cellName, cellLink, inBaseline, inRun }) => (
        <li key={cellLink}>
          <Link className="link" href={cellLink}>
            {displayLine(cellName)}
          </Link>{" "}
          fell to {scoredText(inRun)}, <span className="text-muted">from {scoredText(inBaseline)}</span>
        </li>
      ))}
      {more > 0 && <li className="text-muted">and {formatCount(more)} more, which “rotmap check” lists</li>}
      {notes.map((note) => (
        <li key={note} className="text-muted">
          {note}
        </li>
      ))}
    </ul>
  );
}

export function RunRow({ run }: { run: ShownRun }) {
  const { slug } = useStudy();
  const { save, saving, error } = useSave();
  const [editing, setEditing] = useState(false);
  const [filesOpen, setFilesOpen] = useState(false);
  const { id, label, at, commit, note, files, withdrawn, trials, check } = run;
  const [notes, setNotes] = useState<string[]>([]);
  const name = displayLine(label);
  const gone = withdrawn === files;
  const [action, verb] = gone ? ["restore", "Restore"] : ["withdraw", "Withdraw"];
  const previous = check?.baseline.at(-1);
  const quiet = "button button-quiet h-6 text-xs";
  return (
    <li aria-label={name} className="space-y-1 pt-2.5 pb-1.5">
      <div className={RUN_COLUMNS}>
        <div className="wrap-anywhere max-md:col-span-2">
          <h3 className={clsx("font-medium", gone && "text-muted line-through")}>
            {trials > 0 ? (
              <Link className="link" href={heatmapLink(slug, { filters: { run: [label] } })}>
                {name}
              </Link>
            ) : (
              name
            )}
          </h3>
          <p className="text-xs text-muted">
            {displayLine([formatTime(at), commit, note].filter(Boolean).join(" · "))}
          </p>
        </div>
        {gone ? (
          <p className="col-span-2 text-warn md:col-span-4 md:text-right">Withdrawn</p>
        ) : (
          <>
            <Figure name="Trials">{formatCount(trials)}</Figure>
            <Accuracy total={run.total} />
            <Change check={check} />
            <Cost cost={run.cost} trials={trials} />
          </>
        )}
      </div>
      {check?.status === "failed" && <Regressions check={check} more={run.moreRegressions} />}
      <div className="-ml-1.5 flex flex-wrap">
        <button className={quiet} aria-expanded={filesOpen} onClick={() => setFilesOpen(!filesOpen)}>
          {plural(files, "file")}
          {withdrawn > 0 && !gone && `, ${formatCount(withdrawn)} withdrawn`}
        </button>
        {previous !== undefined && (
          <Link className={quiet} href={compareLink(slug, { a: { run: previous }, b: { run: label }, with: null })}>
            Compare
          </Link>
        )}
        <Allowed to="manage">
          <button className={quiet} onClick={() => setEditing(true)}>
            Edit
          </button>
          <button
            className={quiet}
            aria-disabled={saving}
            aria-label={`${verb} run ${name}`}
            onClick={() =>
              save(async () => {
                const moved = await getJson<{ notes?: string[] }>(apiLink(slug, `runs/${id}/${action}`), {
                  method: "POST",
                });
                setNotes(moved.notes ?? []);
              })
            }
          >
            {saving ? "Working…" : verb}
          </button>
        </Allowed>
      </div>
      {gone && <Notices texts={notes} />}
      <ErrorText>{error}</ErrorText>
      {filesOpen && <FileList route={`runs/${id}`} files={files} />}
      {editing && <EditRun run={run} onClose={() => setEditing(false)} />}
    </li>
  );
}
