import { constants } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rm, stat, statfs } from "node:fs/promises";
import path from "node:path";

// A copy of a running cluster is what a crash would have left, provided that no checkpoint falls within it and that
// the log is copied last. Postgres then repairs, from the log, any page that changed while it was being copied.

const LOG = "pg_wal";
/** The copy must leave the running database room to grow meanwhile. */
const SPARE_BYTES = 512 * 2 ** 20;

export const copyFolder = (cluster: string) => `${cluster}.copy`;

export const removeCopy = (cluster: string) => rm(copyFolder(cluster), { recursive: true, force: true });

/** Postgres removes its temporary files as it goes. */
function unlessGone(error: unknown): null {
  if (error instanceof Error && "code" in error && error.code === "ENOENT") return null;
  throw error;
}

async function bytesIn(folder: string): Promise<number> {
  let bytes = 0;
  for (const name of await readdir(folder, { recursive: true }))
    bytes += (await stat(path.join(folder, name)).catch(unlessGone))?.size ?? 0;
  return bytes;
}

async function copyTree(from: string, to: string): Promise<void> {
  await mkdir(to, { mode: 0o700 });
  const entries = await readdir(from, { withFileTypes: true });
  // The log's segments in the order in which they are written.
  entries.sort((a, b) => Number(a.name === LOG) - Number(b.name === LOG) || (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    const [source, target] = [path.join(from, entry.name), path.join(to, entry.name)];
    if (entry.isDirectory()) await copyTree(source, target);
    else await copyFile(source, target, constants.COPYFILE_FICLONE).catch(unlessGone);
  }
}

/** Copies the cluster to `copyFolder`, and says whether that made a sound copy. Keep the upkeep away meanwhile. */
export async function copyCluster(cluster: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(cluster);
  if (bavail * bsize < (await bytesIn(cluster)) + SPARE_BYTES) return false;
  // Every checkpoint rewrites this file, and Postgres makes one unasked when it restarts.
  const control = () => readFile(path.join(cluster, "global", "pg_control"));
  const before = await control();
  await copyTree(cluster, copyFolder(cluster));
  return before.equals(await control());
}
