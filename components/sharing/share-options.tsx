import { ClipboardCopy, Pin } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { useLiveData } from "@/components/studies/use-live-data";
import { CopyButton, CopyLink } from "@/components/ui/copy-button";
import { ErrorText, Notice } from "@/components/ui/notice";
import { send, useAction } from "@/components/ui/request";
import { SaveChart } from "@/components/ui/save-chart";
import { saveFile } from "@/components/ui/save-file";
import { apiLink, heatmapLink, uiLink } from "@/lib/core/links";
import { carried, type Numbers, type View, withoutList } from "@/lib/core/view";
import { markdownLine, markdownTable } from "@/lib/sharing/markdown";
import { EXPORT_FORMATS, exportLink, narrowsTrials } from "@/lib/trials/trial";

export { PinDialog } from "./pin-dialog";

const withFormat = (url: string, format: string) => `${url}${url.includes("?") ? "&" : "?"}format=${format}`;

/** Fetches before it saves, so that a refusal is shown and not saved as the file. */
async function download(url: string, name: string): Promise<void> {
  saveFile(name, await (await send(url)).blob());
}

const FORMAT_NAMES = { jsonl: "JSON Lines", "flat-csv": "Flat CSV", csv: "CSV" };
const ITEM = "button w-full border-transparent px-1.5";

function CopyMarkdown({ view }: { view: View }) {
  const { slug, failure } = useStudy();
  const namer = useNames();
  // Fetched ahead, because a browser lets a page write to the clipboard only during the click.
  const { data, error, isLoading } = useLiveData<Numbers>(uiLink(slug, "numbers", view));
  const label = `Copy ${view.cell ? "cell" : "view"} as Markdown`;
  if (error && !failure) return <ErrorText>{error.message}</ErrorText>;
  if (!data || isLoading || error) {
    return (
      <button disabled className={ITEM}>
        <ClipboardCopy /> {label}
      </button>
    );
  }
  const write = view.cell ? markdownLine : markdownTable;
  return (
    <CopyButton
      className={ITEM}
      icon={<ClipboardCopy />}
      text={() => write({ origin: window.location.origin, study: slug, namer }, view, data)}
    >
      {label}
    </CopyButton>
  );
}

function Formats({ label, children }: { label: string; children: ReactNode }) {
  return (
    <div role="group" aria-label={label} className="px-1.5 py-1">
      <p className="caption mb-1">{label}</p>
      <div className="flex flex-wrap items-start gap-1.5">{children}</div>
    </div>
  );
}

export function ShareOptions({ view, onPin }: { view: View; onPin: (view: View) => void }) {
  const { slug, failure, refresh } = useStudy();
  const { run: save, running: saving, error } = useAction();
  // A browser that is offline stops polling, so only asking shows whether the server is there.
  const ask = useEffectEvent(refresh);
  useEffect(() => void ask(), []);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector("button")?.focus(), []);
  // The heatmap draws its rows and columns whatever `by` says, and what is shared is what is drawn.
  const drawn = { ...withoutList(view), by: null };
  const whole = carried(drawn);
  const cells = apiLink(slug, "cells/export", whole);
  const shares = view.cell ? [drawn, whole] : [whole];
  if (failure) {
    return (
      <div className="space-y-1.5">
        <Notice>{failure.message} Pins and exports are not possible just now.</Notice>
        <CopyLink path={heatmapLink(slug, view)} />
        {shares.map((shared) => (
          <CopyMarkdown key={shared.cell ? "cell" : "view"} view={shared} />
        ))}
      </div>
    );
  }
  return (
    <div ref={list}>
      {shares.map((shared) => (
        <div key={shared.cell ? "cell" : "view"} className="mb-1 border-b pb-1">
          <Popover.Close className={ITEM} onClick={() => onPin(shared)}>
            <Pin /> Pin this {shared.cell ? "cell" : "view"}…
          </Popover.Close>
          <CopyMarkdown view={shared} />
        </div>
      ))}
      <Formats label="Export the view">
        {["csv", "json"].map((format) => (
          <button
            key={format}
            className="button"
            aria-disabled={saving}
            onClick={() => save(() => download(withFormat(cells, format), `${slug}-cells.${format}`))}
          >
            {format.toUpperCase()}
          </button>
        ))}
        <SaveChart name={`${slug}-cells`} url={withFormat(cells, "svg")} />
      </Formats>
      <Formats
        label={narrowsTrials(drawn) ? `Export the ${view.cell ? "cell" : "view"}’s trials` : "Export every trial"}
      >
        {EXPORT_FORMATS.map((format) => (
          <a key={format} download className="button" href={exportLink(slug, format, drawn)}>
            {FORMAT_NAMES[format]}
          </a>
        ))}
      </Formats>
      <ErrorText>{error}</ErrorText>
    </div>
  );
}
