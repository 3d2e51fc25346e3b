import { useState } from "react";
import useSWR from "swr";
import { useAuthor } from "@/components/access/author";
import { Allowed } from "@/components/access/viewer";
import { ViewLabel } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { absolute, CopyLink } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Link } from "@/components/ui/link";
import { NoteField } from "@/components/ui/note-field";
import { ErrorText } from "@/components/ui/notice";
import { getJson, postJson } from "@/components/ui/request";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { formatTime } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { parseView, printView } from "@/lib/core/url";
import type { View } from "@/lib/core/view";
import { pinLink, type PinSummary } from "@/lib/sharing/pin";

function PinForm({ view, onPinned }: { view: View; onPinned: (url: string) => void }) {
  const { slug } = useStudy();
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [note, setNote] = useState("");

  async function pin() {
    const body = { query: printView(view), note, author: author.name.trim() && author.sign() };
    onPinned((await postJson<{ url: string }>(apiLink(slug, "pins"), body)).url);
  }
  return (
    <form
      className="space-y-2"
      onSubmit={(event) => {
        event.preventDefault();
        save(pin);
      }}
    >
      <NoteField data-autofocus label="Note" placeholder="Note (optional)" value={note} onChange={setNote} />
      <div className="flex gap-2">
        <input
          aria-label="Your name"
          placeholder="Your name (optional)"
          autoComplete="name"
          readOnly={author.fixed}
          maxLength={MAX_AUTHOR_LENGTH}
          className="field min-w-0 flex-1"
          value={author.name}
          onChange={(event) => author.setName(event.target.value)}
        />
        <button className="button button-primary" disabled={saving}>
          Create pin
        </button>
      </div>
      <ErrorText>{error && `${error} What you typed is still here.`}</ErrorText>
    </form>
  );
}

function RecentPins({ study, pins }: { study: string; pins: PinSummary[] }) {
  if (pins.length === 0) return <p className="text-muted">This study has no pins yet.</p>;
  return (
    <ul className="max-h-56 space-y-1.5 overflow-auto">
      {pins.map(({ id, query, note, author, createdAt }) => (
        <li key={id}>
          <Link className="link wrap-anywhere" href={pinLink(study, id)}>
            <ViewLabel view={parseView(new URLSearchParams(query), null).view} />
          </Link>
          <p className="truncate text-xs text-muted">
            {displayLine([formatTime(createdAt), author, note].filter(Boolean).join(" · "))}
          </p>
        </li>
      ))}
    </ul>
  );
}

export function PinDialog({ view, onClose }: { view: View; onClose: () => void }) {
  const { slug } = useStudy();
  const [url, setUrl] = useState<string | null>(null);
  // A pin does not advance the study's sequence, so this list cannot be cached under it.
  const recent = useSWR<{ pins: PinSummary[] }, Error>(apiLink(slug, "pins"), getJson);
  return (
    <Dialog title={view.cell ? "Pin this cell" : "Pin this view"} onClose={onClose}>
      <p className="font-medium wrap-anywhere">
        <ViewLabel view={view} />
      </p>
      <p className="mb-3 text-muted">A short link that keeps these numbers, and later shows what has moved them.</p>
      {url ? (
        <div className="flex flex-wrap gap-2">
          <input
            readOnly
            autoFocus
            aria-label="The pin's link"
            className="field min-w-48 flex-1"
            value={absolute(url)}
            onFocus={(event) => event.target.select()}
          />
          <CopyLink path={url} />
          <Link className="button button-primary" href={url}>
            Open the pin
          </Link>
        </div>
      ) : (
        <Allowed to="review" or="make a pin">
          <PinForm
            view={view}
            onPinned={(made) => {
              setUrl(made);
              void recent.mutate();
            }}
          />
        </Allowed>
      )}
      <h3 className="caption mt-4 mb-1.5 border-t pt-3">Recent pins</h3>
      <ErrorText>{recent.error?.message}</ErrorText>
      {recent.data ? (
        <RecentPins study={slug} pins={recent.data.pins} />
      ) : (
        recent.isLoading && <p className="text-muted">Loading…</p>
      )}
    </Dialog>
  );
}
