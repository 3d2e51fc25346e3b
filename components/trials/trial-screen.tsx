import type { ReactNode } from "react";
import { CoordinatesLabel } from "@/components/studies/names";
import { Section } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { apiLink, heatmapLink } from "@/lib/core/links";
import { displayText } from "@/lib/core/text";
import type { View } from "@/lib/core/view";
import type { List, Neighbours } from "@/lib/trials/origin";
import type { ShownTrial } from "@/lib/trials/shown-trial";
import { trialCoordinates } from "@/lib/trials/trial";
import { FlagMark, OutcomeMark } from "./outcome-mark";
import { TrialAnswer, TrialQuestion } from "./trial-answer";
import { TrialFacts } from "./trial-facts";
import { TrialJudgement } from "./trial-judgement";
import { TrialNav } from "./trial-nav";

interface Props {
  study: string;
  trial: ShownTrial;
  /** The list that the reader came from. */
  list: List;
  /** The heatmap with the answer's cell open. */
  cell: View;
  neighbours: Neighbours;
  flags: ReactNode;
  /** The prompt that the model was sent. */
  context: ReactNode;
}

export function TrialScreen({ study, trial, list, cell, neighbours, flags, context }: Props) {
  const url = apiLink(study, `trials/${trial.id}`);
  const { verdict, q } = list.view;
  return (
    <main className="mx-auto w-full max-w-7xl space-y-5 px-4 py-4">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <div className="flex flex-wrap items-baseline gap-x-3">
          <h1 className="text-base font-semibold wrap-anywhere">
            <Link href={heatmapLink(study, cell)} className="hover:underline">
              <CoordinatesLabel at={trialCoordinates(trial.condition)} />
            </Link>
          </h1>
          <span className="text-muted">
            <OutcomeMark outcome={trial.outcomes[verdict]} /> as {verdict}
          </span>
          <FlagMark state={trial.flag} />
        </div>
        <TrialNav id={trial.id} list={list} neighbours={neighbours} />
      </div>
      <div className="grid items-start gap-x-8 gap-y-6 lg:grid-cols-[minmax(0,1fr)_27rem] lg:grid-rows-[auto_1fr]">
        <div className="min-w-0 space-y-6">
          <TrialAnswer trial={trial} phrase={q} />
          <TrialQuestion id={trial.id} trial={trial} />
        </div>
        <div className="min-w-0 space-y-6 lg:row-span-2">
          <TrialJudgement trial={trial} />
          {flags}
          <Section title="Trial">
            <TrialFacts trial={trial} />
          </Section>
        </div>
        <div className="min-w-0 space-y-6">
          {context}
          <details>
            <summary className="caption">Source record</summary>
            {trial.recordShortened && (
              <p className="mt-2 text-muted">
                Long values are shortened here.{" "}
                <a href={url} className="link">
                  Open the full JSON
                </a>
              </p>
            )}
            <pre className="untrusted mt-2 rounded-lg border p-4 text-xs">
              {displayText(JSON.stringify(trial.record, null, 2))}
            </pre>
          </details>
        </div>
      </div>
    </main>
  );
}
