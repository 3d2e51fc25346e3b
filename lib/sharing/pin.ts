import { may, type Visitor } from "@/lib/access/visitor";
import type { Cell, Counts } from "@/lib/core/cell";
import { compareCoordinates, type Coordinates, coordinatesKey, type Dimension } from "@/lib/core/condition";
import { formatAccuracy, formatCount, formatTime, plural } from "@/lib/core/format";
import { namedView, type Namer, viewLabel } from "@/lib/core/labels";
import { pageLink, uiLink } from "@/lib/core/links";
import type { ChangeKind } from "@/lib/core/study";
import type { Numbers, Split, View } from "@/lib/core/view";
import { type Fold, foldGrid } from "@/lib/heatmap/fold";
import { passMarksOf, passMarksText } from "@/lib/heatmap/pass-marks";
import { pivot } from "@/lib/heatmap/pivot";

export interface PinSummary {
  id: string;
  query: string;
  note: string;
  author: string | null;
  sequence: number;
  createdAt: string;
}

const COUNTS = ["n", "passed", "errors", "unscored"] as const;
export type Shift = Pick<Counts, (typeof COUNTS)[number]>;

/** A change, with what it added to a pin's cells. */
export interface Move {
  sequence: number;
  kind: ChangeKind;
  summary: string;
  author: string | null;
  createdAt: string;
  shift: Shift;
  cellsMoved: number;
  /** The first few of the cells that it moved. */
  cells: Coordinates[];
}

/** Neighbouring moves of one kind by one author. */
export interface MoveRun extends Pick<Move, "kind" | "author" | "shift"> {
  count: number;
  from: string;
  to: string;
  /** The last few, oldest first. */
  moves: Move[];
}

export interface PinReport extends PinSummary {
  view: View;
  split: Split;
  pinned: Numbers;
  current: Numbers;
  /** Null where they cannot be traced. */
  changes: MoveRun[] | null;
  /** The study's run labels, oldest first. */
  runs: string[];
  notices: string[];
}

export const pinLink = (study: string, id: string) => pageLink(study, `p/${id}`);

/** Changes are recorded by run and condition, so what moved one item or seed cannot be told. */
export const canTraceMoves = ({ by, filters }: Split) =>
  ["item", "seed"].every((name) => !filters[name] && !by.includes(name));

const MOST_MOVES_KEPT = 20;

export function foldMoves(moves: Move[]): MoveRun[] {
  const runs: MoveRun[] = [];
  for (const move of moves) {
    const { kind, author, createdAt, shift } = move;
    const run = runs.at(-1);
    if (run?.kind === kind && run.author === author) {
      for (const name of COUNTS) run.shift[name] += shift[name];
      run.count++;
      run.to = createdAt;
      run.moves = [...run.moves, move].slice(-MOST_MOVES_KEPT);
    } else runs.push({ kind, author, shift: { ...shift }, count: 1, from: createdAt, to: createdAt, moves: [move] });
  }
  return runs;
}

/** "+1 pass, −1 fail". */
export function shiftText({ n, passed, errors, unscored }: Shift): string {
  const parts = Object.entries({ pass: passed, fail: n - passed, error: errors, unscored })
    .filter(([, count]) => count !== 0)
    .map(([outcome, count]) => `${count > 0 ? "+" : "−"}${formatCount(Math.abs(count))} ${outcome}`);
  return parts.join(", ") || "no net change";
}

/** A side is null where the cell held no trial. */
export interface CellPair {
  at: Coordinates;
  pinned: Cell | null;
  current: Cell | null;
}

export function pairCells(pinned: Cell[], current: Cell[], by: Dimension[], runs?: string[]): CellPair[] {
  const pairs = new Map<string, CellPair>(
    pinned.map((cell) => [coordinatesKey(cell.at, by), { at: cell.at, pinned: cell, current: null }]),
  );
  for (const cell of current) {
    const key = coordinatesKey(cell.at, by);
    pairs.set(key, { at: cell.at, pinned: pairs.get(key)?.pinned ?? null, current: cell });
  }
  return [...pairs.values()].sort((a, b) => compareCoordinates(by, a.at, b.at, runs));
}

export const hasMoved = ({ pinned, current }: CellPair) => COUNTS.some((name) => pinned?.[name] !== current?.[name]);

export const pairsOf = ({ pinned, current, split, runs }: PinReport) =>
  pairCells(pinned.cells, current.cells, split.by, runs);

/** A pin as its page is given it. Where it is folded it has no cells, so what is said of them is said here. */
export interface ShownPin {
  pin: PinReport;
  tally: { cells: number; moved: number };
  passMarks: { pinned: string; current: string };
  fold: Fold | null;
}

export function shownPin(study: string, pin: PinReport): ShownPin {
  const { pinned, current } = pin;
  const pairs = pairsOf(pin);
  const told = {
    tally: { cells: pairs.length, moved: pairs.filter(hasMoved).length },
    passMarks: { pinned: passMarksText(pinned.cells), current: passMarksText(current.cells) },
  };
  const runs = pin.split.by.includes("run") ? pin.runs : [];
  const grid = pivot(pairs, pin.split.axes, runs);
  if ("cells" in grid && !foldGrid(grid)) return { ...told, pin: { ...pin, runs }, fold: null };
  return {
    ...told,
    pin: { ...pin, runs: [], pinned: { ...pinned, cells: [] }, current: { ...current, cells: [] } },
    fold: { shown: 0, of: pairs.length, url: uiLink(study, `pins/${pin.id}`) },
  };
}

/** The same counts under another pass mark are not the same result. */
export const markChanged = ({ pinned, current }: PinReport) =>
  passMarksOf(pinned.cells).length > 0 && passMarksText(pinned.cells) !== passMarksText(current.cells);

/** Names are unique where people sign in. Where nobody does, everyone may manage. */
export const mayDeletePin = (visitor: Visitor, { author }: Pick<PinSummary, "author">) =>
  may(visitor, "manage") || (may(visitor, "review") && visitor.person?.name === author);

export const isSimulated = ({ pinned, current }: PinReport) => pinned.simulated || current.simulated;

/** Totals in words, each under its mode unless the needle is simply present. */
export function totalsText(totals: Cell[]): string {
  const named = totals.some(({ at }) => at.mode !== "present");
  const parts = totals.map((cell) => (named ? `needle ${cell.at.mode ?? ""} ` : "") + formatAccuracy(cell));
  return parts.join("; ") || "no trials";
}

export function pinTitle(study: string, pin: PinReport, namer: Namer) {
  const { view, pinned, current } = pin;
  const moved = pairsOf(pin).filter(hasMoved).length;
  const now = moved === 0 ? ", unchanged" : ` → now ${totalsText(current.totals)}`;
  const numbers = `${isSimulated(pin) ? "Simulated: " : ""}${viewLabel(namedView(view, namer))}: pinned ${totalsText(pinned.totals)}${now}`;
  const marks = passMarksText(pinned.cells);
  const how = `Exact ${view.level}% bounds, ${view.verdict} verdict, ${marks && `${marks}, `}in the study ${study}`;
  const since = `${plural(moved, "cell")} moved since ${formatTime(pin.createdAt)}`;
  return {
    title: `${numbers} · ${study}`,
    description: `${numbers}. ${since}. ${how}. ${pin.note.slice(0, 200)}`.trim(),
  };
}
