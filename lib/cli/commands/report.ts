import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { buffer } from "node:stream/consumers";
import { Command, Option } from "commander";
import { messageOf, UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { printView } from "@/lib/core/url";
import { utf8Chunks } from "@/lib/import/formats/containers/text";
import { memoryFile } from "@/lib/import/sources";
import { FORMAT_NAMES, type FormatName, FORMATS } from "@/lib/sharing/report/formats";
import { checkedSchema, GATES, judge, parseGates } from "@/lib/sharing/report/gate";
import { writeReport } from "@/lib/sharing/report/report.service";
import { MAX_CONCLUSION_LENGTH, reportRequest } from "@/lib/sharing/report/request";
import { requireStudy } from "@/lib/studies/studies.service";
import { callRoute, withBackend } from "../backend";
import { repeatable, studyOption, verdictOption, type ViewFlags, viewOf, whereOption } from "../options";
import { printAside, writeExport } from "../terminal";

interface Flags extends ViewFlags {
  study: string;
  format?: FormatName;
  json?: boolean;
  out?: string;
  margin?: string;
  failOn?: string[];
  conclusion?: string;
  conclusionFile?: string;
}

function formatOf({ format, json, out }: Flags): FormatName {
  if (json && format && format !== "json")
    throw new UserError("invalid", `Give --json or --format ${format}, not both.`);
  if (json || format || out === undefined) return format ?? (json ? "json" : "markdown");
  const extension = extname(out).slice(1).toLowerCase();
  const named = extension === "htm" ? "html" : FORMAT_NAMES.find((name) => name === extension && name !== "bundle");
  if (named) return named;
  throw new UserError(
    "invalid",
    `Cannot tell a format from "${out}". End it in .md, .json or .html, or give --format.`,
  );
}

/** UTF-8 and UTF-16 both take at most four bytes for a character. */
const MOST_CONCLUSION_BYTES = 4 * MAX_CONCLUSION_LENGTH;

async function readConclusion(path: string): Promise<string> {
  const bytes = await buffer(createReadStream(path, { end: MOST_CONCLUSION_BYTES })).catch((error: unknown) => {
    throw new UserError("invalid", `Cannot read the conclusion in ${path}: ${messageOf(error)}.`);
  });
  const text = (await buffer(utf8Chunks(memoryFile(path, bytes)))).toString();
  if (/[\0\ufffd]/.test(text) && bytes.length <= MOST_CONCLUSION_BYTES)
    throw new UserError("invalid", `${path} is not plain text. Save the conclusion as text, in UTF-8.`);
  if (text.trim() === "") throw new UserError("invalid", `${path} is empty, so there is no conclusion to add.`);
  return text;
}

async function conclusionOf({ conclusion = "", conclusionFile }: Flags): Promise<string> {
  const text = conclusionFile === undefined ? conclusion : await readConclusion(conclusionFile);
  if (text.length <= MAX_CONCLUSION_LENGTH) return text;
  throw new UserError(
    "invalid",
    `The conclusion is over the limit of ${formatCount(MAX_CONCLUSION_LENGTH)} characters.`,
  );
}

async function save(text: string, out: string, format: FormatName): Promise<void> {
  await writeFile(out, text).catch((error: unknown) => {
    throw new UserError("invalid", `Cannot write the report to ${out}: ${messageOf(error)}.`);
  });
  printAside(`Wrote ${out} (${FORMATS[format].type}).`);
}

async function report(flags: Flags): Promise<void> {
  const gates = parseGates(flags.failOn ?? []);
  const query = new URLSearchParams(printView(viewOf(flags)));
  query.set("format", formatOf(flags));
  if (flags.margin !== undefined) query.set("margin", flags.margin);
  const request = reportRequest(query, null);
  const conclusion = await conclusionOf(flags);
  const path = `studies/${flags.study}/report/check?${query.toString()}`;
  const checked = await withBackend({
    direct: async ({ db }) => {
      const study = await requireStudy(db, flags.study);
      return writeReport(db, study, reportRequest(query, study, conclusion));
    },
    viaServer: (server) =>
      conclusion
        ? callRoute(server, checkedSchema, "POST", path, { conclusion })
        : callRoute(server, checkedSchema, "GET", path),
  });
  const { failure, cautions } = judge(checked, gates);
  // A reader that closes the pipe early ends the process with 0, which must not pass the check.
  if (failure) process.once("exit", () => (process.exitCode = 1));
  await (flags.out === undefined ? writeExport([checked.text]) : save(checked.text, flags.out, request.format));
  if (request.format === "bundle")
    printAside("A bundle holds logged answers. Share it only with those who may read them.");
  cautions.forEach(printAside);
  if (failure) printAside(`rotmap: ${failure}`);
}

export const reportCommand = new Command("report")
  .description("write a study's summary, findings and concerns as Markdown, JSON or one HTML file")
  .addOption(studyOption())
  .addOption(
    new Option(
      "--format <format>",
      "what to write; a bundle is HTML that holds the logged answers (default: by --out, else markdown)",
    ).choices(FORMAT_NAMES),
  )
  .option("--json", "the same as --format json")
  .option("--out <file>", "write here instead of to standard output")
  .option("--target <percent>", "the accuracy that you need (default: 90)")
  .addOption(new Option("--conclusion <text>", "your own conclusion, as plain text").conflicts("conclusionFile"))
  .option("--conclusion-file <file>", "the same, read from a file")
  .addOption(verdictOption())
  .addOption(whereOption())
  .option("--margin <points>", "the largest drop that counts as flat (default: 5)")
  .addOption(repeatable("--fail-on <kinds>", `exit with 1 on any of these, joined by commas: ${GATES.join(", ")}`))
  .action(report);
