"use client";

import { type ReactNode, useRef } from "react";
import useSWRImmutable from "swr/immutable";
import { AuthorField, useAuthor } from "@/components/access/author";
import { Allowed } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { useView } from "@/components/studies/use-view";
import { AbridgedNotice } from "@/components/trials/abridged-notice";
import { gapHighlights } from "@/components/trials/marked-text";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { MarkedAnswer, TrialQuestion } from "@/components/trials/trial-answer";
import { ExpectedAnswer } from "@/components/trials/trial-judgement";
import { Section } from "@/components/ui/facts";
import { ErrorText } from "@/components/ui/notice";
import { getJson, postJson } from "@/components/ui/request";
import { flagKeys, press, type Shortcut, Shortcuts } from "@/components/ui/shortcuts";
import { LABEL_OUTCOMES, type LabelOutcome } from "@/lib/core/label";
import { apiLink, uiLink } from "@/lib/core/links";
import { AUDIT_PARAMS, type AuditEntry, type BlindAnswer, type Draw } from "@/lib/review/audit";
import { trialCoordinates } from "@/lib/trials/trial";
import { AuditFrame, LabelList, NothingToSample, useAuditEntries, useAuditLink } from "./audit-frame";
import type { Filterable } from "./review-frame";
import { type AfterSaving, useSelection } from "./use-selection";
import { type Item, LoadingAnswer, PANE_KEYS, TrialPane, Workbench } from "./workbench";

const LABEL_KEYS: Shortcut[] = [
  { key: "y", does: "Label it a pass", run: press("#label-pass") },
  { key: "n", does: "Label it a failure", run: press("#label-fail") },
  { key: "z", does: "Take your label back", run: press("#label-back") },
];

function LabelForm({ entry, blind, afterSaving }: { entry: AuditEntry; blind: boolean; afterSaving: AfterSaving }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const form = useRef<HTMLFormElement>(null);
  const route = apiLink(slug, `trials/${entry.id}/labels`);

  function label(given: LabelOutcome) {
    if (form.current?.reportValidity())
      save(() => afterSaving(entry.id, postJson(route, { outcome: given, blind, author: author.sign() })));
  }

  return (
    <Section title="Is the answer right?">
      <Allowed to="review" or="label an answer">
        <form
          ref={form}
          className="space-y-2"
          onSubmit={(event) => {
            event.preventDefault();
            // Enter ends the typing of a name, and gives the page its keys back.
            if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
          }}
        >
          <div className="flex flex-wrap gap-2">
            {LABEL_OUTCOMES.map((each) => (
              <button
                key={each}
                id={`label-${each}`}
                type="button"
                aria-pressed={entry.own === each}
                aria-disabled={saving}
                className="button aria-pressed:border-accent aria-pressed:bg-accent-wash"
                onClick={() => label(each)}
              >
                {each === "pass" ? "Yes, it passes" : "No, it fails"}
                <kbd aria-hidden className="max-sm:hidden">
                  {each === "pass" ? "y" : "n"}
                </kbd>
              </button>
            ))}
            {entry.own !== null && (
              <button
                id="label-back"
                type="button"
                aria-disabled={saving}
                className="button button-quiet"
                onClick={() => save(() => postJson(`${route}/withdraw`, { author: author.sign() }))}
              >
                Take my label back
              </button>
            )}
          </div>
          <AuthorField author={author} />
          <ErrorText>{error}</ErrorText>
        </form>
      </Allowed>
      {entry.revealed && (
        <p className="flex flex-wrap gap-x-4 text-muted">
          <LabelList labels={entry.revealed.labels} />
        </p>
      )}
    </Section>
  );
}

/** `children` are shown only once the answer is, so that nobody can label what they have not seen. */
function BlindPane({ entry, children }: { entry: AuditEntry; children: ReactNode }) {
  const { slug } = useStudy();
  const { data: trial, error } = useSWRImmutable<BlindAnswer, Error>(uiLink(slug, `trials/${entry.id}/blind`), getJson);
  if (!trial) return <LoadingAnswer error={error} />;
  return (
    <div className="grid items-start gap-6 xl:grid-cols-2">
      <div className="min-w-0 space-y-5">
        <TrialQuestion id={entry.id} trial={trial} />
        <Section title="Answer">
          <AbridgedNotice id={entry.id} gaps={trial.gaps} field="answer" />
          {trial.answer === null ? (
            <p className="text-muted">The log holds no answer for this trial, so it cannot be judged.</p>
          ) : (
            <MarkedAnswer answer={trial.answer} spans={[]} highlights={gapHighlights(trial.gaps.answer)} />
          )}
          {trial.truncated && <p className="text-muted">The log kept only the start of this answer.</p>}
        </Section>
        <Section title="Expected">
          <ExpectedAnswer id={entry.id} trial={trial} mode={trial.mode} refusal={trial.refusal} />
        </Section>
      </div>
      <div className="min-w-0">{children}</div>
    </div>
  );
}

function itemOf({ id, probe, preview, own, revealed }: AuditEntry, link: string): Item {
  return {
    id,
    preview,
    at: revealed ? trialCoordinates(revealed.trial.condition) : { probe },
    link: revealed ? link : undefined,
    mark: (
      <span className="text-xs text-muted">
        {own ? (
          <>
            you: <OutcomeMark outcome={own} />
          </>
        ) : (
          "to label"
        )}
      </span>
    ),
  };
}

interface Props {
  asked: Draw;
  part: "blind" | "open";
  filterable: Filterable;
}

export function Labelling({ asked, part, filterable }: Props) {
  const control = useView(AUDIT_PARAMS);
  const linkTo = useAuditLink(control);
  const { data: entries, error } = useAuditEntries(asked, part);
  const blind = part === "blind";
  const items = entries?.map((entry) => itemOf(entry, linkTo(entry.id))) ?? [];
  const unlabelled = entries?.filter(({ own }) => own === null) ?? [];
  // The entries of the last sample stay until the next arrive, so they say which list this is.
  const listKey = items.map(({ id }) => id).join();
  const selection = useSelection(
    `audit ${part}`,
    items,
    listKey,
    items.find(({ id }) => id === unlabelled[0]?.id),
  );
  const entry = entries?.find(({ id }) => id === selection.selected?.id);
  const keys = [...selection.keys, ...LABEL_KEYS, ...(blind ? [] : [...PANE_KEYS, ...flagKeys()])];
  const form = entry && <LabelForm entry={entry} blind={blind} afterSaving={selection.afterSaving} />;
  return (
    <AuditFrame control={control} asked={asked} part={part} filterable={filterable} keys={<Shortcuts keys={keys} />}>
      {entry ? (
        <>
          <p role="status" className="border-b px-4 py-2 text-muted">
            <strong className="font-semibold text-ink">
              You have labelled {items.length - unlabelled.length} of {items.length}.
            </strong>{" "}
            {blind
              ? "Verdicts, models and other people’s labels are hidden, and the order is random."
              : "The verdicts are in sight, which sways people, so these labels do not count as blind."}{" "}
            {unlabelled.length === 0 && (
              <button className="link" onClick={() => control.go({}, { show: null })}>
                See the results
              </button>
            )}
          </p>
          <Workbench label="Sample" items={items} selection={selection}>
            {blind ? (
              <BlindPane key={entry.id} entry={entry}>
                {form}
              </BlindPane>
            ) : (
              <TrialPane key={entry.id} id={entry.id} link={linkTo(entry.id)} verdict={control.shown.verdict}>
                {form}
              </TrialPane>
            )}
          </Workbench>
        </>
      ) : entries ? (
        <NothingToSample />
      ) : (
        <div className="p-4">
          <LoadingAnswer error={error} />
        </div>
      )}
    </AuditFrame>
  );
}
