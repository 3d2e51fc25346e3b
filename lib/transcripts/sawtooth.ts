import { groupBy } from "@/lib/core/group";

/** The context, in tokens, at a step: a call of a transcript, or a turn of an episode. */
export interface Point {
  x: number;
  y: number;
}

/** A failure is a tick under the line. Any other kind is a cut in the context, drawn across the lane. */
export interface Mark {
  x: number;
  kind: "failure" | "auto" | "manual" | "cut" | "reset" | "rollback";
}

/** A size drawn across the first lane. */
export interface Rule {
  y: number;
  kind: "window" | "safe";
  label: string;
}

export interface Lane {
  label: string;
  href?: string;
  points: Point[];
  marks: Mark[];
}

/** About one for every two pixels of a wide page. */
const COLUMNS = 500;

/** What can be seen of a lane that is `span` steps wide: each column's lowest and highest point, and one mark of each kind. */
export function thin(lane: Lane, span: number): Lane {
  const columnOf = (x: number) => Math.floor(x / Math.max(1, span / COLUMNS));
  const kept = new Set([lane.points[0], lane.points.at(-1)]);
  for (const column of groupBy(lane.points, ({ x }) => columnOf(x)).values()) {
    kept.add(column.reduce((low, point) => (point.y < low.y ? point : low)));
    kept.add(column.reduce((high, point) => (point.y > high.y ? point : high)));
  }
  const marks = groupBy(lane.marks, ({ x, kind }) => `${columnOf(x)} ${kind}`);
  return {
    ...lane,
    points: lane.points.filter((point) => kept.has(point)),
    marks: [...marks.values()].flatMap((alike) => alike.slice(0, 1)),
  };
}

/** 1, 2 or 5 times a power of ten: the least such step that crosses `span` in `most` steps. */
export function roundStep(span: number, most: number): number {
  const least = Math.max(1, span / most);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((step) => step * power >= least) ?? 10);
}
