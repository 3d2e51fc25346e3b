"use client";

import { Download } from "lucide-react";
import { Popover } from "@/components/ui/popover";
import { apiLink } from "@/lib/core/links";
import type { View } from "@/lib/core/view";
import { seriesFilters } from "@/lib/findings/series";

const FORMATS = { html: "One HTML file, with figures", markdown: "Markdown", json: "JSON" };

export function ReportLinks({ study, view, margin }: { study: string; view: View; margin: number }) {
  const route = apiLink(study, "report", {
    verdict: view.verdict,
    pool: view.pool,
    filters: seriesFilters(view.filters),
  });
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
