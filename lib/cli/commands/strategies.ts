import { Command } from "commander";
import type { z } from "zod";
import { apiLink } from "@/lib/core/links";
import { strategiesReplySchema } from "@/lib/strategies/json";
import { strategiesReply } from "@/lib/strategies/strategies.service";
import { NO_EPISODES } from "@/lib/strategies/words";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { studyOption, verdictOption, type ViewFlags, viewOf, whereOption } from "../options";
import { print, printAside, printJson, table } from "../terminal";

function textOf({ setUps, simulated, verdict }: z.infer<typeof strategiesReplySchema>): string {
  if (setUps.length === 0) return `No episodes. ${NO_EPISODES}`;
  const paragraphs = setUps.flatMap(({ name, sentence, table: rows, intervals }) => [
    `${name}: ${sentence}`,
    table(rows, Infinity),
    intervals.map((best) => best.sentence).join("\n"),
  ]);
  const footer = `95% bounds, over episodes. Verdict: ${verdict}.`;
  return [simulated && "Simulated data.", ...paragraphs, footer].filter(Boolean).join("\n\n");
}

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
    const parsed = strategiesReplySchema.parse(reply);
    parsed.notices.forEach(printAside);
    if (flags.json) printJson(reply);
    else print(textOf(parsed));
  });
