import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { Command, Option } from "commander";
import { messageOf, UserError } from "@/lib/core/errors";
import { apiLink } from "@/lib/core/links";
import { printView } from "@/lib/core/url";
import { FORMAT_NAMES, type FormatName, FORMATS } from "@/lib/sharing/report/formats";
import { checkedSchema, GATES, judge, parseGates } from "@/lib/sharing/report/gate";
import { writeReport } from "@/lib/sharing/report/report.service";
import { reportRequest } from "@/lib/sharing/report/request";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { repeatable, studyOption, verdictOption, type ViewFlags, viewOf, whereOption } from "../options";
import { printAside, writeExport } from "../terminal";

interface Flags extends ViewFlags {
  study: string;
  format?: FormatName;
  json?: boolean;
  out?: string;
  margin?: string;
  failOn?: string[];
}

function formatOf({ format, json, out }: Flags): FormatName {
  if (json && format && format !== "json")
    throw new UserError("invalid", `Give --json or --format ${format}, not both.`);
  if (json || format || out === undefined) return format ?? (json ? "json" : "markdown");
  const extension = extname(out).slice(1).toLowerCase();
  const named = extension === "htm" ? "html" : FORMAT_NAMES.find((name) => name === extension);
  if (named) return named;
  throw new UserError(
    "invalid",
    `Cannot tell a format from "${out}". End it in .md, .json or .html, or give --format.`,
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
  const path = `${apiLink(flags.study, "report/check")}?${query.toString()}`;
  const checked = await withBackend({
    direct: async ({ db }) => {
      const study = await requireStudy(db, flags.study);
      return writeReport(db, study, reportRequest(query, study));
    },
    viaServer: async (server) => checkedSchema.parse(await (await server.request(path)).json()),
  });
  const { failure, cautions } = judge(checked, gates);
  // A reader that closes the pipe early ends the process with 0, which must not pass the check.
  if (failure) process.once("exit", () => (process.exitCode = 1));
  await (flags.out === undefined ? writeExport([checked.text]) : save(checked.text, flags.out, request.format));
  cautions.forEach(printAside);
  if (failure) printAside(`rotmap: ${failure}`);
}

export const reportCommand = new Command("report")
  .description("write a study's findings, controls and tables as Markdown, JSON or one HTML file")
  .addOption(studyOption())
  .addOption(new Option("--format <format>", "what to write (default: by --out, else markdown)").choices(FORMAT_NAMES))
  .option("--json", "the same as --format json")
  .option("--out <file>", "write here instead of to standard output")
  .addOption(verdictOption())
  .addOption(whereOption())
  .option("--margin <points>", "the largest drop that counts as flat (default: 5)")
  .addOption(repeatable("--fail-on <kinds>", `exit with 1 on any of these, joined by commas: ${GATES.join(", ")}`))
  .action(report);
