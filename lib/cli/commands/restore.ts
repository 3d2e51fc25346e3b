import { createReadStream, openAsBlob } from "node:fs";
import { access, constants, stat } from "node:fs/promises";
import { Command } from "commander";
import { checkRestorable, restoreBackup } from "@/lib/backup/backup.service";
import { holdingsText, summarySchema } from "@/lib/backup/format";
import { checkBackup } from "@/lib/backup/read";
import { messageOf, UserError } from "@/lib/core/errors";
import { formatTime } from "@/lib/core/format";
import { readProgress } from "@/lib/core/reply";
import { withBackend } from "../backend";
import { print, printAside } from "../terminal";

async function restore(file: string, { replace = false, check }: { replace?: boolean; check?: boolean }) {
  await access(file, constants.R_OK).catch((error: unknown) => {
    throw new UserError("invalid", `Cannot read ${file}: ${messageOf(error)}.`);
  });
  if (!(await stat(file)).isFile()) throw new UserError("invalid", `${file} is not a file.`);
  const header = await checkBackup(createReadStream(file));
  const { summary } = header;
  if (check) checkRestorable(header);
  const found = `${file} is whole. It is from ${formatTime(summary.createdAt)}, and holds ${holdingsText(summary)}.`;
  (check ? print : printAside)(found);
  if (check) return;
  await withBackend({
    sayWhere: true,
    direct: (database) => restoreBackup(database, file, replace),
    async viaServer(server) {
      const init = { method: "POST", body: await openAsBlob(file), headers: { accept: "application/x-ndjson" } };
      const reply = await server.request(`/api/v1/restore?replace=${replace}`, init);
      return summarySchema.parse(await readProgress(reply, () => undefined));
    },
  });
  print("Restored. Accounts that were here already are as they were, and anyone who was signed in must sign in again.");
}

export const restoreCommand = new Command("restore")
  .description("load a backup into an empty database, whole or not at all")
  .argument("<file>")
  .option("--replace", "delete every study and saved mapping, and put the backup in their place")
  .option("--check", "only read the file through, and say what it holds")
  .action(restore);
