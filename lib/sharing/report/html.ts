import { element, escapeXml } from "@/lib/core/svg";
import { figuresHtml } from "./figures";
import type { Block, Entry, Report } from "./model";
import { outline, reportTitle } from "./outline";

/** The heatmap is drawn in light colours, so in the dark it is inverted with its hues kept. */
const STYLE = `
:root { --page: #fff; --ink: #1a1d23; --muted: #596170; --rule: #dde1e7; --wash: #f1f3f6; --alarm: #9a3412;
  --alarm-wash: #fdeee3; --front: #c2570c; --mid: #0f766e; --end: #2f56d0; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #121212; --ink: #e7e9ee; --muted: #a0a8b6; --rule: #30343c; --wash: #24272d;
    --alarm: #fdba8c; --alarm-wash: #3a2314; --front: #f5a05a; --mid: #5ecfc0; --end: #8facff; }
  .heatmap svg { filter: invert(0.93) hue-rotate(180deg); }
}
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.55 system-ui, sans-serif; }
main { max-width: 1200px; margin: auto; padding: 32px 16px 64px; overflow-wrap: break-word; }
h1 { font-size: 24px; line-height: 1.25; margin: 0 0 12px; }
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
.curves { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: 16px; }
figure { margin: 0; min-width: 0; }
figcaption { font-size: 14px; font-weight: 600; }
.curves text { fill: var(--muted); font-size: 10px; }
.rule { stroke: var(--rule); }
.front { color: var(--front); } .mid { color: var(--mid); } .end { color: var(--end); }
.key { display: flex; flex-wrap: wrap; gap: 4px 18px; font-size: 13px; }
.key svg { margin-right: 6px; }
@media screen { small, tbody td { white-space: nowrap; } }
@media print {
  body { font-size: 10pt; }
  main { padding: 0; }
  table { font-size: 9pt; } small, thead th { font-size: 7.5pt; }
  th, td { padding-right: 10px; }
  .scroll { overflow: visible; }
  .heatmap svg { max-width: 100%; max-height: 88vh; height: auto; }
  .curves { grid-template-columns: repeat(3, 1fr); }
  h2, h3, h2 + p, .key { break-after: avoid; }
  figure, li, tr { break-inside: avoid; }
}
`;

/** The browser itself then refuses any script or request. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

function entry({ text, detail, stressed }: Entry, column: number): string {
  const figure = stressed ? element("strong", {}, escapeXml(text)) : escapeXml(text);
  const below = detail ? ` ${element("small", {}, escapeXml(detail))}` : "";
  return column === 0 ? element("th", { scope: "row" }, figure, below) : element("td", {}, figure, below);
}

function written(block: Block, report: Report): string {
  switch (block.type) {
    case "heading":
      return element(`h${block.level}`, {}, escapeXml(block.text));
    case "paragraph":
      return element("p", {}, escapeXml(block.text));
    case "warning":
      return element("p", { class: "warning" }, escapeXml(block.text));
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
    case "figures":
      return figuresHtml(report);
  }
}

/** One file that needs nothing else. */
export function reportHtml(report: Report): string {
  const body = outline(report).map((block) => written(block, report));
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<link rel="icon" href="data:,">
<title>${escapeXml(reportTitle(report))}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
${body.join("\n")}
</main>
</body>
</html>
`;
}
