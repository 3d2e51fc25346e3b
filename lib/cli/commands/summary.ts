import { Command } from "commander";
import { apiLink } from "@/lib/core/links";
import { summaryReplySchema } from "@/lib/findings/summary/json";
import { summaryReply } from "@/lib/findings/summary/summary.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { studyOption, verdictOption, type ViewFlags, viewOf, whereOption } from "../options";
import { print, printAside, printJson, table } from "../terminal";

export const summaryCommand = new Command("summary")
  .description("say how long each model's context may grow")
  .addOption(studyOption())
  .option("--target <percent>", "the accuracy that you need (default: 90)")
  .addOption(verdictOption())
  .addOption(whereOption())
  .option("--json", "print what the summary route answers")
  .action(async (flags: ViewFlags & { study: string; json?: boolean }) => {
    const view = viewOf(flags);
    const reply = await withBackend<unknown>({
      direct: async ({ db }) => {
        const study = await requireStudy(db, flags.study);
        return summaryReply(db, study, viewOf(flags, study));
      },
      viaServer: async (server): Promise<unknown> =>
        (await server.request(apiLink(flags.study, "summary", view))).json(),
    });
    const summary = summaryReplySchema.parse(reply);
    summary.notices.forEach(printAside);
    if (flags.json) {
      printJson(reply);
      return;
    }
    print(summary.sentence);
    if (summary.models.length > 0)
      print(`\n${table(summary.table, Infinity)}\n\nExact 95% bounds. Verdict: ${summary.verdict}.`);
  });
