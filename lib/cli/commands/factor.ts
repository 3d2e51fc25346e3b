import { Command } from "commander";
import type { Database } from "@/db/connection";
import { checkSlug, type Study } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { addFactor, removeFactor, studyFactors } from "@/lib/import/factors/factors.service";
import { type FactorsOverview, factorsOverviewSchema, sourceText, valuesText } from "@/lib/import/factors/overview";
import { requireStudy } from "@/lib/studies/studies.service";
import { callRoute, withBackend } from "../backend";
import { studyOption } from "../options";
import { print, printJson, table } from "../terminal";

interface Flags {
  study: string;
  json?: boolean;
}

function overviewText({ factors, candidates }: FactorsOverview): string {
  const rows = factors.map((factor) => [factor.name, sourceText(factor), valuesText(factor.values)]);
  return [
    rows.length > 0 ? table([["factor", "from", "values"], ...rows], Infinity) : "The study has no factors of its own.",
    ...(candidates.length > 0 ? [displayLine(`These could be added: ${candidates.join(", ")}.`)] : []),
  ].join("\n");
}

async function show(
  { study, json }: Flags,
  direct: (database: Database, study: Study) => Promise<FactorsOverview>,
  request: { method: string; path?: string; body?: object },
): Promise<void> {
  checkSlug(study);
  const { method, path = "", body } = request;
  const overview = await withBackend({
    direct: async (database) => direct(database, await requireStudy(database.db, study)),
    viaServer: (server) => callRoute(server, factorsOverviewSchema, method, `studies/${study}/factors${path}`, body),
  });
  if (json) printJson(overview);
  else print(overviewText(overview));
}

export const factorCommand = new Command("factor").description("manage a study's own factors");

const subcommand = (name: string, description: string) =>
  factorCommand
    .command(name)
    .description(description)
    .addOption(studyOption())
    .option("--json", "print what the factors route answers");

subcommand("list", "list them, and the columns that could be added").action((flags: Flags) =>
  show(flags, ({ db }, study) => studyFactors(db, study), { method: "GET" }),
);

subcommand("add", "make a factor of a column of the stored records")
  .argument("<column>", "a column or dotted path; NAME=COLUMN names it")
  .action((factor: string, flags: Flags) =>
    show(flags, (database, study) => addFactor(database, study, factor), { method: "POST", body: { factor } }),
  );

subcommand("remove", "pool a factor's values again")
  .argument("<name>", "the factor's name")
  .action((name: string, flags: Flags) =>
    show(flags, (database, study) => removeFactor(database, study, name), {
      method: "DELETE",
      path: `/${encodeURIComponent(name)}`,
    }),
  );
