import { Command } from "commander";
import { apiLink } from "@/lib/core/links";
import { strategiesReplySchema } from "@/lib/strategies/json";
import { strategiesReply } from "@/lib/strategies/strategies.service";
import { NO_EPISODES } from "@/lib/strategies/words";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { studyOption, verdictOption, type ViewFlags, viewOf, whereOption } from "../options";
import { print, printAside, printJson, table } from "../terminal";

export const strategiesCommand = new Command("strategies")
  .description("say whether compacting or resetting beats one long run")
  .addOption(studyOption())
  .addOption(verdictOption())
  .addOption(whereOption())
  .option("--json", "print what the strategies route answers")
  .action(async (flags: ViewFlags & { study: string; json?: boolean }) => {
    const view = viewOf(flags);
    const reply = await withBackend<unknown>({
      direct: async ({ db }) => {
        const study = await requireStudy(db, flags.study);
        return strategiesReply(db, study, viewOf(flags, study));
      },
      viaServer: async (server): Promise<unknown> =>
        (await server.request(apiLink(flags.study, "strategies", view))).json(),
    });
    const { setUps, notices, simulated, verdict } = strategiesReplySchema.parse(reply);
    notices.forEach(printAside);
    if (flags.json) return printJson(reply);
    if (setUps.length === 0) return print(`No episodes. ${NO_EPISODES}`);
    const paragraphs = setUps.flatMap(({ name, sentence, table: rows, intervals }) => [
      `${name}: ${sentence}`,
      table(rows, Infinity),
      intervals.map((best) => best.sentence).join("\n"),
    ]);
    const footer = `95% bounds, over episodes. Verdict: ${verdict}.`;
    print([simulated && "Simulated data.", ...paragraphs, footer].filter(Boolean).join("\n\n"));
  });
