import { doubtNotices } from "@/lib/core/doubts";
import { factorsJson } from "@/lib/core/json";
import { findingJson } from "@/lib/findings/json";
import { summaryJson } from "@/lib/findings/summary/json";
import type { Control } from "@/lib/findings/trust/controls";
import { phraseText } from "@/lib/findings/types";
import { passMarksOf } from "@/lib/heatmap/pass-marks";
import type { Report } from "./model";
import type { Accuracy, AccuracyTable } from "./tables";

function accuracyJson({ n, passed, errors, unscored, estimate }: Accuracy) {
  return { n, passed, errors, unscored, ...(estimate ?? { accuracy: null, lower: null, upper: null }) };
}

const controlJson = (control: Control) => ({
  status: control.status,
  chance: control.chance,
  ...accuracyJson(control),
});

function tableJson({ across, set, at, columns, rows }: AccuracyTable) {
  return {
    across,
    set,
    ...factorsJson(at),
    rows: rows.map(({ model, cells, overall }) => ({
      model,
      cells: cells.flatMap((cell, column) =>
        cell ? [{ ...factorsJson({ [across]: columns[column] }), ...accuracyJson(cell) }] : [],
      ),
      overall: accuracyJson(overall),
    })),
  };
}

export function reportJson(report: Report) {
  const { study, simulated, verdict, margin, filters, pool } = report;
  return {
    study: study.slug,
    title: study.title,
    summary: summaryJson(report.summary, []),
    conclusion: report.conclusion || null,
    sequence: study.sequence,
    simulated,
    verdict,
    level: 95,
    margin,
    passMarks: passMarksOf(report.cells),
    filters,
    pool,
    total: accuracyJson(report.total),
    findings: report.findings.map((series) => findingJson(series, verdict, report.itemModelOf(series.at))),
    controls: report.controls.map(({ at, absent, counterfactual }) => ({
      ...factorsJson(at),
      absent: controlJson(absent),
      counterfactual: controlJson(counterfactual),
    })),
    concerns: report.concerns.map(({ kind, at, phrase }) => ({
      kind,
      ...factorsJson(at),
      sentence: phraseText(phrase),
    })),
    doubts: doubtNotices(report.doubts),
    notices: report.notices,
    tables: report.tables.map(tableJson),
  };
}
