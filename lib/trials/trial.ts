import type { TrialDetail, TrialSummary } from "@/lib/core/answer";
import {
  type Condition,
  coordinateEntries,
  type Coordinates,
  isOwnFactor,
  MISSING,
  pickCoordinates,
} from "@/lib/core/condition";
import type { Span } from "@/lib/core/decision";
import { apiLink } from "@/lib/core/links";
import { type FactorValues, TURN } from "@/lib/core/study";
import { printView } from "@/lib/core/url";
import { DEFAULT_VIEW, type View, withoutList } from "@/lib/core/view";

/** The cell that a trial falls in on the usual heatmap. */
export function trialCoordinates(condition: Condition): Coordinates {
  const { model, probe, length, position, mode, variant, unit } = condition;
  const own = coordinateEntries(condition).filter(([name]) => isOwnFactor(name) && name !== TURN);
  return {
    ...Object.fromEntries(own),
    model,
    probe,
    length,
    position,
    ...(mode !== "present" && { mode }),
    ...(variant !== MISSING && { variant }),
    ...(unit !== MISSING && unit !== "tokens" && { unit }),
  };
}

/** The heatmap with the trial's cell open, counted as `view` counts. */
export function cellView(condition: Condition, view: View, values: FactorValues): View {
  // A blank or usual value has to be named too, or the cell would pool it with the study's other values.
  const spelled = (["variant", "unit"] as const).filter((name) => values[name].length > 1);
  const own = {
    ...trialCoordinates(condition),
    ...pickCoordinates(condition, view.filters.mode ? [...spelled, "mode"] : spelled),
  };
  const kept = coordinateEntries(own).filter(([name]) => !view.pool.includes(name));
  return { ...withoutList(view), cell: { ...view.cell, ...Object.fromEntries(kept) } };
}

export interface Stretch {
  text: string;
  start: number;
  supports: Span["supports"] | null;
}

/** The whole answer, cut where its spans start and end. */
export function stretchesOf(answer: string, spans: TrialDetail["decisions"][number]["spans"]): Stretch[] {
  const stretches: Stretch[] = [];
  let at = 0;
  const reach = (end: number, supports: Stretch["supports"]) => {
    if (end > at) stretches.push({ text: answer.slice(at, end), start: at, supports });
    at = Math.max(at, end);
  };
  for (const span of spans) {
    reach(span.start, null);
    reach(span.end, span.supports);
  }
  reach(answer.length, null);
  return stretches;
}

/** The answers page streams a search of more trials than this. */
export const STREAMED_ABOVE = 50_000;

export interface SearchProgress<Trial = TrialSummary> {
  searched: number;
  of: number;
  /** Matches so far, from the cursor on. */
  found: number;
  /** Matches that no earlier line gave, up to the view's limit in all. */
  trials: Trial[];
  /** The cursor that goes on from the matches given so far. Null where the sort needs the whole search first. */
  next: string | null;
}

export const EXPORT_FORMATS = ["jsonl", "flat-csv", "csv"] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

/** Whether the view says which trials, and not only how to count, draw, sort or page them. */
export function narrowsTrials(view: View): boolean {
  const { verdict, level, rows, columns, by, color, against, sort, order, limit, cursor } = DEFAULT_VIEW;
  return printView({ ...view, verdict, level, rows, columns, by, color, against, sort, order, limit, cursor }) !== "";
}

export function exportLink(study: string, format: ExportFormat, view?: Partial<View>): string {
  const link = apiLink(study, "export", view);
  return `${link}${link.includes("?") ? "&" : "?"}format=${format}`;
}
