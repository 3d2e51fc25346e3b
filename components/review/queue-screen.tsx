"use client";

import { useStudy } from "@/components/studies/study-context";
import { useView, type ViewControl } from "@/components/studies/use-view";
import { FlagMark } from "@/components/trials/outcome-mark";
import { EmptyState } from "@/components/ui/empty-state";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { flagKeys, press, Shortcuts } from "@/components/ui/shortcuts";
import { isSelfUpheld } from "@/lib/core/flag";
import { formatCount, plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { carried } from "@/lib/core/view";
import { type Queue, QUEUE_STATES, type QueueEntry, queueParams } from "@/lib/review/review";
import { answerLink, type List } from "@/lib/trials/origin";
import { trialCoordinates } from "@/lib/trials/trial";
import { type Filterable, FlagLists, ReviewFrame } from "./review-frame";
import { useSelection } from "./use-selection";
import { type Item, PANE_KEYS, TrialPane, Workbench } from "./workbench";

interface Props {
  queue: Queue;
  state: (typeof QUEUE_STATES)[number];
  author: string | null;
  /** The flag that the page before ended on. */
  after: string | null;
  filterable: Filterable;
}

function itemOf({ flag, trial }: QueueEntry, link: string): Item & { trialId: string; link: string } {
  const detail = [`${flag.author} proposes ${flag.proposed}`, isSelfUpheld(flag) && "self-upheld", flag.reason];
  return {
    id: flag.id,
    trialId: trial.id,
    at: trialCoordinates(trial.condition),
    preview: trial.preview,
    link,
    mark: <FlagMark state={flag.state} />,
    detail: displayLine(detail.filter(Boolean).join(" · ")),
  };
}

function QueueTools({ queue: { counts, authors }, state, author, control }: Props & { control: ViewControl }) {
  const all = counts.open + counts.upheld + counts.rejected;
  return (
    <>
      <FlagLists control={control} list="queue" />
      <Segmented
        label="State"
        options={QUEUE_STATES}
        value={state}
        onChange={(chosen) => control.go({}, { state: chosen === "open" ? null : chosen, after: null })}
        render={(name) => `${name} ${formatCount(name === "all" ? all : counts[name])}`}
      />
      {(authors.length > 1 || author !== null) && (
        <Select
          label="Author"
          options={[...new Set(["", ...authors, author ?? ""])]}
          value={author ?? ""}
          render={(name) => displayLine(name) || "anyone"}
          onChange={(name) => control.go({}, { author: name || null, after: null })}
        />
      )}
    </>
  );
}

export function QueueScreen(props: Props & { listKey: string }) {
  const { queue, state, after, filterable } = props;
  const { slug } = useStudy();
  const control = useView(queueParams.names);
  const list: List = { view: carried(control.shown), from: { page: "review", query: props.listKey } };
  const items = queue.entries.map((entry) => itemOf(entry, answerLink(slug, entry.trial.id, list)));
  const selection = useSelection("flags", items, props.listKey);
  const { selected } = selection;
  const keys = [
    ...selection.keys,
    ...PANE_KEYS,
    ...flagKeys(selected?.id),
    { key: "n", does: "Next page", run: press("#next-flags") },
  ];

  const { open, upheld, rejected } = queue.counts;
  const total = state === "all" ? open + upheld + rejected : queue.counts[state];
  const flags = (count: number) => plural(count, state === "all" ? "flag" : `${state} flag`);
  const earlier = queue.next === null && after !== null && total > items.length;
  const turn = (queue.next !== null || earlier) && (
    <button id="next-flags" className="button" onClick={() => control.go({}, { after: queue.next })}>
      {earlier ? "Back to the first page" : "Next page"}
    </button>
  );
  const footer = (
    <div className="space-y-2 px-4 py-3">
      <p className="text-muted">
        {total === 0
          ? "The queue is empty."
          : total === items.length
            ? `${flags(total)}.`
            : `${items.length} here, and ${flags(total - items.length)} on other pages.`}
      </p>
      {turn}
    </div>
  );
  return (
    <ReviewFrame
      control={control}
      filterable={filterable}
      tools={<QueueTools {...props} control={control} />}
      keys={<Shortcuts keys={keys} />}
    >
      {selected ? (
        <Workbench label="Flags" items={items} selection={selection} footer={footer}>
          <TrialPane
            key={selected.trialId}
            id={selected.trialId}
            link={selected.link}
            verdict={control.shown.verdict}
            queued={{ flagId: selected.id, afterSaving: selection.afterSaving }}
          />
          <p className="mt-6 text-xs text-muted max-sm:hidden">
            <kbd>j</kbd> <kbd>k</kbd> move · <kbd>u</kbd> uphold · <kbd>r</kbd> reject · <kbd>o</kbd> reopen ·{" "}
            <kbd>c</kbd> note
          </p>
        </Workbench>
      ) : earlier ? (
        <EmptyState title={`This page is done, with ${flags(total)} on earlier pages`}>{turn}</EmptyState>
      ) : (
        <EmptyState title={`No ${state === "all" ? "" : `${state} `}flags here`}>
          <p>A flag says that an answer is mis-scored. It changes no number until someone upholds it.</p>
          <button className="button" onClick={() => control.go({}, { list: "suggested", state: null, author: null })}>
            See what to read
          </button>
        </EmptyState>
      )}
    </ReviewFrame>
  );
}
