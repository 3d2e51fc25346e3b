import { formatBounds, formatCount, percent, plural, points } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { escapeMarkdown } from "@/lib/sharing/markdown";
import type { Check, Scored } from "./check";

/** Keeps a comment well under GitHub's limit on its length. The JSON has them all. */
const MOST_LISTED = 30;

const HEADINGS: Record<Check["status"], string> = { passed: "Passed", failed: "Failed", unchecked: "Not checked" };

export function scoredText({ n, passed, accuracy, lower, upper }: Scored): string {
  if (accuracy === null || lower === null || upper === null) return "none scored";
  return `${percent(accuracy)}% ${formatBounds({ lower, upper })}, ${formatCount(passed)} of ${formatCount(n)}`;
}

function remarks({ regressions, belowFloor, notes, compared, verdict, simulated }: Check): string[] {
  const unlisted = Math.max(0, regressions.length - MOST_LISTED) + Math.max(0, belowFloor.length - MOST_LISTED);
  return [
    ...(unlisted > 0 ? [`${formatCount(unlisted)} more are listed by --json.`] : []),
    ...notes,
    `${plural(compared, "cell")} compared, under the ${verdict} verdict, with exact 95% bounds.${simulated ? " Simulated data." : ""}`,
  ];
}

export function checkText(check: Check): string {
  const regressions = check.regressions
    .slice(0, MOST_LISTED)
    .flatMap(({ cellName, drop, inBaseline, inRun, cellLink }) => [
      "",
      `Regression: ${cellName}, ${points(-drop)} points`,
      `  baseline  ${scoredText(inBaseline)}`,
      `  this run  ${scoredText(inRun)}`,
      `  ${cellLink}`,
    ]);
  const belowFloor = check.belowFloor
    .slice(0, MOST_LISTED)
    .flatMap((cell) => ["", `Below the floor: ${cell.cellName}, ${scoredText(cell)}`, `  ${cell.cellLink}`]);
  return [`${HEADINGS[check.status]}. ${check.sentence}`, ...regressions, ...belowFloor, "", ...remarks(check)]
    .map(displayLine)
    .join("\n");
}

function table(head: string[], rows: string[][]): string[] {
  if (rows.length === 0) return [];
  const lines = [head, head.map(() => "---"), ...rows.slice(0, MOST_LISTED)];
  return [lines.map((fields) => `| ${fields.join(" | ")} |`).join("\n")];
}

const linked = (text: string, link: string) => `[${escapeMarkdown(text)}](${link})`;

export function checkMarkdown(check: Check): string {
  return [
    `### ${HEADINGS[check.status]}: rotmap check of ${linked(check.study, check.link)}`,
    escapeMarkdown(check.sentence),
    ...table(
      ["Regression", "Baseline", "This run", "Change in points"],
      check.regressions.map((each) => [
        linked(each.cellName, each.cellLink),
        scoredText(each.inBaseline),
        scoredText(each.inRun),
        points(-each.drop),
      ]),
    ),
    ...table(
      ["Below the floor", "This run"],
      check.belowFloor.map((cell) => [linked(cell.cellName, cell.cellLink), scoredText(cell)]),
    ),
    ...remarks(check).map(escapeMarkdown),
  ].join("\n\n");
}
