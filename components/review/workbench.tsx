"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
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
import type { Cause, TrialDetail, TrialSummary } from "@/lib/core/answer";
import { uiLink } from "@/lib/core/links";
import { trialCoordinates } from "@/lib/trials/trial";
import { TrialFlags } from "./trial-flags";

/** One answer with all that a ruling needs. `children` go above its flags. Render it with the trial as its key. */
export function TrialPane({
  id,
  link,
  onRuled,
  children,
}: {
  id: string;
  link: string;
  onRuled?: () => void;
  children?: ReactNode;
}) {
  const { slug } = useStudy();
  const { data: trial, error } = useLiveData<TrialDetail & { cause: Cause | null }>(uiLink(slug, `trials/${id}`));
  if (!trial) {
    return error ? (
      <ErrorText>{error.message}</ErrorText>
    ) : (
      <div role="progressbar" aria-label="Loading the answer" className="h-40 animate-pulse rounded-lg bg-wash" />
    );
  }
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
          <TrialAnswer trial={trial} cause={trial.cause} />
          <TrialJudgement trial={trial} />
        </div>
        <div className="min-w-0 space-y-5">
          {children}
          <TrialFlags
            trialId={id}
            reviewed={trial.outcomes.reviewed}
            flags={trial.flags}
            answerQuery={link.split("?")[1] ?? ""}
            onRuled={onRuled}
          />
        </div>
      </div>
    </div>
  );
}

export interface Item {
  id: string;
  trial: TrialSummary;
  /** To its answer's page. */
  link: string;
  /** What stands to the right of its title, and the line under its answer. */
  mark: ReactNode;
  detail?: ReactNode;
}

/**
 * The item being read. It stays when someone else takes it off the list, so that nothing moves under the reader, and
 * goes back to `start` when `listKey` says that this is another list.
 */
export function useSelection(items: Item[], listKey: string, start = items[0]) {
  const first = start && { item: start, index: items.indexOf(start), listKey };
  const [chosen, setChosen] = useState(first);
  if (chosen ? chosen.listKey !== listKey : first) setChosen(first);
  const listedAt = items.findIndex((item) => item.id === chosen?.item.id);

  function select(index: number) {
    const item = items[index];
    if (item) setChosen({ item, index, listKey });
  }
  const index = listedAt >= 0 ? listedAt : Math.min(chosen?.index ?? 0, items.length);
  const next = () => select(listedAt >= 0 ? index + 1 : Math.min(index, items.length - 1));
  const keys: Shortcut[] = [
    { key: "j", does: "Next", run: next },
    { key: "k", does: "Previous", run: () => select(index - 1) },
    { key: "a", does: "Open the answer’s page", run: press("#open-answer") },
    ...ANSWER_KEYS,
  ];
  return { selected: chosen?.item, select, next, keys };
}

interface Props {
  label: string;
  items: Item[];
  selection: ReturnType<typeof useSelection>;
  footer?: ReactNode;
  children: ReactNode;
}

/** A list to work through, beside the item being read. */
export function Workbench({ label, items, selection: { selected, select }, footer, children }: Props) {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [selected?.id]);
  const links = items.map(({ link }) => link);
  usePlace(links, { onReturn: (link) => select(links.indexOf(link)) });
  return (
    <div data-fills-screen className="flex min-h-0 flex-1 max-lg:flex-col">
      <div
        ref={list}
        className="relative shrink-0 overflow-auto max-lg:max-h-[35dvh] max-lg:border-b lg:w-96 lg:border-r"
      >
        <ul aria-label={label}>
          {items.map(({ id, trial, link, mark, detail }, index) => (
            <li key={id} className="border-b">
              <button
                data-answer={link}
                aria-current={id === selected?.id || undefined}
                onClick={() => select(index)}
                className="block w-full space-y-0.5 px-4 py-2 text-left -outline-offset-2 hover:bg-wash aria-[current]:bg-accent-wash"
              >
                <span className="flex items-baseline justify-between gap-2">
                  <span className="truncate font-medium">
                    <CoordinatesLabel at={trialCoordinates(trial.condition)} />
                  </span>
                  <span className="shrink-0">{mark}</span>
                </span>
                <span className="block truncate">
                  <AnswerPreview text={trial.preview} />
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
        {children}
      </section>
    </div>
  );
}
