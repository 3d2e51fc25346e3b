import { createHash } from "node:crypto";
import { element, escapeXml } from "@/lib/core/svg";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { summaryChart } from "@/lib/findings/summary/chart";
import { summaryTable } from "@/lib/findings/summary/figures";
import { heatmapSvg } from "@/lib/heatmap/svg";
import { BUNDLE_SCRIPT, BUNDLE_STYLE, bundleHtml } from "./bundle";
import { escapeLines } from "./bundle-answer";
import type { Block, Entry, Report } from "./model";
import { outline, reportTitle } from "./outline";

/** The heatmap is drawn in light colours, so in the dark it is inverted with its hues kept. */
const STYLE = `
:root { color-scheme: light; --page: #fff; --ink: #1a1d23; --muted: #596170; --rule: #dde1e7; --wash: #f1f3f6;
  --alarm: #9a3412; --alarm-wash: #fdeee3; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #121212; --ink: #e7e9ee; --muted: #a0a8b6; --rule: #30343c; --wash: #24272d;
    --alarm: #fdba8c; --alarm-wash: #3a2314; }
  .heatmap svg { filter: invert(0.93) hue-rotate(180deg); }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, sans-serif; }
main { max-width: 1200px; margin: auto; padding: 32px 16px 64px; overflow-wrap: break-word; }
h1 { font-size: 14px; font-weight: 500; color: var(--muted); margin: 0; }
h2 { font-size: 18px; margin: 36px 0 8px; padding-top: 16px; border-top: 1px solid var(--rule); }
h3 { font-size: 15px; margin: 24px 0 6px; }
p, ul { max-width: 52rem; margin: 8px 0; }
ul { list-style: none; padding: 0; }
li { margin: 12px 0; }
li p { margin: 2px 0 0; }
small { display: block; color: var(--muted); font-size: 12px; font-weight: 400; }
.tag { margin-left: 4px; padding: 1px 7px; border-radius: 4px; background: var(--wash); font-size: 13px; }
.alarm, .warning { background: var(--alarm-wash); color: var(--alarm); }
.warning { padding: 8px 12px; border-radius: 4px; font-weight: 600; }
.scroll { overflow-x: auto; margin: 8px 0; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 22px 5px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
thead th { color: var(--muted); font-size: 13px; font-weight: 500; vertical-align: bottom; }
tbody th { font-weight: 500; min-width: 10em; }
td strong { color: var(--alarm); }
.lead { font-size: 20px; line-height: 1.35; font-weight: 600; margin-bottom: 20px; }
.note { color: var(--muted); font-size: 13px; }
blockquote { max-width: 52rem; margin: 8px 0; padding-left: 12px; border-left: 2px solid var(--muted); white-space: pre-wrap; }
.chart svg { max-width: 100%; height: auto; }
.narrow { display: none; }
@media screen and (max-width: 700px) { .wide { display: none; } .narrow { display: block; } .summary table { min-width: 44rem; } }
details { margin-top: 36px; padding-top: 16px; border-top: 1px solid var(--rule); }
summary { font-size: 18px; font-weight: 600; cursor: pointer; }
@media screen { details td { white-space: nowrap; } }
@media print {
  body { font-size: 10pt; }
  main { padding: 0; }
  table { font-size: 9pt; } small, thead th { font-size: 7.5pt; }
  th, td { padding-right: 10px; }
  .scroll { overflow: visible; }
  .heatmap svg { max-width: 100%; max-height: 88vh; height: auto; }
  details::details-content { content-visibility: visible; }
  h2, h3, h2 + p { break-after: avoid; }
  .chart, li, tr { break-inside: avoid; }
}
`;

/** The browser itself then refuses any request, and any script but a bundle's own. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function entry({ text, detail, stressed }: Entry, column: number): string {
  const figure = stressed ? element("strong", {}, escapeXml(text)) : escapeXml(text);
  const below = detail ? ` ${element("small", {}, escapeXml(detail))}` : "";
  return column === 0 ? element("th", { scope: "row" }, figure, below) : element("td", {}, figure, below);
}

function summaryHtml(report: Report): string {
  const { summary } = report;
  if (summary.rows.length === 0) return "";
  // Text in a picture cannot reflow, so a narrow screen gets a drawing of its own.
  const charts = Object.entries({ wide: 960, narrow: 360 }).map(([name, width]) =>
    element("div", { class: `chart ${name}` }, summaryChart(summary, { width, theme: "auto" }) ?? ""),
  );
  const [head = [], ...rows] = summaryTable(summary);
  const table: Block = { type: "table", name: "Summary", head, rows: rows.map((row) => row.map((text) => ({ text }))) };
  return element("div", { class: "summary" }, ...charts, written(table, report));
}

function heatmapHtml(report: Report): string {
  const { study, grid, namer, simulated, verdict, filters, target, answers } = report;
  if ("tooLarge" in grid) return "<p>The heatmap is too large to draw. Narrow the report to a model or a probe.</p>";
  if (answers) return bundleHtml(grid, answers, report);
  const view = { ...DEFAULT_VIEW, verdict, filters, target };
  const svg = heatmapSvg({ study: study.slug, view, grid, namer, simulated });
  return element("div", { class: "scroll heatmap", role: "region", "aria-label": "Heatmap", tabindex: 0 }, svg);
}

function written(block: Block, report: Report): string {
  switch (block.type) {
    case "heading":
      return element(`h${block.level}`, {}, escapeXml(block.text));
    case "paragraph":
      return element("p", {}, escapeXml(block.text));
    case "lead":
    case "note":
    case "warning":
      return element("p", { class: block.type }, escapeXml(block.text));
    case "quote":
      return element("blockquote", { dir: "auto" }, escapeLines(block.text));
    case "list": {
      const items = block.items.map(({ subject, tag, alarm, text }) => {
        const badge = tag ? ` ${element("span", { class: alarm ? "tag alarm" : "tag" }, escapeXml(tag))}` : "";
        return element("li", {}, element("strong", {}, escapeXml(subject)), badge, element("p", {}, escapeXml(text)));
      });
      return element("ul", {}, items.join("\n"));
    }
    case "table": {
      const head = element("tr", {}, ...block.head.map((name) => element("th", { scope: "col" }, escapeXml(name))));
      const rows = block.rows.map((entries) => element("tr", {}, ...entries.map(entry)));
      const table = element("table", {}, element("thead", {}, head), element("tbody", {}, rows.join("\n")));
      return element("div", { class: "scroll", role: "region", "aria-label": block.name, tabindex: 0 }, table);
    }
    case "appendix": {
      const inside = block.blocks.map((each) => written(each, report));
      return element("details", {}, element("summary", {}, escapeXml(block.title)), inside.join("\n"));
    }
    case "summary":
      return summaryHtml(report);
    case "heatmap":
      return `<h2>Heatmap</h2>\n${heatmapHtml(report)}`;
  }
}

/** One file that needs nothing else. */
export function reportHtml(report: Report): string {
  const body = outline(report).map((block) => written(block, report));
  const bundled = report.answers !== null;
  const script = bundled ? `; script-src 'sha256-${createHash("sha256").update(BUNDLE_SCRIPT).digest("base64")}'` : "";
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}${script}">
<link rel="icon" href="data:,">
<title>${escapeXml(reportTitle(report))}</title>
<style>${STYLE}${bundled ? BUNDLE_STYLE : ""}</style>
</head>
<body>
<main>
${body.join("\n")}
</main>${bundled ? `<script>${BUNDLE_SCRIPT}</script>` : ""}
</body>
</html>
`;
}
