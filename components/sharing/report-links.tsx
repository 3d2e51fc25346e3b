"use client";

import { Download } from "lucide-react";
import { useState } from "react";
import { NoteField } from "@/components/ui/note-field";
import { ErrorText } from "@/components/ui/notice";
import { Popover } from "@/components/ui/popover";
import { jsonRequest, send, useAction } from "@/components/ui/request";
import { saveFile } from "@/components/ui/save-file";
import { apiLink } from "@/lib/core/links";
import { printView } from "@/lib/core/url";
import { DEFAULT_VIEW, type View } from "@/lib/core/view";
import { seriesFilters } from "@/lib/findings/series";

const CHOICES = [
  { format: "html", file: "report.html", name: "HTML", about: "One file, with the charts." },
  {
    format: "bundle",
    file: "bundle.html",
    name: "HTML with answers",
    about: "Its cells open their answers, with no server. Whoever gets the file can read those logged answers.",
  },
  { format: "markdown", file: "report.md", name: "Markdown", about: "For a pull request or a wiki." },
  { format: "json", file: "report.json", name: "JSON", about: "For scripts." },
];

export function ReportLinks({ study, view, margin }: { study: string; view: View; margin?: number }) {
  const [conclusion, setConclusion] = useState("");
  const { run, running, error } = useAction();

  async function download({ format, file }: (typeof CHOICES)[number]) {
    const { verdict, target, pool, filters } = view;
    const query = new URLSearchParams(
      printView({ ...DEFAULT_VIEW, verdict, target, pool, filters: seriesFilters(filters) }),
    );
    query.set("format", format);
    if (margin !== undefined) query.set("margin", String(margin));
    const reply = await send(`${apiLink(study, "report")}?${query.toString()}`, jsonRequest({ conclusion }));
    saveFile(`${study}-${file}`, await reply.blob());
  }
  const trigger = (
    <button className="button">
      <Download /> Report
    </button>
  );
  return (
    <Popover label="Report" trigger={trigger} align="end">
      <div className="w-80 max-w-full space-y-1">
        <NoteField
          label="Your conclusion"
          placeholder="Your conclusion (optional)"
          rows={3}
          maxLength={undefined}
          value={conclusion}
          onChange={setConclusion}
        />
        {CHOICES.map((choice) => (
          <button
            key={choice.format}
            className="block w-full rounded px-2 py-1 text-left hover:bg-hover"
            aria-disabled={running}
            onClick={() => run(() => download(choice))}
          >
            {choice.name}
            <span className="block text-xs text-muted">{choice.about}</span>
          </button>
        ))}
        <p role="status" className="px-2 text-muted">
          {running && "Writing the report…"}
        </p>
        <ErrorText>{error}</ErrorText>
      </div>
    </Popover>
  );
}
