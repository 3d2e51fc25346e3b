import { coordinateEntries, type Coordinates, MISSING } from "@/lib/core/condition";
import { doubtNotices } from "@/lib/core/doubts";
import { formatAccuracy, formatCount, plural, uncounted } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { coordinatesLabel, filtersLabel, namedView, type Namer, seriesLabel, valueLabel } from "@/lib/core/labels";
import type { Verdict } from "@/lib/core/trial";
import * as say from "@/lib/findings/sentences";
import { targetText } from "@/lib/findings/summary/figures";
import { type Control, CONTROL_MODES, CONTROL_NAMES, type ControlMode } from "@/lib/findings/trust/controls";
import { CHECK_TEXTS } from "@/lib/findings/trust/report";
import { type Concern, type FindingKind, type Phrase, phraseText } from "@/lib/findings/types";
import { passMarksText } from "@/lib/heatmap/pass-marks";
import { type Block, type Entry, heading, paragraph, type Report } from "./model";
import { type Accuracy, accuracyOf, type AccuracyTable, decimals } from "./tables";

const MOST_NAMED = 6;

/** A probe goes by its title too, as "B2" alone tells a reader nothing. */
const placeName = (at: Coordinates, namer: Namer) =>
  seriesLabel({ ...namer.named(at), ...(at.probe && { probe: probeName(at.probe, namer) }) });

/** "a, b and 5 more". The JSON names them all. */
function placesText(places: Coordinates[], namer: Namer): string {
  const names = [...new Set(places.map((at) => placeName(at, namer)))];
  const more = names.length > MOST_NAMED ? ` and ${formatCount(names.length - MOST_NAMED)} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

function controlSentence(controls: Control[], mode: ControlMode): string {
  const name = `The ${CONTROL_NAMES[mode]} control`;
  const run = controls.filter(({ status }) => status !== "not run");
  if (run.length === 0) return `${name} was not run, which is not a pass.`;
  const holding = run.filter(({ status }) => status === "holds").length;
  const pairs = `${run.length} of ${plural(controls.length, "pair")} of model and probe`;
  return `${name} was run for ${pairs}, and holds for ${holding}: ${formatAccuracy(accuracyOf(run))}.`;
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

const probeName = (probe: string, { label, title }: Namer) =>
  [label("probe", probe), title("probe", probe)].filter(Boolean).join(" ");

function tableName(
  { across, set, at: { probe = MISSING, variant, unit, ...own } }: AccuracyTable,
  namer: Namer,
): string {
  const subject = probe === MISSING ? "Accuracy" : `${probeName(probe, namer)}: accuracy`;
  const name =
    across === "probe"
      ? `${set ? `The ${set} set: accuracy` : "Accuracy"} by model and probe`
      : `${subject} by model and length${unit && unit !== "label" ? ` in ${unit}` : ""}`;
  return [name, variant && `variant ${variant}`, Object.keys(own).length > 0 && coordinatesLabel(own)]
    .filter(Boolean)
    .join(", ");
}

function blocksOf(table: AccuracyTable, namer: Namer): Block[] {
  const name = tableName(table, namer);
  const byProbe = table.across === "probe";
  const head = table.columns.map((value) => (byProbe ? probeName(value, namer) : valueLabel("length", value)));
  if (byProbe) head.push("Overall", "n");
  const rows = table.rows.map(({ model, cells, overall }) => ({
    model: { text: namer.label("model", model) },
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

export function tableBlocks(tables: AccuracyTable[], namer: Namer): Block[] {
  if (tables.length === 0) return [];
  return [
    paragraph(
      "With the needle present: accuracy, its bounds, and passed/n. Positions and compositions are pooled. Each probe that has a failure is also shown by length.",
    ),
    ...tables.flatMap((table) => blocksOf(table, namer)),
  ];
}

const VERDICT_MEANINGS: Record<Verdict, string> = {
  logged: "what the log said",
  rescored: "the current scorer's decision where it can make one, else what the log said",
  reviewed: "rescored, with upheld flags applied",
};

export const reportTitle = ({ study, simulated }: Report) =>
  `Context rot report: ${study.title ?? study.slug}${simulated ? " (simulated data)" : ""}`;

/** What the numbers are of, and how they were counted. */
function basis({ study, verdict, filters, pool, total, cells, summary, namer }: Report): string {
  const scope = filtersLabel(namedView({ cell: null, filters }, namer).filters);
  const pooled = pool.length > 0 ? `, with ${pool.join(" and ")} pooled` : "";
  const marks = passMarksText(cells);
  return [
    `Safe up to: the longest length up to which accuracy is shown to be at least ${targetText(summary.target)}.`,
    `Study ${study.slug}${scope && `, only ${scope}`}${pooled}: ${formatAccuracy(total)}, with the needle present.`,
    ...(marks ? [`Scores are judged by ${marks}.`] : []),
    `Verdict: ${verdict} (${VERDICT_MEANINGS[verdict]}). Bounds are exact and at 95%.`,
  ].join(" ");
}

function opening(report: Report): Block[] {
  const { simulated, summary, conclusion } = report;
  const warning: Block = { type: "warning", text: "Simulated data. Simulated trials say nothing of any real model." };
  const quote: Block = { type: "quote", text: conclusion };
  return [
    heading(1, reportTitle(report)),
    ...(simulated ? [warning] : []),
    { type: "lead", text: summary.sentence },
    { type: "summary" },
    ...summary.cautions.map(paragraph),
    { type: "note", text: basis(report) },
    ...(conclusion ? [heading(2, "The author’s conclusion"), quote] : []),
  ];
}

/** A report has no link to the answers, so it leaves out the invitation to read them. */
const printed = (phrase: Phrase) => phraseText(phrase).replace("Read the answers that changed. ", "").trim();

const MOST_TOLD = 10;

/** The series that matter most have a sentence each, and the others are counted. */
function findingBlocks({ findings, verdict, margin, namer }: Report): Block[] {
  if (findings.length === 0) return [];
  const told = findings
    .filter((series) => say.isAlarm(series.finding) || say.positionSentence(series, verdict))
    .slice(0, MOST_TOLD);
  const items = told.map((series) => ({
    subject: placeName(series.at, namer),
    tag: series.finding ? say.KIND_NAMES[series.finding] : undefined,
    alarm: say.isAlarm(series.finding),
    text: [say.findingSentence(series, verdict), say.positionSentence(series, verdict) ?? []]
      .map(printed)
      .join(" ")
      .trim(),
  }));
  const rest = groupBy(
    findings.filter((series) => !told.includes(series)),
    ({ finding }) => finding,
  );
  const counted = [...rest].map(([kind, series]) => {
    const places = `${placesText(
      series.map(({ at }) => at),
      namer,
    )}.`;
    const meanings: Partial<Record<FindingKind, string>> = {
      flat: `None is more than ${say.pointsText(margin)} worse at a longer length.`,
      underpowered: "Taken one probe at a time, these have too few trials to rule out a drop.",
    };
    const more = told.some(({ finding }) => finding === kind) ? " more" : "";
    return {
      subject: `${kind ? say.KIND_NAMES[kind] : "No trend to test"} (${formatCount(series.length)}${more})`,
      text: [places, kind && meanings[kind]].filter(Boolean).join(" "),
    };
  });
  return [heading(2, "Findings"), { type: "list", items: [...items, ...counted] }];
}

/** Each kind of concern once, with where it holds. Where its figures differ from place to place, the first stands for all. */
function concernText(concerns: Concern[], namer: Namer): string {
  const sentences = [...new Set(concerns.map(({ phrase }) => printed(phrase)))];
  const places = concerns.map(({ at }) => at).filter((at) => coordinateEntries(at).length > 0);
  if (places.length === 0) return sentences.join(" ");
  const [first = ""] = sentences;
  if (sentences.length === 1) return `${placesText(places, namer)}: ${first}`;
  return `${placesText(places.slice(0, 1), namer)}: ${first} Also in ${placesText(places.slice(1), namer)}.`;
}

function concernBlocks({ concerns, doubts, controls, namer }: Report): Block[] {
  const items = [...groupBy(concerns, ({ kind }) => kind)].map(([kind, own]) => ({
    subject: CHECK_TEXTS[kind].title,
    text: concernText(own, namer),
  }));
  for (const { kind, text } of doubtNotices(doubts, (probe) => namer.label("probe", probe)))
    items.push({ subject: kind === "unsure" ? "Unsure decisions" : "Unscored answers", text });
  const list: Block = { type: "list", items };
  const sentences = CONTROL_MODES.map((mode) =>
    controlSentence(
      controls.map((pair) => pair[mode]),
      mode,
    ),
  );
  return [heading(2, "Concerns and controls"), ...(items.length > 0 ? [list] : []), paragraph(sentences.join(" "))];
}

export function outline(report: Report): Block[] {
  const tables = tableBlocks(report.tables, report.namer);
  const appendix: Block = { type: "appendix", title: "Accuracy tables", blocks: tables };
  return [
    ...opening(report),
    ...report.notices.map((text): Block => ({ type: "warning", text })),
    { type: "heatmap" },
    ...findingBlocks(report),
    ...concernBlocks(report),
    ...(tables.length > 0 ? [appendix] : []),
  ];
}
