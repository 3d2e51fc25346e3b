import { Command } from "commander";
import { DIMENSIONS, MISSING } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { formatAccuracy, formatCount, plural, scoreText } from "@/lib/core/format";
import { coordinatesLabel, valueLabel } from "@/lib/core/labels";
import { heatmapLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { parseAssignments, validate } from "@/lib/core/validate";
import { importFiles } from "@/lib/import/import.service";
import {
  type FileReport,
  importFailure,
  importOptionsSchema,
  type ImportPreview,
  type ImportProgress,
  type ImportReport,
  transcriptsText,
} from "@/lib/import/report";
import { findFiles } from "@/lib/import/sources";
import { announceImport } from "@/lib/runs/check/announce.service";
import { transcriptsLink } from "@/lib/transcripts/figures/params";
import { type ServerFlags, withBackend } from "../backend";
import { repeatable, studyOption } from "../options";
import { importThrough } from "../send-logs";
import { print, printJson, progressLine, table } from "../terminal";

const MOST_CELLS_LISTED = 60;
const MOST_LAYOUTS_LISTED = 5;
const TEXT_WIDTH = 32;

function clipped(text: string | null): string {
  const line = displayLine(text ?? "-");
  return line.length > TEXT_WIDTH ? `${line.slice(0, TEXT_WIDTH - 1)}…` : line;
}

function layoutText({ file, mapping, sample }: FileReport, own: string[]): string {
  const given = [...DIMENSIONS, ...own].filter((name) => sample.some(({ condition }) => condition[name]));
  const rows = sample.map(({ line, condition, answer, gold, score, outcome }) => [
    String(line),
    ...given.map((name) => clipped(valueLabel(name, condition[name] ?? MISSING))),
    clipped(answer),
    clipped(gold),
    score === null ? outcome : `${outcome} (${scoreText(score)})`,
  ]);
  return [
    `\n${displayLine(file)} is read as:`,
    table(
      Object.entries(mapping).map(([field, column]) => [` ${field}`, displayLine(column)]),
      Infinity,
    ),
    ...(rows.length > 0 ? [`\n${table([["line", ...given, "answer", "gold", "outcome"], ...rows], Infinity)}`] : []),
  ].join("\n");
}

/** What a dry run shows: how each kind of file is read, and the cells that they would give. */
function previewLines(files: FileReport[], { cells, totals, simulated }: ImportPreview, own: string[]): string[] {
  const read = files.filter(({ mapping, sample }) => sample.length > 0 || Object.keys(mapping).length > 0);
  const layouts = new Map(read.toReversed().map((file) => [JSON.stringify([file.format, file.mapping]), file]));
  const listed = cells.slice(0, MOST_CELLS_LISTED).map((cell) => [coordinatesLabel(cell.at), formatAccuracy(cell)]);
  const sums = totals.map((cell) => [`All, needle ${cell.at.mode ?? ""}`, formatAccuracy(cell)]);
  const more = cells.length > listed.length ? [[`and ${plural(cells.length - listed.length, "more cell")}`, ""]] : [];
  return [
    ...[...layouts.values()]
      .reverse()
      .slice(0, MOST_LAYOUTS_LISTED)
      .map((file) => layoutText(file, own)),
    ...(sums.length > 0
      ? [`\nThe cells${simulated ? " (simulated data)" : ""}:\n${table([...listed, ...more, ...sums], Infinity)}\n`]
      : []),
  ];
}

const MOST_FILES_LISTED = 60;
const MOST_PROBLEMS_LISTED = 20;

function outcomeOf(file: FileReport): string {
  const { status, format, rows, added, existing, remapped, invalid, reason } = file;
  if (status === "failed" && invalid > 0) return `${plural(invalid, "bad row")}, so nothing from it is imported`;
  if (reason !== null) return reason;
  if (file.transcripts) return `${transcriptsText([file]) ?? "nothing new"} (${format ?? "unknown format"})`;
  const counts = [
    status === "previewed" && added === rows ? plural(rows, "trial") : plural(added, "new trial"),
    existing > 0 && `${formatCount(existing)} there already`,
    remapped > 0 && `${formatCount(remapped)} now read another way`,
    invalid > 0 && `${plural(invalid, "bad row")} skipped`,
  ];
  return `${counts.filter(Boolean).join(", ")} (${format ?? "unknown format"})`;
}

function fileLines(file: FileReport): string[] {
  const name = displayLine(file.file);
  const problems = file.problems.slice(0, MOST_PROBLEMS_LISTED);
  return [
    `${file.status.padEnd(10)}${name}: ${outcomeOf(file)}`,
    ...problems.map(({ line, message }) => `  ${name}:${line}: ${displayLine(message)}`),
    ...(file.invalid > problems.length ? [`  and ${plural(file.invalid - problems.length, "more bad row")}`] : []),
  ];
}

/** Each note once, with the file that it is about, or the number of them. */
function noteLines(files: FileReport[]): string[] {
  const about = new Map<string, string[]>();
  for (const { file, notes } of files) for (const note of notes) about.set(note, [...(about.get(note) ?? []), file]);
  const subject = ([first = "", ...others]: string[]) =>
    others.length > 0 ? plural(others.length + 1, "file") : first;
  return [...about].map(([note, names]) =>
    displayLine(`Note${files.length > 1 ? ` on ${subject(names)}` : ""}: ${note}`),
  );
}

function runsLine([first, ...others]: string[]): string {
  if (first === undefined) return "";
  return others.length > 0
    ? `They are in ${plural(others.length + 1, "run")}.\n`
    : `The run is "${displayLine(first)}".\n`;
}

function trialsSummary({ study, dryRun, runs }: ImportReport, taken: FileReport[]): string {
  const sum = (field: "rows" | "added" | "existing") => taken.reduce((count, file) => count + file[field], 0);
  const had = sum("existing") > 0 ? `; it had ${formatCount(sum("existing"))} already` : "";
  const fresh = sum("added") < sum("rows") ? `, ${formatCount(sum("added"))} of them new` : "";
  return dryRun
    ? `Dry run: ${plural(sum("rows"), "trial")} in ${plural(taken.length, "file")}${fresh}. Nothing was stored.\n`
    : `Added ${plural(sum("added"), "trial")} from ${plural(taken.length, "file")} to ${study}${had}.\n${runsLine(runs)}`;
}

function transcriptsSummary({ study, dryRun }: ImportReport, taken: FileReport[]): string {
  const brought = transcriptsText(taken) ?? "no new transcripts";
  const logs = plural(taken.length, "log");
  return dryRun
    ? `Dry run: ${brought} in ${logs}. Nothing was stored.\n`
    : `Added ${brought} from ${logs} to ${study}.\n`;
}

/** `origin` is the server's address, where one is known to be running. */
function importText(report: ImportReport, origin: string | null): string {
  const { study, dryRun, files, factors, notes, preview } = report;
  const routine = (file: FileReport) => file.invalid === 0 && file.status !== "failed" && file.status !== "skipped";
  const listed = files.length > MOST_FILES_LISTED ? files.filter((file) => !routine(file)) : files;
  const taken = files.filter((file) => file.status !== "failed" && file.status !== "skipped");
  const logs = taken.filter(({ transcripts }) => transcripts);
  const results = taken.filter(({ transcripts }) => !transcripts);
  const link = results.length > 0 ? heatmapLink(study) : transcriptsLink(study);
  const where = origin === null ? `With the server running, open ${link}` : `Open ${new URL(link, origin).href}`;
  const closing = [
    logs.length > 0 ? transcriptsSummary(report, logs) : "",
    results.length > 0 ? trialsSummary(report, results) : "",
    dryRun ? "" : where,
  ]
    .join("")
    .trimEnd();
  return [
    ...listed.flatMap(fileLines),
    ...noteLines(files),
    ...notes.map(displayLine),
    ...(preview
      ? previewLines(
          files,
          preview,
          factors.map(({ name }) => name),
        )
      : []),
    ...(taken.length > 0 ? [closing] : []),
  ].join("\n");
}

interface Flags extends ServerFlags {
  study: string;
  map?: string[];
  set?: string[];
  factor?: string[];
  json?: boolean;
}

function parsePassMark(text: string): number {
  if (/^-?\d*\.?\d+$/.test(text)) return Number(text);
  throw new UserError("invalid", `--pass-mark takes a number, not "${text}".`);
}

export const importCommand = new Command("import")
  .description("load trial logs and coding agents' transcripts into a study, making it if it is new")
  .argument("<paths...>", "files or folders")
  .addOption(studyOption())
  .option("--format <name>", "read every file as this format, in place of detecting it")
  .addOption(repeatable("--map <field=column>", "read a field from this column or dotted path"))
  .addOption(repeatable("--set <field=value>", "give every row this value, of a field or of a factor of your own"))
  .addOption(repeatable("--factor <column>", "make this column or dotted path a factor; NAME=COLUMN names it"))
  .option("--mapping <name>", "start from a mapping that was saved in the browser")
  .option("--pass-mark <score>", "the lowest graded score that passes (default: full marks)", parsePassMark)
  .option("--empty-as-error", "count the study's empty answers as errors, not failures")
  .option("--run <label>", "the run that the trials belong to; under a new label, every row is a new trial")
  .option("--run-at <time>", "when the run took place, such as 2026-03-25T02:00:00Z (default: now)")
  .option("--commit <commit>", "the commit that the run tested")
  .option("--note <text>", "a note on the run")
  .option("--replace", "each file corrects the earlier one that it is most like, which is withdrawn")
  .option("--keep-text", "of agents' logs, also keep the start of each failed tool call and of its error")
  .option("--skip-invalid", "import the good rows of a file that has bad ones")
  .option("--dry-run", "show how the files would be read and the cells they would give, but store nothing")
  .option("--json", "print the report as JSON")
  .action(
    async (paths: string[], { study, json, map = [], set = [], factor: factors, server, token, ...rest }: Flags) => {
      const given = { ...rest, factors, map: parseAssignments(map, "--map"), set: parseAssignments(set, "--set") };
      const options = validate(importOptionsSchema, given, "An option");
      const files = await findFiles(paths);
      const progress = progressLine();
      const onProgress = ({ file, rows, bytes, totalBytes }: ImportProgress) =>
        progress.show(
          `${Math.min(100, Math.floor((100 * bytes) / totalBytes))}%  ${rows > 0 ? `${plural(rows, "row")}  ` : ""}${file}`,
        );
      const request = { slug: study, files, options, onProgress };

      const { report, origin } = await withBackend<{ report: ImportReport; origin: string | null }>({
        direct: async (database) => {
          const imported = await importFiles(database, request);
          await announceImport(database.db, imported, options, process.env.ROTMAP_URL);
          return { report: imported, origin: null };
        },
        viaServer: async (server) => ({
          report: await importThrough(server, request),
          origin: server.url,
        }),
      }).finally(() => progress.clear());

      if (json) printJson(report);
      else print(importText(report, origin));
      const failure = importFailure(report);
      if (failure !== null) throw new UserError("unreadable", failure);
    },
  );
