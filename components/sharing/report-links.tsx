"use client";

import { Download } from "lucide-react";
import { Popover } from "@/components/ui/popover";
import { apiLink } from "@/lib/core/links";
import { SERIES_DIMENSIONS, type View } from "@/lib/core/view";

const FORMATS = { html: "One HTML file, with figures", markdown: "Markdown", json: "JSON" };

export function ReportLinks({ study, view, margin }: { study: string; view: View; margin: number }) {
  const filters = Object.fromEntries(SERIES_DIMENSIONS.map((name) => [name, view.filters[name]]));
  const route = apiLink(study, "report", { verdict: view.verdict, filters });
  const trigger = (
    <button className="button">
      <Download /> Report
    </button>
  );
  return (
    <Popover label="Report" trigger={trigger} align="end">
      {Object.entries(FORMATS).map(([format, name]) => (
        <a
          key={format}
          download
          className="flex h-7 items-center rounded px-2 hover:bg-hover"
          href={`${route}${route.includes("?") ? "&" : "?"}format=${format}&margin=${margin}`}
        >
          {name}
        </a>
      ))}
    </Popover>
  );
}
