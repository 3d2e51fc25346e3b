import { coordinateEntries, MISSING } from "@/lib/core/condition";
import { formatAccuracy, formatCount, percent, plural, uncounted } from "@/lib/core/format";
import { coordinatesLabel, filtersLabel, type ProbeTitles, seriesLabel, titleOf, valueLabel } from "@/lib/core/labels";
import type { Verdict } from "@/lib/core/trial";
import * as say from "@/lib/findings/sentences";
import { type Control, CONTROL_MODES, CONTROL_NAMES, type ControlMode } from "@/lib/findings/trust/controls";
import { isBroken } from "@/lib/findings/trust/types";
import { type Phrase, phraseText, type StudyFinding } from "@/lib/findings/types";
import { type Block, type Entry, heading, paragraph, type Report } from "./model";
import { type Accuracy, accuracyOf, type AccuracyTable, decimals } from "./tables";

function controlEntry(control: Control): Entry {
  const { status, mode, chance } = control;
  if (status === "not run") return { text: status };
  const basis = mode === "absent" && chance === null ? " (chance unknown)" : "";
  return { text: status + basis, detail: formatAccuracy(control), stressed: isBroken(control) };
}

function summary(controls: Control[], mode: ControlMode): string {
  const name = `The ${CONTROL_NAMES[mode]} control`;
  const run = controls.filter(({ status }) => status !== "not run");
  if (run.length === 0) return `${name} was not run, which is not a pass.`;
  const pairs = plural(controls.length, "pair");
  return `${name} was run for ${run.length} of ${pairs} of model and probe: ${formatAccuracy(accuracyOf(run))}.`;
}

function controlBlocks({ controls }: Report): Block[] {
  const of = (mode: ControlMode) => controls.map((pair) => pair[mode]);
  const run = controls.filter((pair) => CONTROL_MODES.some((mode) => pair[mode].status !== "not run"));
  const unchecked = controls.filter((pair) => !run.includes(pair)).map(({ at }) => seriesLabel(at));
  const rest = unchecked.length > 0 ? [paragraph(`Neither control was run for ${unchecked.join("; ")}.`)] : [];
  const table: Block = {
    type: "table",
    name: "Controls",
    head: ["Model and probe", "No needle", "Counterfactual"],
    rows: run.map((pair) => [{ text: seriesLabel(pair.at) }, ...CONTROL_MODES.map((mode) => controlEntry(pair[mode]))]),
  };
  return [
    heading(2, "Controls"),
    paragraph("With no needle, a model should stay at chance. With a counterfactual needle, it should follow it."),
    paragraph(CONTROL_MODES.map((mode) => summary(of(mode), mode)).join(" ")),
    ...(run.length > 0 ? [table, ...rest] : []),
  ];
}

/** What fits across a printed page. A wider table continues below. */
const MOST_COLUMNS = 7;

function accuracyEntry(cell: Accuracy | null): Entry {
  if (!cell) return { text: "not run" };
  const { estimate, passed, n } = cell;
  const beside = uncounted(cell);
  if (!estimate) return { text: "none scored", detail: beside };
  const bounds = `[${decimals(estimate.lower)}, ${decimals(estimate.upper)}]`;
  const detail = `${bounds} ${formatCount(passed)}/${formatCount(n)}${beside && ` (and ${beside})`}`;
  return { text: decimals(estimate.accuracy), detail, stressed: passed < n };
}

const probeName = (probe: string, titles: ProbeTitles) =>
  [valueLabel("probe", probe), titleOf(titles, "probe", probe)].filter(Boolean).join(" ");

function tableName(
  { across, set, at: { probe = MISSING, variant, unit, ...own } }: AccuracyTable,
  titles: ProbeTitles,
): string {
  const subject = probe === MISSING ? "Accuracy" : `${probeName(probe, titles)}: accuracy`;
  const name =
    across === "probe"
      ? `${set ? `The ${set} set: accuracy` : "Accuracy"} by model and probe`
      : `${subject} by model and length${unit && unit !== "label" ? ` in ${unit}` : ""}`;
  return [name, variant && `variant ${variant}`, Object.keys(own).length > 0 && coordinatesLabel(own)]
    .filter(Boolean)
    .join(", ");
}

function blocksOf(table: AccuracyTable, titles: ProbeTitles): Block[] {
  const name = tableName(table, titles);
  const byProbe = table.across === "probe";
  const head = table.columns.map((value) => (byProbe ? probeName(value, titles) : valueLabel("length", value)));
  if (byProbe) head.push("Overall", "n");
  const rows = table.rows.map(({ model, cells, overall }) => ({
    model: { text: model },
    entries: [
      ...cells.map(accuracyEntry),
      ...(byProbe ? [accuracyEntry(overall), { text: formatCount(overall.n) }] : []),
    ],
  }));
  const parts = Math.ceil(head.length / MOST_COLUMNS);
  const size = Math.ceil(head.length / parts);
  const blocks = Array.from({ length: parts }, (_, part): Block => {
    const cut = <T>(list: T[]) => list.slice(part * size, (part + 1) * size);
    return {
      type: "table",
      name: parts > 1 ? `${name}, part ${part + 1}` : name,
      head: ["Model", ...cut(head)],
      rows: rows.map(({ model, entries }) => [model, ...cut(entries)]),
    };
  });
  return [heading(3, name), ...blocks];
}

export function tableBlocks(tables: AccuracyTable[], titles: ProbeTitles): Block[] {
  if (tables.length === 0) return [];
  return [
    heading(2, "Accuracy"),
    paragraph(
      "With the needle present: accuracy, its bounds, and passed/n. Positions and compositions are pooled. Each probe that has a failure is also shown by length.",
    ),
    ...tables.flatMap((table) => blocksOf(table, titles)),
  ];
}

const VERDICT_MEANINGS: Record<Verdict, string> = {
  logged: "what the log said",
  rescored: "the current scorer's decision where it can make one, else what the log said",
  reviewed: "rescored, with upheld flags applied",
};

export const reportTitle = ({ study, simulated }: Report) =>
  `Context rot report: ${study.title ?? study.slug}${simulated ? " (simulated data)" : ""}`;

function opening(report: Report): Block[] {
  const { study, verdict, filters, pool, total, simulated, margin } = report;
  const scope = filtersLabel(filters);
  const pooled = pool.length > 0 ? `, with ${pool.join(" and ")} pooled` : "";
  const warning: Block = { type: "warning", text: "Simulated data. Simulated trials say nothing of any real model." };
  return [
    heading(1, reportTitle(report)),
    ...(simulated ? [warning] : []),
    paragraph(
      `Study ${study.slug}${scope && `, only ${scope}`}${pooled}. With the needle present: ${formatAccuracy(total)}.`,
    ),
    paragraph(
      `Verdict: ${verdict} (${VERDICT_MEANINGS[verdict]}). Bounds are exact, two-sided and at 95%. A series is flat when a drop of more than ${percent(margin)} points is excluded. P values are adjusted over ${filters.run ? "every series of these runs" : "the whole study"}.`,
    ),
  ];
}

/** A file has no answers to open, so it leaves out the invitation to. */
const printed = (phrase: Phrase) => phraseText(phrase).replace("Read the answers that changed. ", "").trim();

function findingBlocks({ findings, verdict }: Report): Block[] {
  if (findings.length === 0)
    return [paragraph("No trial with the needle present passed or failed, so there is no finding.")];
  const told = findings.map((series) => ({
    series,
    more: [say.positionSentence(series, verdict), say.verdictSentence(series)].filter((phrase) => phrase !== null),
  }));
  const items = told
    .filter(({ series, more }) => series.finding !== "underpowered" || more.length > 0)
    .map(({ series, more }) => ({
      subject: seriesLabel(series.at),
      tag: series.finding ? say.KIND_NAMES[series.finding] : "No finding",
      alarm: say.isAlarm(series.finding),
      text: [say.findingSentence(series, verdict), ...more].map(printed).join(" "),
    }));
  const weak = findings.filter(({ finding }) => finding === "underpowered");
  const names = weak.map(({ at }) => seriesLabel(at)).join("; ");
  const summary = { subject: "Too few trials", text: `${say.underpoweredSummary(weak)} Series: ${names}.` };
  return [{ type: "list", items: [...items, ...(weak.length > 0 ? [summary] : [])] }];
}

function concernBlocks({ concerns }: Report): Block[] {
  // A finding that depends on the verdict has said so already.
  const items = concerns
    .filter(({ kind }) => kind !== "verdict")
    .map(({ at, phrase }) => ({
      subject: coordinateEntries(at).length > 0 ? seriesLabel(at) : "The whole study",
      text: phraseText(phrase),
    }));
  return items.length > 0 ? [heading(2, "Concerns"), { type: "list", items }] : [];
}

function lengthRow(series: StudyFinding) {
  const { at, finding, lengths, effectiveLength, assuredLength } = series;
  const [shortest] = lengths;
  const longest = lengths.at(-1)?.length;
  if (!finding || !shortest) return [];
  const reach = (length: string | null) =>
    length === null
      ? { text: "none" }
      : { text: say.lengthLabel(at, length), detail: length === longest ? "(longest tested)" : undefined };
  const start = accuracyEntry({ ...shortest, errors: 0, unscored: 0 });
  const named = [{ text: seriesLabel(at) }, { text: say.KIND_NAMES[finding] }];
  return [[...named, start, reach(effectiveLength), reach(assuredLength)]];
}

function lengthBlocks({ findings }: Report): Block[] {
  const rows = findings.flatMap(lengthRow);
  if (rows.length === 0) return [];
  const name = "Effective and assured lengths";
  return [
    heading(2, name),
    paragraph(
      "The effective length is the longest up to which every length keeps 85% of the shortest length's accuracy. The assured length asks the same of each lower bound, so it also needs enough trials. Both rest on single-pass probes, and say nothing beyond the longest length tested.",
    ),
    { type: "table", name, head: ["Series", "Finding", "At the shortest length", "Effective", "Assured"], rows },
  ];
}

export function outline(report: Report): Block[] {
  return [
    ...opening(report),
    heading(2, "Findings"),
    ...findingBlocks(report),
    ...concernBlocks(report),
    ...controlBlocks(report),
    { type: "figures" },
    ...tableBlocks(report.tables, report.titles),
    ...lengthBlocks(report),
  ];
}
