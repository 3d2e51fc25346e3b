import type { ReactNode } from "react";
import { Command } from "@/components/ui/command";
import { EmptyState } from "@/components/ui/empty-state";
import { Notice, Notices } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import {
  LISTS,
  TRANSCRIPTS_A_PAGE,
  transcriptsLink,
  type TranscriptSort,
  type TranscriptValues,
  type TranscriptView,
} from "@/lib/transcripts/figures/params";
import type { TranscriptFigures, TranscriptLine } from "@/lib/transcripts/figures/reply";
import { tallyText } from "@/lib/transcripts/figures/words";
import { FailureAnswer, HabitAnswer, WorkAnswer } from "./answers";
import { ListChoice, Pages, Steered, TranscriptFilterBar } from "./controls";
import { TranscriptList } from "./transcript-list";

export function NoTranscripts({ study }: { study: string }) {
  return (
    <main>
      <EmptyState title="This study has no transcripts" heading="h1">
        <p>Import the logs of OpenCode, Claude Code, Codex or Harbor to see how long your agents’ contexts get.</p>
        <Command>{`rotmap import FOLDER --study ${study}`}</Command>
      </EmptyState>
    </main>
  );
}

interface Props {
  study: string;
  view: TranscriptView;
  values: TranscriptValues;
  notices: string[];
  figures: TranscriptFigures;
  lines: TranscriptLine[];
  list: (typeof LISTS)[number];
  page: number;
  lengthChoice: ReactNode;
}

export function TranscriptsScreen({ study, view, values, notices, figures, lines, list, page, lengthChoice }: Props) {
  const { threads } = figures;
  const all = threads.main + threads.subagents;
  const mixed = threads.simulated > 0 && threads.simulated < all;
  const sortLink = (sort: TranscriptSort) => transcriptsLink(study, { ...view, sort, page: 1 });
  const worstLink = (sort: TranscriptSort) => `${transcriptsLink(study, { ...view, sort, page: 1, list: null })}#list`;
  return (
    <Steered view={view}>
      <main className="mx-auto w-full max-w-6xl space-y-8 p-4">
        <div className="space-y-2">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <h1 className="sr-only">Transcripts</h1>
            <TranscriptFilterBar values={values} />
            {all > 0 && (
              <a href="#list" className="text-muted tabular-nums hover:underline">
                {tallyText(figures)}
              </a>
            )}
          </div>
          <Notices texts={notices} />
          {mixed && (
            <Notice>These figures mix real transcripts with simulated ones. Filter by agent to keep them apart.</Notice>
          )}
        </div>
        {all === 0 ? (
          <EmptyState title="No transcript matches these filters">
            <p>Widen the dates, or clear the filters.</p>
          </EmptyState>
        ) : (
          <>
            <WorkAnswer figures={figures}>{lengthChoice}</WorkAnswer>
            <FailureAnswer figures={figures} />
            {threads.main > 0 && <HabitAnswer figures={figures} linkTo={worstLink} />}
            <PageSection
              id="list"
              title="The transcripts"
              about={`Sizes are in tokens.${threads.subagents > 0 ? " A subagent has a row of its own, and is not in its parent’s figures." : ""}`}
            >
              {threads.subagents > 0 && <ListChoice list={list} counts={threads} />}
              <TranscriptList study={study} view={view} lines={lines} sortLink={sortLink} />
              <Pages param="page" things="transcripts" page={page} size={TRANSCRIPTS_A_PAGE} total={threads[list]} />
            </PageSection>
          </>
        )}
      </main>
    </Steered>
  );
}
