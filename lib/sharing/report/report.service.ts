import type { Db } from "@/db/connection";
import { MODES } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { dependentTurnNotices, unknownValueNotices } from "@/lib/core/notices";
import { splittingFactors, type Study } from "@/lib/core/study";
import { DEFAULT_VIEW, scopeOf, SERIES_DIMENSIONS, withLatestRun } from "@/lib/core/view";
import { findingsOf, itemModelsOf } from "@/lib/findings/findings.service";
import { summaryOf } from "@/lib/findings/summary/summary.service";
import { concernsOf, controlsOf } from "@/lib/findings/trust/trust.service";
import { estimateCells } from "@/lib/heatmap/cells.service";
import { heatmapOf } from "@/lib/heatmap/heatmap.service";
import { hasSimulated } from "@/lib/studies/factors.queries";
import { studyNamer } from "@/lib/studies/names.service";
import { requireStudy, studyValues } from "@/lib/studies/studies.service";
import { bundledAnswers } from "./bundle.service";
import { FORMATS } from "./formats";
import { type Checked, marksOf } from "./gate";
import type { Report } from "./model";
import type { ReportRequest } from "./request";
import { accuracyOf, lengthTables, probeTables } from "./tables";

const MOST_ATTEMPTS = 3;

async function reportOf(db: Db, study: Study, request: ReportRequest): Promise<Report> {
  const { verdict, filters, pool, target, margin, conclusion } = request;
  const view = { ...DEFAULT_VIEW, verdict, filters, pool, target };
  const { axes, grid, values, totals, doubts } = await heatmapOf(db, study, view);
  // A report on nothing would pass any check.
  const notices = unknownValueNotices(view, values);
  if (notices.length > 0) throw new UserError("invalid", notices.join(" "));
  if (totals.length === 0) throw new UserError("invalid", "No trials match, so there is nothing to report.");
  const bundled = request.format === "bundle";
  if (bundled && "tooLarge" in grid)
    throw new UserError("invalid", "The heatmap is too large for a bundle. Narrow the report to a model or a probe.");
  const by = [...SERIES_DIMENSIONS, ...splittingFactors(values, pool), "length", "position"];
  const [cells, findings, controls, concerns, simulated] = await Promise.all([
    estimateCells(db, study, { by, filters: scopeOf(view), verdict }, view.level),
    findingsOf(db, study, view, margin),
    controlsOf(db, study, view),
    concernsOf(db, study, view),
    hasSimulated(db, study.id, { ...filters, mode: [...MODES] }),
  ]);
  return {
    study,
    verdict,
    margin,
    filters: withLatestRun(view, values.run).filters,
    pool,
    simulated,
    grid,
    namer: await studyNamer(db, study),
    summary: await summaryOf(db, study, view),
    conclusion,
    answers: bundled ? await bundledAnswers(db, study, view, axes) : null,
    target,
    cells,
    findings,
    itemModelOf: await itemModelsOf(db, study, view),
    total: accuracyOf(cells),
    controls,
    concerns,
    doubts,
    notices: dependentTurnNotices(filters, await studyValues(db, study)),
    tables: [...probeTables(cells, values.probe), ...lengthTables(cells)],
  };
}

/** Starts again if the study changes meanwhile. One transaction would hold the embedded database for too long. */
export async function writeReport(db: Db, study: Study, request: ReportRequest, attempt = 1): Promise<Checked> {
  const report = await reportOf(db, study, request);
  const now = await requireStudy(db, study.slug);
  if (now.sequence === study.sequence) {
    const runs = (request.filters.run ?? (await studyValues(db, study)).run).length;
    return { text: FORMATS[request.format].write(report), ...marksOf(report), runs };
  }
  if (attempt < MOST_ATTEMPTS) return writeReport(db, now, request, attempt + 1);
  throw new UserError("conflict", "The study kept changing while the report was being written. Try again.");
}
