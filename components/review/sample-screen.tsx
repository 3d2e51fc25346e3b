"use client";

import { Check, Shuffle } from "lucide-react";
import type { ReactNode } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { Allowed } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { useView } from "@/components/studies/use-view";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/facts";
import { ErrorText } from "@/components/ui/notice";
import { postJson } from "@/components/ui/request";
import { Select } from "@/components/ui/select";
import { flagKeys, press, Shortcuts } from "@/components/ui/shortcuts";
import { Term } from "@/components/ui/term";
import { formatBounds, formatCount, percent } from "@/lib/core/format";
import { uiLink } from "@/lib/core/links";
import { carried } from "@/lib/core/view";
import { type Sample, SAMPLE_SIZES, sampleParams, type SampleStatus } from "@/lib/review/review";
import { answerLink, type List } from "@/lib/trials/origin";
import { type Filterable, ReviewFrame } from "./review-frame";
import { TrialPane, useSelection, Workbench } from "./workbench";

const STATUS_MARKS: Record<SampleStatus, ReactNode> = {
  unread: <span className="text-xs text-muted">unread</span>,
  right: <span className="text-xs text-pass">true pass</span>,
  wrong: <span className="text-xs font-medium text-fail">false pass</span>,
  pending: <span className="text-xs text-accent">flag open</span>,
};

function ErrorRate({ sample: { entries, population, reviewed, wrong, errorRate } }: { sample: Sample }) {
  return (
    <p role="status" className="border-b px-4 py-2 text-muted">
      {formatCount(entries.length)} of {formatCount(population)} passes, drawn at random.{" "}
      {errorRate ? (
        <>
          <strong className="font-semibold text-ink">
            The scorer was wrong on {wrong} of {reviewed} reviewed: {percent(errorRate.accuracy)}%
          </strong>
          , <Term name="bounds">95% bounds</Term> {formatBounds(errorRate)}.
          {reviewed < entries.length && ` ${entries.length - reviewed} to go; skipping some biases the rate.`}
        </>
      ) : (
        "A false pass never draws attention, so read these to bound how often the scorer gives one."
      )}
    </p>
  );
}

function Confirm({ trialId, onDone }: { trialId: string; onDone: () => void }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  return (
    <Section title="Is it a true pass?">
      <form
        className="space-y-2"
        onSubmit={(event) => {
          event.preventDefault();
          save(() => postJson(uiLink(slug, `trials/${trialId}/confirm`), { author: author.sign() }).then(onDone));
        }}
      >
        {author.asking && <AuthorField author={author} />}
        <ErrorText>{error}</ErrorText>
        <button id="confirm-pass" className="button button-primary" aria-keyshortcuts="y" disabled={saving}>
          <Check /> Yes, it passes
        </button>
        <p className="text-muted">If not, flag it. It counts as a false pass once the flag is upheld.</p>
      </form>
    </Section>
  );
}

interface Props {
  sample: Sample;
  seed: number;
  size: (typeof SAMPLE_SIZES)[number];
  listKey: string;
  filterable: Filterable;
}

export function SampleScreen({ sample, seed, size, listKey, filterable }: Props) {
  const control = useView(sampleParams.names);
  const { slug } = useStudy();
  const list: List = { view: carried(control.shown), from: { page: "review/sample", query: listKey } };
  const items = sample.entries.map(({ trial, status }) => ({
    id: trial.id,
    trial,
    link: answerLink(slug, trial.id, list),
    status,
    mark: STATUS_MARKS[status],
  }));
  const selection = useSelection(
    items,
    listKey,
    items.find(({ status }) => status === "unread"),
  );
  const { selected } = selection;
  const keys = [...selection.keys, { key: "y", does: "Confirm the pass", run: press("#confirm-pass") }, ...flagKeys()];
  const tools = (
    <>
      <Select
        label="Size"
        options={SAMPLE_SIZES}
        value={size}
        onChange={(chosen) => control.go({}, { size: String(chosen) })}
      />
      <button className="button" title="Draw another sample" onClick={() => control.go({}, { seed: String(seed + 1) })}>
        <Shuffle /> Seed {seed}
      </button>
    </>
  );
  return (
    <ReviewFrame control={control} filterable={filterable} tools={tools} keys={<Shortcuts keys={keys} />}>
      {selected ? (
        <>
          <ErrorRate sample={sample} />
          <Workbench label="Sample" items={items} selection={selection}>
            <TrialPane key={selected.id} id={selected.id} link={selected.link}>
              {items.some(({ id, status }) => id === selected.id && status === "unread") && (
                <Allowed to="review">
                  <Confirm trialId={selected.id} onDone={selection.next} />
                </Allowed>
              )}
            </TrialPane>
          </Workbench>
        </>
      ) : (
        <EmptyState title="No passes to sample">
          <p>The scorer passed no answer under these filters.</p>
        </EmptyState>
      )}
    </ReviewFrame>
  );
}
