import { valueLabel } from "@/lib/core/labels";
import { summaryTable } from "@/lib/findings/summary/figures";
import type { ModelRow, Summary } from "@/lib/findings/summary/types";
import { escapeMarkdown } from "../markdown";
import { type Block, type Entry, heading, type Report } from "./model";
import { outline } from "./outline";

/** Bounds keep their brackets, which make no link unless a parenthesis follows at once. */
const escaped = (text: string) => escapeMarkdown(text).replace(/\\\[([\d.]+, [\d.]+)\\\](?![(:])/g, "[$1]");

const row = (fields: string[]) => `| ${fields.join(" | ")} |`;

function entry({ text, detail, stressed }: Entry): string {
  return [stressed ? `**${escaped(text)}**` : escaped(text), detail && escaped(detail)].filter(Boolean).join(" ");
}

/** At the start of a line, these would begin a list or underline a heading. */
const line = (text: string) =>
  escaped(text)
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])/, "$1\\$2");

/** Its lines and paragraphs are kept, and nothing in it is markup. */
function quote(text: string): string {
  const paragraphs = text.split(/\n\s*\n/).map((own) => own.split("\n").map((each) => `> ${line(each)}`));
  return paragraphs.map((lines) => lines.join("\\\n")).join("\n>\n");
}

function table(head: string[], rows: string[][]): string {
  return [head.map(escaped), head.map(() => "---"), ...rows].map(row).join("\n");
}

const BARS = "▁▂▃▄▅▆▇█";

/** A bar for each length, shortest first, from 0 to 100%. */
function sparkline({ curve }: ModelRow): string {
  const bars = curve.map(({ estimate }) => BARS.charAt(Math.round(estimate.accuracy * (BARS.length - 1))));
  const [from = "", to = ""] = [curve[0], curve.at(-1)].map((point) => point && valueLabel("length", point.length));
  return curve.length > 1 ? `${bars.join("")} ${escaped(`${from}–${to}`)}` : "–";
}

/** Markdown has no picture that travels with it, so the chart is a column of the table. */
function summaryMarkdown(summary: Summary): string {
  if (summary.rows.length === 0) return "";
  const [head = [], ...rows] = summaryTable(summary);
  const lines = summary.rows.map((model, index) => [...(rows[index] ?? []).map(escaped), sparkline(model)]);
  return table([...head, "Accuracy by length"], lines);
}

function written(block: Block, report: Report): string {
  switch (block.type) {
    case "heading":
      return `${"#".repeat(block.level)} ${escaped(block.text)}`;
    case "lead":
      return `**${escaped(block.text)}**`;
    case "paragraph":
    case "note":
      return line(block.text);
    case "warning":
      return `> **${escaped(block.text)}**`;
    case "quote":
      return quote(block.text);
    case "list":
      return block.items
        .map(({ subject, tag, text }) => `- **${escaped(tag ? `${subject}: ${tag}` : subject)}.** ${escaped(text)}`)
        .join("\n");
    case "table":
      return table(
        block.head,
        block.rows.map((entries) => entries.map(entry)),
      );
    case "appendix":
      return writtenAll([heading(2, block.title), ...block.blocks], report);
    case "summary":
      return summaryMarkdown(report.summary);
    case "heatmap":
      return "";
  }
}

function writtenAll(blocks: Block[], report: Report): string {
  return blocks
    .map((block) => written(block, report))
    .filter(Boolean)
    .join("\n\n");
}

export const reportMarkdown = (report: Report) => `${writtenAll(outline(report), report)}\n`;
