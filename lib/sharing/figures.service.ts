import { stringify } from "csv-stringify/sync";
import type { Db } from "@/db/connection";
import { type BuiltIn, type Dimension, MISSING } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { dependentTurnNotices, unknownValueNotices } from "@/lib/core/notices";
import type { FactorValues, Study } from "@/lib/core/study";
import { type Filters, type Numbers, scopeOf, type Split, type View } from "@/lib/core/view";
import { axesOf, withRequiredSplits } from "@/lib/heatmap/axes";
import { cellsOf, cellsReply, estimateCells, withLatencies } from "@/lib/heatmap/cells.service";
import { heatmapOf } from "@/lib/heatmap/heatmap.service";
import { heatmapSvg } from "@/lib/heatmap/svg";
import { hasSimulated } from "@/lib/studies/factors.queries";
import { studyNamer } from "@/lib/studies/names.service";
import { studyValues } from "@/lib/studies/studies.service";

/** Reads that all see the study at one step of its sequence. */
export function inSnapshot<T>(db: Db, read: (tx: Db) => Promise<T>): Promise<T> {
  return db.transaction(read, { isolationLevel: "repeatable read", accessMode: "read only" });
}

/** A split that lacks mode or unit keeps to those the study has now, or a later import would be pooled with them. */
function keptApart(scope: Filters, by: Dimension[], values: FactorValues): Filters {
  const held = (name: BuiltIn) => values[name].filter((value) => scope[name]?.includes(value) ?? true);
  const filters = { ...scope };
  if (!by.includes("mode")) filters.mode = [...held("mode"), ...(scope.mode ?? [])].slice(0, 1);
  if (
    (by.includes("length") || by.includes("length_band")) &&
    !by.includes("unit") &&
    held("unit").some((unit) => unit !== MISSING)
  ) {
    filters.unit = [...held("unit"), ...(scope.unit ? [] : [MISSING])];
  }
  return filters;
}

const ACROSS: Dimension[] = ["model", "unit", "length", "length_band"];

/** The split of the cells route, with axes to draw it on. */
export async function splitOf(db: Db, study: Study, view: View): Promise<Split> {
  const values = await studyValues(db, study);
  const scope = scopeOf(view);
  const usual = axesOf(view, values);
  const by = view.by ? withRequiredSplits(view.by, scope, values) : [...usual.columns, ...usual.rows];
  const asked = {
    rows: by.filter((name) => !ACROSS.includes(name)),
    columns: by.filter((name) => ACROSS.includes(name)),
  };
  return { by, axes: view.by ? asked : usual, filters: keptApart(scope, by, values) };
}

export async function numbersOf(
  db: Db,
  study: Study,
  { verdict, level }: View,
  { by, filters }: Split,
): Promise<Numbers> {
  const query = { by, filters, verdict };
  return {
    cells: await withLatencies(db, study, query, await estimateCells(db, study, query, level)),
    totals: await estimateCells(db, study, { by: ["mode"], filters, verdict }, level),
    simulated: await hasSimulated(db, study.id, filters),
  };
}

export function viewNumbers(db: Db, study: Study, view: View): Promise<Numbers> {
  return inSnapshot(db, async (tx) => numbersOf(tx, study, view, await splitOf(tx, study, view)));
}

/** A file of this kind has nowhere to put a notice, and would pass for the view that was asked for. */
function refuseUnknown(notices: string[]): void {
  if (notices.length > 0) throw new UserError("invalid", notices.join(" "));
}

async function viewCsv(db: Db, study: Study, view: View): Promise<string> {
  const { cells, by, verdict, level, simulated } = await cellsReply(db, study, view);
  refuseUnknown((await cellsOf(db, study, view)).notices);
  const graded = cells.some((cell) => "meanScore" in cell) ? ["meanScore", "scoreMin", "scoreMax"] : [];
  const figures = ["n", "passed", "errors", "unscored", "accuracy", "lower", "upper", ...graded];
  return stringify(
    cells.map((cell) => ({ ...cell, level, verdict, simulated: String(simulated) })),
    { header: true, columns: [...by, ...figures, "level", "verdict", "simulated"], escape_formulas: true },
  );
}

async function viewJson(db: Db, study: Study, view: View): Promise<string> {
  return `${JSON.stringify(await cellsReply(db, study, view), null, 2)}\n`;
}

export async function viewSvg(db: Db, study: Study, view: View): Promise<string> {
  const { axes } = await splitOf(db, study, view);
  const filters = scopeOf(view);
  const { grid, values } = await heatmapOf(db, study, { ...view, ...axes, filters, cell: null });
  refuseUnknown(unknownValueNotices(view, values));
  if ("tooLarge" in grid) {
    const size = `${formatCount(grid.tooLarge.rows)} rows and ${formatCount(grid.tooLarge.columns)} columns`;
    throw new UserError("invalid", `This view is too large to draw: it has ${size}. Add a filter, or pool a factor.`);
  }
  const namer = await studyNamer(db, study);
  const simulated = await hasSimulated(db, study.id, filters);
  const cautions = dependentTurnNotices(filters, await studyValues(db, study));
  return heatmapSvg({ study: study.slug, view, grid, namer, simulated, cautions });
}

const FORMATS = new Map([
  ["csv", { type: "text/csv", write: viewCsv }],
  ["json", { type: "application/json", write: viewJson }],
  ["svg", { type: "image/svg+xml", write: viewSvg }],
]);

export const VIEW_FORMATS = [...FORMATS.keys()];

export async function exportView(db: Db, study: Study, view: View, formatName: string) {
  const format = FORMATS.get(formatName);
  if (!format) {
    throw new UserError("invalid", `Cannot use "format": "${formatName}" is not one of ${VIEW_FORMATS.join(", ")}.`);
  }
  const text = await inSnapshot(db, (tx) => format.write(tx, study, view));
  return { name: `${study.slug}-cells.${formatName}`, type: format.type, text };
}
