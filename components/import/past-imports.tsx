"use client";

import { clsx } from "clsx";
import { type ReactNode, useState } from "react";
import { Allowed } from "@/components/access/viewer";
import { useStudy } from "@/components/studies/study-context";
import { useLiveData, useSave } from "@/components/studies/use-live-data";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { Pager } from "@/components/ui/pager";
import { getJson } from "@/components/ui/request";
import { formatCount, formatTime, plural } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import {
  FILES_PER_PAGE,
  type FilesPage,
  type ImportAction,
  type PastImport,
  type Upload,
  UPLOADS_PER_PAGE,
  type UploadsPage,
} from "@/lib/import/uploads";

interface Props {
  /** The route that withdraws and restores it, less the verb. */
  route: string;
  name: string;
  facts: (string | false | null)[];
  files: number;
  withdrawn: number;
  children?: ReactNode;
}

const rowFacts = ({ rows, invalid, transcripts }: Pick<PastImport, "rows" | "invalid" | "transcripts">) => [
  (rows > 0 || transcripts === 0) && plural(rows, "row"),
  transcripts > 0 && `${plural(transcripts, "transcript")}${transcripts > 1 ? ", counting subagents" : ""}`,
  invalid > 0 && `${plural(invalid, "bad row")} skipped`,
];

interface Moved {
  trials: number;
  transcripts?: number;
  notes?: string[];
}

function effect({ trials, transcripts = 0 }: Moved): string {
  const moved = (count: number, thing: string) =>
    count === 0 ? [] : `${plural(Math.abs(count), thing)} ${count > 0 ? "more" : "fewer"}`;
  const changes = [moved(trials, "trial"), moved(transcripts, "transcript")].flat();
  return changes.length > 0 ? `The study now counts ${changes.join(" and ")}.` : "The number of trials is unchanged.";
}

/** A file or a whole upload, with its status and the buttons that change it. */
function ImportRow({ route, name, facts, files, withdrawn, children }: Props) {
  const { slug } = useStudy();
  const { save, saving, error } = useSave();
  const [done, setDone] = useState<(Moved & { withdrawn: number }) | null>(null);
  const act = (action: ImportAction) =>
    save(async () => {
      const moved = await getJson<Moved>(apiLink(slug, `${route}/${action}`), {
        method: "POST",
      });
      setDone({ withdrawn: action === "withdraw" ? files : 0, ...moved });
    });
  const button = (action: ImportAction, label: string) => (
    <button
      className="button"
      aria-disabled={saving}
      aria-label={`${label} ${displayLine(name)}`}
      onClick={() => act(action)}
    >
      {saving ? "Working…" : files > 1 ? `${label} all` : label}
    </button>
  );
  const gone = withdrawn === files;
  return (
    <li className="space-y-1 py-2.5">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
          <p className={clsx("font-medium", gone && "text-muted line-through")}>{displayLine(name)}</p>
          <p className="text-xs text-muted">{displayLine(facts.filter(Boolean).join(" · "))}</p>
        </div>
        <span
          className={clsx("rounded px-1.5 text-xs leading-5", withdrawn > 0 ? "bg-warn-wash text-warn" : "text-muted")}
        >
          {gone
            ? "Withdrawn"
            : withdrawn > 0
              ? `${formatCount(withdrawn)} of ${formatCount(files)} withdrawn`
              : "Published"}
        </span>
        <Allowed to="manage">
          {withdrawn > 0 && !gone && button("restore", "Restore")}
          {gone ? button("restore", "Restore") : button("withdraw", "Withdraw")}
        </Allowed>
      </div>
      <p role="status" className="text-xs text-muted empty:hidden">
        {done?.withdrawn === withdrawn && [effect(done), ...(done.notes ?? [])].join(" ")}
      </p>
      <ErrorText>{error}</ErrorText>
      {children}
    </li>
  );
}

function FileRow({ file, folder = "", more = [] }: { file: PastImport; folder?: string; more?: Props["facts"] }) {
  const { id, path, format, status, notes } = file;
  return (
    <ImportRow
      route={`imports/${id}`}
      name={path.slice(folder.length)}
      facts={[format, ...rowFacts(file), ...more]}
      files={1}
      withdrawn={status === "withdrawn" ? 1 : 0}
    >
      {notes.length > 0 && (
        <details className="text-xs">
          <summary className="w-fit py-1 text-muted hover:text-ink">{plural(notes.length, "note")}</summary>
          <ul className="list-disc space-y-0.5 pl-7 wrap-anywhere">
            {notes.map((note, index) => (
              <li key={index}>{displayLine(note)}</li>
            ))}
          </ul>
        </details>
      )}
    </ImportRow>
  );
}

/** The files of an upload or a run, which `route` lists. */
export function FileList({ route, files, folder }: { route: string; files: number; folder?: string }) {
  const { slug } = useStudy();
  const [page, setPage] = useState(1);
  const { data, error } = useLiveData<FilesPage>(apiLink(slug, `${route}?page=${page}`));
  return (
    <div className="ml-1 border-l pl-4">
      <ErrorText>{error?.message}</ErrorText>
      {!data && !error && <p className="py-2 text-muted">Loading…</p>}
      <ul className="divide-y">
        {data?.imports.map((file) => (
          <FileRow key={file.id} file={file} folder={folder} />
        ))}
      </ul>
      <Pager things="files" page={page} size={FILES_PER_PAGE} total={files} onChange={setPage} />
    </div>
  );
}

function UploadRow({ upload }: { upload: Upload }) {
  const [open, setOpen] = useState(false);
  const { id, files, withdrawn, formats, folder, first } = upload;
  const when = [formatTime(first.createdAt), first.author];
  if (files === 1) return <FileRow file={first} more={when} />;
  const name = folder
    ? `${plural(files, "file")} in ${folder}`
    : `${first.path} and ${plural(files - 1, "other file")}`;
  return (
    <ImportRow
      route={`uploads/${id}`}
      facts={[formats.join(", "), ...rowFacts(upload), ...when]}
      name={name}
      files={files}
      withdrawn={withdrawn}
    >
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary className="w-fit py-1 text-xs text-muted hover:text-ink">Files and their notes</summary>
        {open && <FileList route={`uploads/${id}`} files={files} folder={folder} />}
      </details>
    </ImportRow>
  );
}

export function PastImports({ firstPage, sequence }: { firstPage: UploadsPage; sequence: number }) {
  const { slug } = useStudy();
  const [page, setPage] = useState(1);
  const link = (to: number) => apiLink(slug, `uploads?page=${to}`);
  const { data = firstPage, error } = useLiveData<UploadsPage>(link(page), { url: link(1), sequence, data: firstPage });
  return (
    <PageSection
      title="Past imports"
      about="Withdrawing takes a file’s trials or transcripts out of every count, unless another file holds them too. Nothing is deleted: restoring brings them back with their flags."
    >
      <ErrorText>{error?.message}</ErrorText>
      <ul className="divide-y rounded-lg border px-4">
        {data.uploads.map((upload) => (
          <UploadRow key={upload.id} upload={upload} />
        ))}
      </ul>
      <Pager things="uploads" page={page} size={UPLOADS_PER_PAGE} total={data.total} onChange={setPage} />
    </PageSection>
  );
}
