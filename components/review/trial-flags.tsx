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
import { ErrorText } from "@/components/ui/notice";
import { postJson } from "@/components/ui/request";
import { Segmented } from "@/components/ui/segmented";
import { ACTIONS, EVENT_VERBS, type Flag, type FlagEventType, mayUphold, samePerson } from "@/lib/core/flag";
import { formatTime } from "@/lib/core/format";
import { apiLink, pageLink } from "@/lib/core/links";
import { encodeValue } from "@/lib/core/params";
import { displayLine, displayText } from "@/lib/core/text";
import { type Outcome, OUTCOMES } from "@/lib/core/trial";

const NAMES = { uphold: "Uphold", reject: "Reject", reopen: "Reopen" };

/** The note is cleared only once it is saved. */
function FlagActions({ flag, onRuled }: { flag: Flag; onRuled?: () => void }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const mustWait = !mayUphold(flag, author.name, useViewer()) && flag.state === "open";
  const { save, saving, error } = useSave();
  const [note, setNote] = useState("");
  const form = useRef<HTMLFormElement>(null);

  function act(type: FlagEventType) {
    if (!form.current?.reportValidity()) return;
    save(async () => {
      await postJson(apiLink(slug, `flags/${flag.id}/events`), { type, note, author: author.sign() });
      setNote("");
      if (type !== "comment") onRuled?.();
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

function FlagThread({ flag, onRuled }: { flag: Flag; onRuled?: () => void }) {
  return (
    <article data-flag={flag.id} aria-label={`Flag by ${displayLine(flag.author)}`} className="rounded-lg border">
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
        <FlagActions flag={flag} onRuled={onRuled} />
      </Allowed>
    </article>
  );
}

function FlagForm({ trialId, reviewed, onDone }: { trialId: string; reviewed: Outcome; onDone: () => void }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [proposed, setProposed] = useState<Outcome>(reviewed === "pass" ? "fail" : "pass");
  const [reason, setReason] = useState("");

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
      <NoteField
        autoFocus
        required
        label="Reason"
        placeholder="Why is it mis-scored?"
        value={reason}
        onChange={setReason}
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
  reviewed: Outcome;
  flags: Flag[];
  /** The query of this answer’s page, to which the list of like answers leads back. */
  answerQuery: string;
  /** Told when this reader has upheld, rejected or reopened a flag. */
  onRuled?: () => void;
}

export function TrialFlags({ trialId, reviewed, flags, answerQuery, onRuled }: Props) {
  const { slug } = useStudy();
  const [flagging, setFlagging] = useState(false);
  return (
    <Section title="Flags">
      {flags.map((flag) => (
        <FlagThread key={flag.id} flag={flag} onRuled={onRuled} />
      ))}
      {flagging ? (
        <FlagForm trialId={trialId} reviewed={reviewed} onDone={() => setFlagging(false)} />
      ) : (
        <div className="flex flex-wrap gap-2">
          <Allowed to="review" or="flag an answer">
            <button id="flag-answer" className="button" aria-keyshortcuts="f" onClick={() => setFlagging(true)}>
              <FlagIcon /> Flag as mis-scored
            </button>
          </Allowed>
          <Link
            id="answers-like"
            className="button"
            aria-keyshortcuts="s"
            href={pageLink(slug, `trials/${trialId}/similar`) + (answerQuery && `?back=${encodeValue(answerQuery)}`)}
          >
            <Layers /> Answers like this
          </Link>
        </div>
      )}
    </Section>
  );
}
