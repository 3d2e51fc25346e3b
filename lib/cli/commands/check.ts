import { Command, Option } from "commander";
import { apiLink } from "@/lib/core/links";
import { checkRequest, checkSchema, linkedFrom } from "@/lib/runs/check/check";
import { checkRun } from "@/lib/runs/check/check.service";
import { checkMarkdown, checkText } from "@/lib/runs/check/text";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { studyOption, verdictOption } from "../options";
import { print, printJson } from "../terminal";

interface Flags {
  study: string;
  run?: string;
  against?: string;
  maxDrop?: string;
  minAccuracy?: string;
  verdict?: string;
  json?: boolean;
  markdown?: boolean;
}

async function check({ study, run, against, maxDrop, minAccuracy, verdict, json, markdown }: Flags): Promise<void> {
  const query = new URLSearchParams();
  for (const [name, text] of Object.entries({ run, against, maxDrop, minAccuracy, verdict }))
    if (text !== undefined) query.set(name, text);
  const request = checkRequest(query);
  const { result, origin } = await withBackend({
    direct: async ({ db }) => ({
      result: await checkRun(db, await requireStudy(db, study), request),
      origin: process.env.ROTMAP_URL,
    }),
    viaServer: async (server) => {
      const response = await server.request(`${apiLink(study, "check")}?${query.toString()}`);
      return { result: checkSchema.parse(await response.json()), origin: server.url };
    },
  });
  // A reader that closes the pipe early ends the process with 0, which must not pass the check.
  if (result.status === "failed") process.once("exit", () => (process.exitCode = 1));
  if (json) printJson(result);
  else print((markdown ? checkMarkdown : checkText)(linkedFrom(origin, result)));
}

export const checkCommand = new Command("check")
  .description("test a run against its baseline, and exit with 1 on a regression or a cell below the floor")
  .addOption(studyOption())
  .option("--run <label>", "the run to test (default: the latest)")
  .option("--against <label>", "the run to test it against (default: the five before it, pooled)")
  .option("--max-drop <points>", "the smallest drop that counts as a regression (default: 5)")
  .option("--min-accuracy <percent>", "also fail on a cell whose upper bound is below this")
  .addOption(verdictOption())
  .option("--json", "print the check as JSON")
  .addOption(new Option("--markdown", "print the check as Markdown, for a pull request").conflicts("json"))
  .action(check);
