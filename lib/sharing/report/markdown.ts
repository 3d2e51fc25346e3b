import { escapeMarkdown } from "../markdown";
import type { Block, Entry, Report } from "./model";
import { outline } from "./outline";

/** Bounds keep their brackets, which make no link unless a parenthesis follows at once. */
const escaped = (text: string) => escapeMarkdown(text).replace(/\\\[([\d.]+, [\d.]+)\\\](?![(:])/g, "[$1]");

const row = (fields: string[]) => `| ${fields.join(" | ")} |`;

function entry({ text, detail, stressed }: Entry): string {
  return [stressed ? `**${escaped(text)}**` : escaped(text), detail && escaped(detail)].filter(Boolean).join(" ");
}

function written(block: Block): string {
  switch (block.type) {
    case "heading":
      return `${"#".repeat(block.level)} ${escaped(block.text)}`;
    case "paragraph":
      return escaped(block.text);
    case "warning":
      return `> **${escaped(block.text)}**`;
    case "list":
      return block.items
        .map(({ subject, tag, text }) => `- **${escaped(tag ? `${subject}: ${tag}` : subject)}.** ${escaped(text)}`)
        .join("\n");
    case "table":
      return [block.head.map(escaped), block.head.map(() => "---"), ...block.rows.map((entries) => entries.map(entry))]
        .map(row)
        .join("\n");
    case "figures":
      return "";
  }
}

export function reportMarkdown(report: Report): string {
  return `${outline(report).map(written).filter(Boolean).join("\n\n")}\n`;
}
