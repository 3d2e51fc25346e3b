import { Command } from "commander";
import type { z } from "zod";
import { formatBounds, formatCount, percent } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { cellsReply } from "@/lib/heatmap/cells.service";
import { cellsReplySchema } from "@/lib/heatmap/reply-schemas";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { studyOption, verdictOption, type ViewFlags, viewOf, whereOption } from "../options";
import { print, printAside, printJson, table } from "../terminal";

function printCells({ cells, by, verdict, level, simulated }: z.infer<typeof cellsReplySchema>): void {
  const rows = cells.map(({ accuracy, lower, upper, passed, n, errors, unscored, ...factors }) => [
    ...by.map((dimension) => String(factors[dimension] ?? "-")),
    accuracy === null ? "-" : `${percent(accuracy)}%`,
    lower === null || upper === null ? "-" : formatBounds({ lower, upper }),
    ...[passed, n, errors, unscored].map(formatCount),
  ]);
  const header = [...by, "accuracy", `${level}% bounds`, "passed", "n", "errors", "unscored"];
  print(rows.length > 0 ? table([header, ...rows], by.length) : "No trials match.");
  print(`\nVerdict: ${verdict}.${simulated ? " Simulated data." : ""}`);
}

export const cellsCommand = new Command("cells")
  .description("print accuracy with exact bounds for each cell")
  .addOption(studyOption())
  .option("--by <factors>", "the factors to split by, joined by commas (default: the heatmap's)")
  .addOption(verdictOption())
  .addOption(whereOption())
  .option("--level <percent>", "the bounds' level: 90, 95 or 99")
  .option("--json", "print what the cells route answers")
  .action(async (flags: ViewFlags & { study: string; json?: boolean }) => {
    const view = viewOf(flags);
    const reply = await withBackend<unknown>({
      direct: async ({ db }) => {
        const study = await requireStudy(db, flags.study);
        return cellsReply(db, study, viewOf(flags, study));
      },
      viaServer: async (server): Promise<unknown> => (await server.request(apiLink(flags.study, "cells", view))).json(),
    });
    const cells = cellsReplySchema.parse(reply);
    cells.notices.forEach(printAside);
    if (flags.json) printJson(reply);
    else printCells(cells);
  });
