"use client";

import { type ReactNode, useEffect, useRef } from "react";
import { CoordinatesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useLiveData } from "@/components/studies/use-live-data";
import { AnswerPreview } from "@/components/trials/answer-list";
import { TrialAnswer } from "@/components/trials/trial-answer";
import { TrialJudgement } from "@/components/trials/trial-judgement";
import { leaveBy, usePlace } from "@/components/trials/use-place";
import { Link } from "@/components/ui/link";
import { ErrorText } from "@/components/ui/notice";
import { ANSWER_KEYS, press, type Shortcut } from "@/components/ui/shortcuts";
import type { Coordinates } from "@/lib/core/condition";
import { uiLink } from "@/lib/core/links";
import type { Verdict } from "@/lib/core/trial";
import type { ShownTrial } from "@/lib/trials/shown-trial";
import { trialCoordinates } from "@/lib/trials/trial";
import { type Queued, TrialFlags } from "./trial-flags";
import { useSelection } from "./use-selection";

export function LoadingAnswer({ error }: { error: Error | undefined }) {
  return error ? (
    <ErrorText>{error.message}</ErrorText>
  ) : (
    <div role="progressbar" aria-label="Loading the answer" className="h-40 animate-pulse rounded-lg bg-wash" />
  );
}

export const PANE_KEYS: Shortcut[] = [
  { key: "a", does: "Open the answer’s page", run: press("#open-answer") },
  ...ANSWER_KEYS,
];

interface PaneProps {
  id: string;
  link: string;
  verdict: Verdict;
  queued?: Queued;
  children?: ReactNode;
}

/** One answer with all that a ruling needs. `children` go above its flags. Render it with the trial as its key. */
export function TrialPane({ id, link, verdict, queued, children }: PaneProps) {
  const { slug } = useStudy();
  const { data: trial, error } = useLiveData<ShownTrial>(uiLink(slug, `trials/${id}`));
  if (!trial) return <LoadingAnswer error={error} />;
  return (
    <div className="space-y-4">
      <div className="flex flex-wrap items-baseline justify-between gap-2">
        <h2 className="text-base font-semibold wrap-anywhere">
          <CoordinatesLabel at={trialCoordinates(trial.condition)} />
        </h2>
        <Link id="open-answer" className="link" href={link} onClick={() => leaveBy(link)}>
          Open the answer’s page
        </Link>
      </div>
      <div className="grid items-start gap-6 xl:grid-cols-2">
        <div className="min-w-0 space-y-5">
          <TrialAnswer trial={trial} />
          <TrialJudgement trial={trial} />
        </div>
        <div className="min-w-0 space-y-5">
          {children}
          <TrialFlags
            trialId={id}
            outcomes={trial.outcomes}
            verdict={verdict}
            flags={trial.flags}
            answerQuery={link.split("?")[1] ?? ""}
            queued={queued}
          />
        </div>
      </div>
    </div>
  );
}

export interface Item {
  id: string;
  at: Coordinates;
  preview: string | null;
  /** To its answer's page. */
  link?: string;
  /** What stands to the right of its title, and the line under its answer. */
  mark: ReactNode;
  detail?: ReactNode;
}

interface Props {
  label: string;
  items: Item[];
  selection: Pick<ReturnType<typeof useSelection>, "selected" | "select" | "failure">;
  footer?: ReactNode;
  children: ReactNode;
}

/** A list to work through, beside the item being read. */
export function Workbench({ label, items, selection: { selected, select, failure }, footer, children }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [selected?.id]);
  const links = items.flatMap(({ link }) => link ?? []);
  // An answer with two flags is listed twice, and the reader's own row stays.
  const comeBackTo = (link: string) =>
    items.some((item) => item.id === selected?.id && item.link === link) || select(links.indexOf(link));
  usePlace(links, { onReturn: comeBackTo });
  return (
    <div data-fills-screen className="flex min-h-0 flex-1 max-lg:flex-col">
      <div
        ref={list}
        className="relative shrink-0 overflow-auto max-lg:max-h-[35dvh] max-lg:border-b lg:w-96 lg:border-r"
      >
        <ul aria-label={label}>
          {items.map(({ id, at, preview, link, mark, detail }, index) => (
            <li key={id} className="border-b">
              <button
                data-answer={link}
                aria-current={id === selected?.id || undefined}
                onClick={() => select(index)}
                className="block w-full space-y-0.5 px-4 py-2 text-left -outline-offset-2 hover:bg-wash aria-[current]:bg-accent-wash"
              >
                <span className="flex items-baseline justify-between gap-2">
                  <span className="truncate font-medium">
                    <CoordinatesLabel at={at} />
                  </span>
                  <span className="shrink-0">{mark}</span>
                </span>
                <span className="block truncate">
                  <AnswerPreview text={preview} />
                </span>
                {detail && <span className="block truncate text-xs text-muted">{detail}</span>}
              </button>
            </li>
          ))}
        </ul>
        {footer}
      </div>
      <section
        aria-label="Selected answer"
        tabIndex={0}
        className="relative min-w-0 flex-1 overflow-auto p-4 -outline-offset-2 lg:px-6"
      >
        {failure && (
          <div className="mb-4">
            <ErrorText>
              An earlier answer was not saved. {failure.message}{" "}
              <button className="link" onClick={() => select(items.findIndex(({ id }) => id === failure.id))}>
                Go back to it
              </button>
            </ErrorText>
          </div>
        )}
        {children}
      </section>
    </div>
  );
}
