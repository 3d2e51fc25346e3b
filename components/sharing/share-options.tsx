import { ClipboardCopy, Pin } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useEffect, useRef } from "react";
import { useStudy } from "@/components/studies/study-context";
import { useLiveData, useSave } from "@/components/studies/use-live-data";
import { CopyButton } from "@/components/ui/copy-button";
import { ErrorText } from "@/components/ui/notice";
import { send } from "@/components/ui/request";
import { SaveChart } from "@/components/ui/save-chart";
import { saveFile } from "@/components/ui/save-file";
import { apiLink, uiLink } from "@/lib/core/links";
import { carried, type Numbers, type View, withoutList } from "@/lib/core/view";
import { markdownLine, markdownTable } from "@/lib/sharing/markdown";
import { EXPORT_FORMATS, exportLink, narrowsTrials } from "@/lib/trials/trial";

const withFormat = (url: string, format: string) => `${url}${url.includes("?") ? "&" : "?"}format=${format}`;

/** Fetches before it saves, so that a refusal is shown and not saved as the file. */
async function download(url: string, name: string): Promise<void> {
  saveFile(name, await (await send(url)).blob());
}

const FORMAT_NAMES = { jsonl: "JSON Lines", "flat-csv": "Flat CSV", csv: "CSV" };
const ITEM = "button w-full border-transparent px-1.5";

function CopyMarkdown({ view }: { view: View }) {
  const { slug } = useStudy();
  // Fetched ahead, because a browser lets a page write to the clipboard only during the click.
  const { data, error, isLoading } = useLiveData<Numbers>(uiLink(slug, "numbers", view));
  const label = `Copy ${view.cell ? "cell" : "view"} as Markdown`;
  if (error) return <ErrorText>{error.message}</ErrorText>;
  if (!data || isLoading) {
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
      text={() => write({ origin: window.location.origin, study: slug }, view, data)}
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

export default function ShareOptions({ view, onPin }: { view: View; onPin: (view: View) => void }) {
  const { slug } = useStudy();
  const { save, saving, error } = useSave();
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => list.current?.querySelector("button")?.focus(), []);
  // The heatmap draws its rows and columns whatever `by` says, and what is shared is what is drawn.
  const drawn = { ...withoutList(view), by: null };
  const whole = carried(drawn);
  const cells = apiLink(slug, "cells/export", whole);
  return (
    <div ref={list}>
      {(view.cell ? [drawn, whole] : [whole]).map((shared) => (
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
