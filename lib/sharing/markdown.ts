import type { Cell } from "@/lib/core/cell";
import type { Coordinates } from "@/lib/core/condition";
import { formatBounds, formatCount, formatTime, meanScoreText, percent, plural, uncounted } from "@/lib/core/format";
import { coordinatesLabel, namedView, type Namer, viewLabel } from "@/lib/core/labels";
import { heatmapLink } from "@/lib/core/links";
import { dependentTurnNotices } from "@/lib/core/notices";
import { displayLine } from "@/lib/core/text";
import { type Numbers, scopeOf, type View, withoutList } from "@/lib/core/view";
import { passMarksText } from "@/lib/heatmap/pass-marks";
import { hasMoved, isSimulated, markChanged, pairsOf, pinLink, type PinReport, totalsText } from "./pin";

/** Where a study is served, since a link in a pull request must be absolute, and what it calls its models. */
export interface Site {
  origin: string;
  study: string;
  namer: Namer;
}

/** Text that stays text. GitHub links `@name` and `#1` even when escaped, so a word joiner follows those signs. */
export function escapeMarkdown(text: string): string {
  return displayLine(text)
    .replace(/[\\`*_[\]<>|~&$]/g, "\\$&")
    .replace(/[@#]/g, "$&\u2060");
}

const tableRow = (fields: string[]) => `| ${fields.join(" | ")} |`;
const table = (head: string[], rows: string[][]) => [head, head.map(() => "---"), ...rows].map(tableRow).join("\n");
const linked = (label: string, url: string) => `[${escapeMarkdown(label)}](${url})`;

function fraction(cell: Cell): string {
  const beside = uncounted(cell);
  return `${formatCount(cell.passed)}/${formatCount(cell.n)}${beside && ` (and ${beside})`}`;
}

/** The mean score is added where the view shows it. */
function figures(cell: Cell | null, { color }: View): string {
  if (!cell) return "no trials";
  const { estimate, score } = cell;
  const accuracy = estimate ? `, ${percent(estimate.accuracy)}% ${formatBounds(estimate)}` : "";
  return fraction(cell) + accuracy + (color === "score" && score ? `, mean score ${meanScoreText(score)}` : "");
}

function totals(numbers: Numbers, view: View): string {
  const [first, second] = numbers.totals;
  const counts = first?.at.mode === "present" && !second ? figures(first, view) : totalsText(numbers.totals);
  return [counts, passMarksText(numbers.cells)].filter(Boolean).join(", ");
}

function basis({ study }: Site, { level, verdict }: View, simulated: boolean): string {
  return `(exact ${level}% bounds, ${verdict} verdict, study ${escapeMarkdown(study)}${simulated ? ", **simulated data**" : ""})`;
}

/** The cautions that a pasted figure must take with it. */
function cautions(view: View, { cells }: Numbers): string {
  const scope = scopeOf(view);
  const probe = scope.probe ?? cells.flatMap(({ at }) => at.probe ?? []);
  return dependentTurnNotices(scope, { probe })
    .map((notice) => ` ${notice}`)
    .join("");
}

function cellLink(site: Site, view: View, at: Coordinates): string {
  const cell = { ...view.cell, ...at };
  return linked(
    coordinatesLabel(site.namer.named(at)),
    site.origin + heatmapLink(site.study, { ...withoutList(view), cell }),
  );
}

/** One line: what the view is of, with its totals. */
export function markdownLine(site: Site, view: View, numbers: Numbers): string {
  const name = linked(viewLabel(namedView(view, site.namer)), site.origin + heatmapLink(site.study, view));
  return `${name}: ${totals(numbers, view)} ${basis(site, view, numbers.simulated)}${cautions(view, numbers)}`;
}

export function markdownTable(site: Site, view: View, numbers: Numbers): string {
  const graded = view.color === "score";
  const rows = numbers.cells.map((cell) => [
    cellLink(site, view, cell.at),
    fraction(cell),
    cell.estimate ? `${percent(cell.estimate.accuracy)}%` : "none scored",
    cell.estimate ? formatBounds(cell.estimate) : "",
    ...(graded ? [cell.score ? meanScoreText(cell.score) : "no score"] : []),
    view.verdict,
  ]);
  const head = ["Cell", "Passed", "Accuracy", `${view.level}% bounds`, ...(graded ? ["Mean score"] : []), "Verdict"];
  return `${markdownLine(site, view, numbers)}\n\n${table(head, rows)}`;
}

/** A line, and for a pin of several cells a table of them as pinned and now. */
export function pinMarkdown(site: Site, pin: PinReport): string {
  const pairs = pairsOf(pin);
  const moved = pairs.filter(hasMoved).length;
  const name = linked(viewLabel(namedView(pin.view, site.namer)), site.origin + pinLink(site.study, pin.id));
  const now = moved === 0 && !markChanged(pin) ? "unchanged since" : `now ${totals(pin.current, pin.view)}`;
  const count = moved > 0 && pairs.length > 1 ? `, ${plural(moved, "cell")} moved` : "";
  const then = `${totals(pin.pinned, pin.view)} as pinned on ${formatTime(pin.createdAt)}`;
  const note = pin.note && `. Note: ${escapeMarkdown(pin.note)}`;
  const line = `${name}: ${then}; ${now}${count} ${basis(site, pin.view, isSimulated(pin))}${note}${cautions(pin.view, pin.pinned)}`;
  if (pairs.length <= 1) return line;
  const rows = pairs.map((pair) => [
    cellLink(site, pin.view, pair.at),
    figures(pair.pinned, pin.view),
    hasMoved(pair) ? `**${figures(pair.current, pin.view)}**` : "unchanged",
  ]);
  return `${line}\n\n${table(["Cell", "As pinned", "Now"], rows)}`;
}
