"use client";

import { useSearchParams } from "next/navigation";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { AnswerList } from "@/components/trials/answer-list";
import { Link } from "@/components/ui/link";
import { formatCount } from "@/lib/core/format";
import { answersLink } from "@/lib/core/links";
import { queueParams, type Suggestion } from "@/lib/review/review";
import type { Origin } from "@/lib/trials/origin";
import { type Filterable, FlagLists, ReviewFrame } from "./review-frame";

export function SuggestedScreen({ suggestions, filterable }: { suggestions: Suggestion[]; filterable: Filterable }) {
  const { slug } = useStudy();
  const control = useView(queueParams.names);
  const from: Origin = { page: "review", query: String(useSearchParams()) };
  return (
    <ReviewFrame control={control} filterable={filterable} tools={<FlagLists control={control} list="suggested" />}>
      <div className="mx-auto w-full max-w-4xl space-y-7 px-4 py-6">
        {suggestions.map(({ title, why, view, answers }) => (
          <section key={title} className="space-y-2">
            <div className="flex items-start justify-between gap-4">
              <div>
                <h2 className="font-semibold">{title}</h2>
                <p className="text-muted">{why}</p>
              </div>
              {answers.total > 0 ? (
                <Link className="link whitespace-nowrap" href={answersLink(slug, view)}>
                  All {formatCount(answers.total)}
                </Link>
              ) : (
                <span className="text-muted">None</span>
              )}
            </div>
            {answers.total > 0 && (
              <div className="overflow-hidden rounded-lg border">
                <AnswerList trials={answers.trials} view={view} from={from} />
              </div>
            )}
          </section>
        ))}
      </div>
    </ReviewFrame>
  );
}
