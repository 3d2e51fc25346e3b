"use client";

import { useState } from "react";
import useSWR from "swr";
import { AuthorField, useAuthor } from "@/components/access/author";
import { useViewer } from "@/components/access/viewer";
import { CoordinatesLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { NoteField } from "@/components/ui/note-field";
import { ErrorText, Notice } from "@/components/ui/notice";
import { postJson } from "@/components/ui/request";
import { Segmented } from "@/components/ui/segmented";
import { useDraft, useDraftChoice } from "@/components/ui/use-draft";
import type { TrialSummary } from "@/lib/core/answer";
import { BATCH_ACTIONS, type BatchAction } from "@/lib/core/flag";
import { formatAccuracy, formatCount, plural } from "@/lib/core/format";
import { apiLink, uiLink } from "@/lib/core/links";
import { type Outcome, OUTCOMES } from "@/lib/core/trial";
import { type Batch, type BatchPreview, batchSummary } from "@/lib/review/batch";
import { UndoBatch } from "./undo-batch";

function BatchMoves({ action, moves }: { action: BatchAction; moves: BatchPreview["moves"] }) {
  return (
    <section aria-label="Preview" className="space-y-1">
      <h3 className="caption">
        {moves.length === 0 ? "No cell would move" : `${plural(moves.length, "cell")} would move`}
        {action === "flag" && ", once the flags are upheld"}
      </h3>
      <ul className="divide-y tabular-nums">
        {moves.map(({ before, after }) => (
          <li key={JSON.stringify(before.at)} className="py-1.5">
            <p className="font-medium normal-nums">
              <CoordinatesLabel at={before.at} />
            </p>
            <p className="text-muted">from {formatAccuracy(before)}</p>
            <p>to {formatAccuracy(after)}</p>
          </li>
        ))}
      </ul>
    </section>
  );
}

const ACTION_NAMES: Record<BatchAction, string> = { flag: "Flag", uphold: "Flag and uphold", reject: "Reject flags" };

function buttonText(action: BatchAction, { raised, resolved }: BatchPreview): string {
  if (action === "flag") return `Flag ${plural(raised, "answer")}`;
  if (action === "reject") return `Reject ${plural(resolved, "open flag")}`;
  return `Uphold ${plural(raised + resolved, "flag")}${raised > 0 ? `, ${raised} of them new` : ""}`;
}

interface Props {
  /** Names the form's drafts. */
  draft: string;
  chosen: TrialSummary[];
  suggested: Outcome;
}

export function BatchForm({ draft, chosen, suggested }: Props) {
  const { slug, sequence } = useStudy();
  const { secondReviewer } = useViewer();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [action, setAction] = useDraftChoice(`${draft} action`, BATCH_ACTIONS, "flag");
  const [proposed, setProposed] = useDraftChoice(`${draft} outcome`, OUTCOMES, suggested);
  const [typed, setReason] = useDraft(`${draft} reason`);
  const reason = typed ?? "";
  const trials = chosen.map(({ id }) => id);
  const settled = action === "reject" ? [] : chosen.filter(({ outcomes }) => outcomes.reviewed === proposed);
  const rescored = settled.every(({ outcomes }) => outcomes.rescored === proposed && outcomes.logged !== proposed);
  const [done, setDone] = useState<Pick<Batch, "id" | "flags" | "action" | "proposed"> | null>(null);

  const target = { action, proposed, trials };
  const preview = useSWR<BatchPreview, Error>(trials.length > 0 ? [slug, target, sequence] : null, () =>
    postJson<BatchPreview>(uiLink(slug, "batch-preview"), target),
  );
  const work = preview.data ? preview.data.raised + preview.data.resolved : 0;

  async function apply() {
    const reply = await postJson<Pick<Batch, "id" | "flags">>(apiLink(slug, "batches"), {
      ...target,
      reason,
      author: author.sign(),
    });
    setDone({ ...reply, action, proposed });
    setProposed(proposed);
    setReason(null);
  }
  return (
    <div className="space-y-4">
      {done && (
        <div className="space-y-2 rounded-lg bg-accent-wash p-3">
          <p role="status">{batchSummary(done)}.</p>
          <UndoBatch key={done.id} batch={{ ...done, undone: 0, undoneBy: null }} />
        </div>
      )}
      <form
        aria-label="Act on the selected answers"
        className="space-y-2"
        onSubmit={(event) => {
          event.preventDefault();
          if (work > 0) save(apply);
        }}
      >
        <Segmented
          label="Action"
          options={BATCH_ACTIONS}
          value={action}
          onChange={setAction}
          render={(name) => (name === "uphold" && secondReviewer ? "Uphold others’" : ACTION_NAMES[name])}
        />
        <div className="flex flex-wrap items-center gap-2">
          <span className="text-muted">{action === "reject" ? "That propose" : "They should be"}</span>
          <Segmented label="Proposed outcome" options={OUTCOMES} value={proposed} onChange={setProposed} />
        </div>
        {settled.length > 0 && work > 0 && (
          <Notice>
            {rescored && "Rescoring has already made this correction. "}
            The outcome is {proposed} already for {formatCount(settled.length)} of the selected answers, so flagging
            those changes no number.
          </Notice>
        )}
        <NoteField required label="Reason" placeholder="Why?" value={reason} onChange={setReason} />
        <AuthorField author={author} />
        <ErrorText>{error ?? preview.error?.message}</ErrorText>
        <button className="button button-primary" disabled={saving || work === 0}>
          {preview.data
            ? buttonText(action, preview.data)
            : trials.length > 0
              ? "Working out the preview…"
              : "Select some answers"}
        </button>
      </form>
      {preview.data && work > 0 && <BatchMoves action={action} moves={preview.data.moves} />}
    </div>
  );
}
