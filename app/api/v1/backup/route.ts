import { open } from "node:fs/promises";
import { downloadResponse } from "@/app/api/_http/download";
import { route } from "@/app/api/_http/route";
import { writeBackup } from "@/lib/backup/backup.service";
import { scratchFolder } from "@/lib/import/scratch";

const GZIP = "application/gzip";

export const GET = route({ summary: "Back up everything", needs: "accounts", gives: [GZIP] }, async ({ database }) => {
  // Written out first, so that the database does not wait on the client. An open file outlives its name.
  const { newFile, discard } = await scratchFolder();
  const file = newFile();
  const handle = await database
    .aside((db) => writeBackup({ db }, file))
    .then(() => open(file))
    .finally(discard);
  const chunks: AsyncIterable<Uint8Array> = handle.createReadStream();
  return downloadResponse(chunks, `rotmap-${new Date().toISOString().slice(0, 10)}.backup`, GZIP);
});
