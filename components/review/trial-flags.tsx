"use client";

import { clsx } from "clsx";
import { FlagIcon, Layers } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { Allowed, useViewer } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { FlagMark, OutcomeMark } from "@/components/trials/outcome-mark";
import { Section } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { NoteField } from "@/components/ui/note-field";
import { ErrorText, Notice } from "@/components/ui/notice";
import { postJson } from "@/components/ui/request";
import { Segmented } from "@/components/ui/segmented";
import { useDraft, useDraftChoice } from "@/components/ui/use-draft";
import { ACTIONS, EVENT_VERBS, type Flag, type FlagEventType, mayUphold, samePerson } from "@/lib/core/flag";
import { formatTime } from "@/lib/core/format";
import { apiLink, pageLink } from "@/lib/core/links";
import { encodeValue } from "@/lib/core/params";
import { displayLine, displayText } from "@/lib/core/text";
import { OUTCOMES, type Outcomes, type Verdict } from "@/lib/core/trial";
import { alreadyCorrected, correctionOf } from "@/lib/review/review";
import type { AfterSaving } from "./use-selection";

const NAMES = { uphold: "Uphold", reject: "Reject", reopen: "Reopen" };

/** In a queue: the flag that its keys act on, and whom to hand a ruling. */
export interface Queued {
  flagId: string;
  afterSaving: AfterSaving;
}

/** The note is cleared only once it is saved. */
function FlagActions({ flag, queued }: { flag: Flag; queued?: Queued }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const mustWait = !mayUphold(flag, author.name, useViewer()) && flag.state === "open";
  const { save, saving, error } = useSave();
  const [draft, setNote] = useDraft(`${slug} note on ${flag.id}`);
  const note = draft ?? "";
  const form = useRef<HTMLFormElement>(null);

  function act(type: FlagEventType) {
    if (!form.current?.reportValidity()) return;
    save(async () => {
      const write = postJson(apiLink(slug, `flags/${flag.id}/events`), { type, note, author: author.sign() });
      await (queued && type !== "comment" ? queued.afterSaving(flag.id, write) : write);
      setNote(null);
    });
  }

  return (
    <form
      ref={form}
      className="space-y-2 border-t p-3"
      onSubmit={(event) => {
        event.preventDefault();
        // Enter ends the typing, and gives the page its keys back.
        if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
        if (note.trim()) act("comment");
      }}
    >
      <NoteField label="Note" placeholder="Add a note" rows={note ? 3 : 1} value={note} onChange={setNote} />
      {author.asking && <AuthorField author={author} />}
      {mustWait && <p className="text-muted">You raised this flag, so someone else must uphold it.</p>}
      <ErrorText>{error}</ErrorText>
      <div className="flex flex-wrap items-center gap-2">
        {ACTIONS[flag.state]
          .filter((type) => type !== "uphold" || !mustWait)
          .map((type) => (
            <button
              key={type}
              type="button"
              data-action={type}
              aria-disabled={saving}
              className={clsx("button", type === "uphold" && "button-primary")}
              onClick={() => act(type)}
            >
              {NAMES[type]}
            </button>
          ))}
        <button className="button mr-auto" aria-disabled={saving || !note.trim()}>
          Comment
        </button>
        {!author.asking && <AuthorField author={author} />}
      </div>
    </form>
  );
}

function Entry({ author, time, note, children }: { author: string; time: string; note: string; children: ReactNode }) {
  return (
    <li>
      <p className="flex flex-wrap items-baseline gap-x-1.5">
        <strong className="font-medium wrap-anywhere">{displayLine(author)}</strong> {children}{" "}
        <time className="ml-auto text-xs text-muted">{formatTime(time)}</time>
      </p>
      {note && <p className="wrap-anywhere whitespace-pre-wrap">{displayText(note)}</p>}
    </li>
  );
}

function FlagThread({ flag, queued, marked }: { flag: Flag; queued?: Queued; marked: boolean }) {
  return (
    <article
      data-flag={flag.id}
      aria-label={`Flag by ${displayLine(flag.author)}`}
      aria-current={marked || undefined}
      className="rounded-lg border aria-[current]:border-accent"
    >
      {marked && (
        <p className="rounded-t-lg bg-accent-wash px-3 py-1 text-xs text-accent">Selected: the keys act on this flag</p>
      )}
      <ol className="space-y-2 p-3">
        <Entry author={flag.author} time={flag.createdAt} note={flag.reason}>
          <span className="text-muted">proposed</span> <OutcomeMark outcome={flag.proposed} />{" "}
          <FlagMark state={flag.state} />
        </Entry>
        {flag.events.map(({ type, author, note, createdAt }, index) => (
          <Entry key={index} author={author} time={createdAt} note={note}>
            {type === "uphold" && samePerson(author, flag.author) ? (
              <span className="text-warn">upheld their own flag</span>
            ) : (
              <span className="text-muted">{EVENT_VERBS[type]}</span>
            )}
          </Entry>
        ))}
      </ol>
      <Allowed to="review">
        <FlagActions flag={flag} queued={queued} />
      </Allowed>
    </article>
  );
}

interface FormProps extends Pick<Props, "trialId" | "outcomes" | "verdict"> {
  reason: string;
  /** Null closes the form. */
  setReason: (reason: string | null) => void;
  /** False for a form that was left open earlier, which must not take the page's keys. */
  focused: boolean;
}

function FlagForm({ trialId, outcomes, verdict, reason, setReason, focused }: FormProps) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const usual = correctionOf(outcomes[verdict]);
  const [proposed, setProposed] = useDraftChoice(`${slug} outcome for ${trialId}`, OUTCOMES, usual);
  const needless = alreadyCorrected(outcomes, proposed);

  function onDone() {
    setProposed(null);
    setReason(null);
  }

  async function raise() {
    await postJson(apiLink(slug, `trials/${trialId}/flags`), { proposed, reason, author: author.sign() });
    onDone();
  }

  return (
    <form
      aria-label="Flag this answer"
      className="space-y-2 rounded-lg border p-3"
      onSubmit={(event) => {
        event.preventDefault();
        save(raise);
      }}
    >
      <div className="flex flex-wrap items-center gap-2">
        <span className="text-muted">It should be</span>
        <Segmented label="Proposed outcome" options={OUTCOMES} value={proposed} onChange={setProposed} />
      </div>
      {needless && <Notice>{needless}</Notice>}
      <NoteField
        autoFocus={focused}
        required
        label="Reason"
        placeholder="Why is it mis-scored?"
        value={reason}
        onChange={(text) => {
          // The reason is for this outcome, even if the verdict on screen changes.
          setProposed(proposed);
          setReason(text);
        }}
      />
      <AuthorField author={author} />
      <ErrorText>{error && `${error} What you typed is still here.`}</ErrorText>
      <div className="flex gap-2">
        <button className="button button-primary" disabled={saving}>
          Save flag
        </button>
        <button type="button" className="button" onClick={onDone}>
          Cancel
        </button>
      </div>
    </form>
  );
}

interface Props {
  trialId: string;
  outcomes: Outcomes;
  /** The one on screen, which is what a flag disputes. */
  verdict: Verdict;
  flags: Flag[];
  /** The query of this answer’s page, to which the list of like answers leads back. */
  answerQuery: string;
  queued?: Queued;
}

export function TrialFlags({ trialId, outcomes, verdict, flags, answerQuery, queued }: Props) {
  const { slug } = useStudy();
  const [reason, setReason] = useDraft(`${slug} reason for ${trialId}`);
  const [opened, setOpened] = useState(false);
  const similar = pageLink(slug, `trials/${trialId}/similar`, { verdict });
  const back = answerQuery && `${similar.includes("?") ? "&" : "?"}back=${encodeValue(answerQuery)}`;

  function open() {
    setOpened(true);
    setReason("");
  }

  return (
    <Section title="Flags">
      {flags.map((flag) => (
        <FlagThread key={flag.id} flag={flag} queued={queued} marked={flags.length > 1 && flag.id === queued?.flagId} />
      ))}
      {reason !== null ? (
        <FlagForm
          trialId={trialId}
          outcomes={outcomes}
          verdict={verdict}
          reason={reason}
          setReason={setReason}
          focused={opened}
        />
      ) : (
        <div className="flex flex-wrap gap-2">
          <Allowed to="review" or="flag an answer">
            <button id="flag-answer" className="button" aria-keyshortcuts="f" onClick={open}>
              <FlagIcon /> Flag as mis-scored
            </button>
          </Allowed>
          <Link id="answers-like" className="button" aria-keyshortcuts="s" href={similar + back}>
            <Layers /> Answers like this
          </Link>
        </div>
      )}
    </Section>
  );
}
