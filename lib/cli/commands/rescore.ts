import { createInterface } from "node:readline/promises";
import { Command } from "commander";
import type { z } from "zod";
import type { Database } from "@/db/connection";
import { formatAccuracy, formatCount, plural } from "@/lib/core/format";
import { coordinatesLabel } from "@/lib/core/labels";
import { apiLink } from "@/lib/core/links";
import { readProgress } from "@/lib/core/reply";
import type { Study } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { validate } from "@/lib/core/validate";
import { authorSchema } from "@/lib/review/flags.service";
import { rescoreHeadline, skippedText, versionsText } from "@/lib/scoring/comparison";
import {
  type RescoreReport,
  rescoreReportSchema,
  type ScanProgress,
  scanProgressSchema,
} from "@/lib/scoring/rescore-report";
import { rescoreStudy } from "@/lib/scoring/rescore.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { studyOption } from "../options";
import { print, printAside, printJson, progressLine } from "../terminal";

function section(title: string, lines: string[], total = lines.length): string[] {
  if (total === 0) return [];
  const rest = total > lines.length ? [`and ${formatCount(total - lines.length)} more`] : [];
  return ["", title, ...[...lines, ...rest].map((line) => `  ${displayLine(line)}`)];
}

/** The lines under a report's headline. */
export function rescoreDetails(report: RescoreReport): string[] {
  const moves = report.moves.map(({ from, to, trials }) => `${from} → ${to}: ${plural(trials, "answer")}`);
  const cells = report.cells.map(
    ({ at, before, after }) => `${coordinatesLabel(at)}: ${formatAccuracy(before)} → ${formatAccuracy(after)}`,
  );
  const flags = report.flags.map(({ trialId, upheld, decided }) => `${trialId}: flag ${upheld}, scorer ${decided}`);
  return [
    ...(report.skipped > 0 ? [skippedText(report.skipped)] : []),
    ...section("Decisions", report.versions.map(versionsText)),
    ...section("Rescored outcomes", moves),
    ...section("Cells (reviewed verdict, 95% bounds)", cells, report.cellsMoved),
    ...section("Upheld flags that disagree, and still win", flags, report.flagsDisagreeing),
  ];
}

function rescoreText(report: RescoreReport): string {
  return [`${rescoreHeadline(report)}${report.simulated ? " Simulated data." : ""}`, ...rescoreDetails(report)].join(
    "\n",
  );
}

interface Flags {
  study: string;
  author?: string;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

/**
 * One pass over a study's answers, directly or by its route. Each opens the database anew, so that it is not held while
 * a question waits for its answer.
 */
export function scanned<Report>(
  slug: string,
  route: string,
  body: { dryRun: boolean; [field: string]: unknown },
  schema: z.ZodType<Report>,
  direct: (database: Database, study: Study, onProgress: (progress: ScanProgress) => void) => Promise<Report>,
): Promise<Report> {
  const progress = progressLine();
  const onProgress = ({ done, total }: ScanProgress) =>
    progress.show(`${body.dryRun ? "Reading" : "Rescoring"} ${formatCount(done)} of ${plural(total, "answer")}`);
  return withBackend({
    direct: async (database) => direct(database, await requireStudy(database.db, slug), onProgress),
    async viaServer(server) {
      const headers = { accept: "application/x-ndjson", "content-type": "application/json" };
      const reply = await server.request(apiLink(slug, route), { method: "POST", body: JSON.stringify(body), headers });
      return schema.parse(await readProgress(reply, (step) => onProgress(scanProgressSchema.parse(step))));
    },
  }).finally(() => progress.clear());
}

function pass(slug: string, options: { dryRun: boolean; author?: string }) {
  return scanned(slug, "rescore", options, rescoreReportSchema, (database, study, onProgress) =>
    rescoreStudy(database, study, { ...options, onProgress }),
  );
}

export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(question).catch(() => ""), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export const rescoreCommand = new Command("rescore")
  .description("apply the current scorers to stored answers: preview, then append decisions")
  .addOption(studyOption())
  .option("--dry-run", "print the preview, and store nothing")
  .option("-y, --yes", "on a terminal, apply without asking")
  .option("--author <name>", "sign the change with this name")
  .option("--json", "print the report as JSON, and the preview on standard error")
  .action(async ({ study, dryRun = false, yes, json, author: name }: Flags) => {
    const author = validate(authorSchema.optional(), name, "--author");
    const say = json ? printAside : print;
    let report = await pass(study, { dryRun: true });
    say(rescoreText(report));
    if (report.appended === 0) report = { ...report, dryRun };
    else if (!dryRun && (yes || !process.stdin.isTTY || (await confirm("\nApply? [y/N] ")))) {
      report = await pass(study, { dryRun: false, author });
      say(`\n${rescoreHeadline(report)}`);
    } else say("\nNothing was stored.");
    if (json) printJson(report);
  });
