"use client";

import { ArrowLeft } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { useState } from "react";
import { Allowed } from "@/components/access/viewer";
import { Filters } from "@/components/studies/filters";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { AnswerList } from "@/components/trials/answer-list";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { LoadingBar } from "@/components/ui/loading-bar";
import { Notices } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { useDraft } from "@/components/ui/use-draft";
import type { TrialPage, TrialSummary } from "@/lib/core/answer";
import { formatCount } from "@/lib/core/format";
import { trialLink } from "@/lib/core/links";
import { unknownValueNotices } from "@/lib/core/notices";
import type { Outcome } from "@/lib/core/trial";
import { printView } from "@/lib/core/url";
import { carried } from "@/lib/core/view";
import { type Likeness, LIKENESSES, similarParams } from "@/lib/review/review";
import { BatchForm } from "./batch-form";
import type { Filterable } from "./review-frame";

const LIKENESS_NAMES: Record<Likeness, string> = { text: "Near-identical text", rule: "Same deciding rule" };

interface Props {
  trialId: string;
  like: Likeness;
  /** What the listed answers have in common. */
  likeness: string;
  suggested: Outcome;
  /** The answers that start ticked. */
  same: string[];
  page: TrialPage;
  filterable: Filterable;
}

export function SimilarScreen({
  trialId,
  like,
  likeness,
  suggested,
  same,
  page: { trials, total, next },
  filterable,
}: Props) {
  const { slug } = useStudy();
  const control = useView(similarParams.names);
  const query = useSearchParams();
  const draft = `${slug} like ${trialId} ${control.shown.verdict}`;
  // Only what the reader has seen is ticked: an answer that arrives later comes unticked.
  const [atFirst] = useState(same);
  const [ticks, keepTicks] = useDraft(`${draft} ticks ${like} ${printView(control.shown)}`);
  const ticked = new Set(ticks?.split(" ") ?? atFirst);
  const chosen = trials.filter(({ id }) => ticked.has(id));
  const tick = (ids: string[]) => keepTicks(ids.join(" "));
  const keepOnly = (keep: (trial: TrialSummary) => boolean) => tick(trials.filter(keep).map(({ id }) => id));
  const back = similarParams.read(query, "back");
  return (
    <main data-fills-screen className="flex min-h-0 flex-1 flex-col">
      {control.pending && <LoadingBar />}
      <div className="space-y-2 border-b px-4 py-2.5">
        <div className="flex flex-wrap items-center gap-2">
          <Link className="button" href={trialLink(slug, trialId) + (back && `?${back}`)}>
            <ArrowLeft /> Answer
          </Link>
          <h1 className="mx-1 font-semibold">Answers like this</h1>
          <Segmented
            label="Likeness"
            options={LIKENESSES}
            value={like}
            render={(name) => LIKENESS_NAMES[name]}
            onChange={(name) => control.go({}, { like: name })}
          />
          <Filters control={control} values={filterable.values} />
        </div>
        <p className="wrap-anywhere text-muted">{likeness}</p>
        <Notices texts={[...filterable.problems, ...unknownValueNotices(control.shown, filterable.values)]} />
      </div>
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        <div className="relative min-w-0 flex-1 overflow-auto max-lg:max-h-[55dvh]">
          <div className="sticky top-0 z-10 flex flex-wrap items-center gap-x-1 border-b bg-page px-4 py-1.5">
            <p role="status" className="mr-auto">
              {formatCount(chosen.length)} of {formatCount(total)} selected
              {total > trials.length && `, of ${formatCount(trials.length)} on this page`}
              {ticks === null && chosen.length < trials.length && (
                <span className="text-muted">. Only exact matches start ticked: read the others first.</span>
              )}
            </p>
            {control.shown.cursor !== null && (
              <button className="button" onClick={() => control.go({})}>
                First page
              </button>
            )}
            {next !== null && (
              <button className="button" onClick={() => control.go({ cursor: next })}>
                Next page
              </button>
            )}
            <button className="button button-quiet" onClick={() => keepOnly(() => true)}>
              All
            </button>
            <button className="button button-quiet" onClick={() => keepOnly(({ flag }) => flag === "open")}>
              With open flags
            </button>
            <button className="button button-quiet" onClick={() => keepOnly(() => false)}>
              None
            </button>
          </div>
          {total === 0 ? (
            <EmptyState title="No answers match" />
          ) : (
            <AnswerList
              trials={trials}
              view={carried(control.shown)}
              from={{ page: "similar", trialId, query: String(query) }}
              ticks={{ ids: chosen.map(({ id }) => id), set: tick }}
            />
          )}
        </div>
        <aside aria-label="Batch" className="shrink-0 overflow-auto p-4 max-lg:border-t lg:w-100 lg:border-l">
          <Allowed to="review" or="flag these answers">
            <BatchForm draft={draft} chosen={chosen} suggested={suggested} />
          </Allowed>
        </aside>
      </div>
    </main>
  );
}
