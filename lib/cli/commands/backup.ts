import { createReadStream, createWriteStream, rmSync } from "node:fs";
import { lstat, open, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { Command } from "commander";
import { writeBackup } from "@/lib/backup/backup.service";
import { holdingsText } from "@/lib/backup/format";
import { checkBackup } from "@/lib/backup/read";
import { messageOf, UserError } from "@/lib/core/errors";
import { sweepLeftovers } from "@/lib/import/scratch";
import { type Server, withBackend } from "../backend";
import { print } from "../terminal";

async function download(server: Server, file: string): Promise<void> {
  const { body } = await server.request("/api/v1/backup");
  await pipeline(body ?? [], createWriteStream(file)).catch((error: unknown) => {
    throw new UserError("unavailable", `The backup broke off (${messageOf(error)}). Run it again.`);
  });
}

/** Written beside its place, read back and flushed before it gets its name, so that a file by that name is whole. */
async function backUp(file: string, { replace }: { replace?: boolean }): Promise<void> {
  const existing = await lstat(file).catch(() => null);
  if (existing && !existing.isFile()) throw new UserError("invalid", `${file} is not a plain file. Name one to write.`);
  if (existing && !replace) throw new UserError("conflict", `${file} exists. Choose another name, or add --replace.`);
  // The next backup to this folder finds a killed one's draft, whatever their names.
  await sweepLeftovers(path.dirname(file), /\.rotmap-(\d+)\.part$/);
  const draft = `${file}.rotmap-${process.pid}.part`;
  await writeFile(draft, "", { mode: 0o600, flag: "wx" }).catch((error: unknown) => {
    throw new UserError("invalid", `Cannot write ${file}: ${messageOf(error)}.`);
  });
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => {
      rmSync(draft, { force: true });
      process.kill(process.pid, signal);
    });
  }
  try {
    await withBackend({
      sayWhere: true,
      asItIs: true,
      direct: (database) => writeBackup(database, draft),
      viaServer: (server) => download(server, draft),
    });
    const { summary } = await checkBackup(createReadStream(draft));
    const handle = await open(draft, "r+");
    await handle.sync().finally(() => handle.close());
    await rename(draft, file);
    print(`Wrote ${file}: ${holdingsText(summary)}.`);
  } finally {
    await rm(draft, { force: true });
  }
}

export const backupCommand = new Command("backup")
  .description("write every study, flag, pin and account to one file; the server may be running")
  .argument("<file>")
  .option("--replace", "write over the file if it exists")
  .action(backUp);
