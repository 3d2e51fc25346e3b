import { Command, Option } from "commander";
import { UserError } from "@/lib/core/errors";
import { apiLink } from "@/lib/core/links";
import { scorerCases } from "@/lib/scoring/scorers.service";
import { exportTrials } from "@/lib/sharing/export.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { EXPORT_FORMATS, type ExportFormat, exportLink } from "@/lib/trials/trial";
import { withBackend } from "../backend";
import { studyOption, viewOf, whereOption } from "../options";
import { printAside, textOf, writeExport } from "../terminal";

interface Flags {
  study: string;
  format: ExportFormat | "scorer-cases";
  where?: string[];
}

async function writeTrials({ study, where }: Flags, format: ExportFormat): Promise<void> {
  const view = viewOf({ where });
  await withBackend({
    direct: async ({ db }) => {
      const found = await requireStudy(db, study);
      await writeExport(await exportTrials(db, found, viewOf({ where }, found), format));
    },
    viaServer: async (server) => writeExport(textOf(await server.request(exportLink(study, format, view)))),
  });
  if (where && !view.filters.mode)
    printAside("Controls are left out. To export them, add --where mode=absent or counterfactual.");
}

async function writeScorerCases({ study, where }: Flags): Promise<void> {
  if (where) throw new UserError("invalid", "--format scorer-cases covers the whole study, and takes no --where.");
  await withBackend({
    direct: async ({ db }) => writeExport(scorerCases(db, await requireStudy(db, study))),
    viaServer: async (server) => writeExport(textOf(await server.request(apiLink(study, "scorer-cases")))),
  });
}

export const exportCommand = new Command("export")
  .description("write trials to standard output: whole as jsonl, or as flat-csv for pandas and R")
  .addOption(studyOption())
  .addOption(
    new Option("--format <format>", "what to write").choices([...EXPORT_FORMATS, "scorer-cases"]).default("jsonl"),
  )
  .addOption(whereOption())
  .action((flags: Flags) =>
    flags.format === "scorer-cases" ? writeScorerCases(flags) : writeTrials(flags, flags.format),
  );
