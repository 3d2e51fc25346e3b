"use client";

import { useStudy } from "@/components/studies/study-context";
import { useView, type ViewControl } from "@/components/studies/use-view";
import { FlagMark } from "@/components/trials/outcome-mark";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Segmented } from "@/components/ui/segmented";
import { Select } from "@/components/ui/select";
import { flagKeys, press, Shortcuts } from "@/components/ui/shortcuts";
import { isSelfUpheld } from "@/lib/core/flag";
import { formatCount, plural } from "@/lib/core/format";
import { pageLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { carried } from "@/lib/core/view";
import { type Queue, QUEUE_STATES, type QueueEntry, queueParams } from "@/lib/review/review";
import { answerLink, type List } from "@/lib/trials/origin";
import { type Filterable, ReviewFrame } from "./review-frame";
import { type Item, TrialPane, useSelection, Workbench } from "./workbench";

interface Props {
  queue: Queue;
  state: (typeof QUEUE_STATES)[number];
  author: string | null;
  filterable: Filterable;
}

function itemOf({ flag, trial }: QueueEntry, link: string): Item {
  const detail = [`${flag.author} proposes ${flag.proposed}`, isSelfUpheld(flag) && "self-upheld", flag.reason];
  return {
    id: flag.id,
    trial,
    link,
    mark: <FlagMark state={flag.state} />,
    detail: displayLine(detail.filter(Boolean).join(" · ")),
  };
}

function QueueTools({ queue: { counts, authors }, state, author, control }: Props & { control: ViewControl }) {
  const all = counts.open + counts.upheld + counts.rejected;
  return (
    <>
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
  const { queue, state, filterable } = props;
  const { slug } = useStudy();
  const control = useView(queueParams.names);
  const list: List = { view: carried(control.shown), from: { page: "review", query: props.listKey } };
  const items = queue.entries.map((entry) => itemOf(entry, answerLink(slug, entry.trial.id, list)));
  const selection = useSelection(items, props.listKey);
  const { selected } = selection;
  const keys = [
    ...selection.keys,
    ...flagKeys(selected?.id),
    { key: "n", does: "Next page", run: press("#next-flags") },
  ];

  const footer =
    queue.next !== null ? (
      <button id="next-flags" className="button m-4" onClick={() => control.go({}, { after: queue.next })}>
        Next page
      </button>
    ) : (
      <p className="px-4 py-3 text-muted">
        {items.length === 0 ? "The queue is empty." : `${plural(items.length, "flag")} here.`}
      </p>
    );
  return (
    <ReviewFrame
      control={control}
      filterable={filterable}
      tools={<QueueTools {...props} control={control} />}
      keys={
        <>
          <Link className="link" href={pageLink(slug, "review/suggested", carried(control.shown))}>
            What to read
          </Link>
          <Link className="link mx-2" href={pageLink(slug, "review/batches", carried(control.shown))}>
            Batches
          </Link>
          <Shortcuts keys={keys} />
        </>
      }
    >
      {selected ? (
        <Workbench label="Flags" items={items} selection={selection} footer={footer}>
          <TrialPane key={selected.trial.id} id={selected.trial.id} link={selected.link} onRuled={selection.next} />
          <p className="mt-6 text-xs text-muted max-sm:hidden">
            <kbd>j</kbd> <kbd>k</kbd> move · <kbd>u</kbd> uphold · <kbd>r</kbd> reject · <kbd>o</kbd> reopen ·{" "}
            <kbd>c</kbd> note
          </p>
        </Workbench>
      ) : (
        <EmptyState title={`No ${state === "all" ? "" : `${state} `}flags here`}>
          <p>A flag says that an answer is mis-scored. It changes no number until someone upholds it.</p>
        </EmptyState>
      )}
    </ReviewFrame>
  );
}
