import { reportHtml } from "./html";
import { reportJson } from "./json";
import { reportMarkdown } from "./markdown";
import type { Report } from "./model";

export const FORMAT_NAMES = ["markdown", "md", "json", "html", "bundle"] as const;
export type FormatName = (typeof FORMAT_NAMES)[number];

const markdown = { extension: "md", type: "text/markdown", write: reportMarkdown };

export const FORMATS: Record<FormatName, { extension: string; type: string; write: (report: Report) => string }> = {
  markdown,
  md: markdown,
  json: {
    extension: "json",
    type: "application/json",
    write: (report) => `${JSON.stringify(reportJson(report), null, 2)}\n`,
  },
  html: { extension: "html", type: "text/html", write: reportHtml },
  bundle: { extension: "html", type: "text/html", write: reportHtml },
};
