import { mkdtemp, readdir, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";

const remove = (folder: string) => rm(folder, { recursive: true, force: true });

/** A private folder for one request's files. */
export async function scratchFolder() {
  const folder = await mkdtemp(path.join(os.tmpdir(), `rotmap-request-${process.pid}-`));
  let count = 0;
  return { newFile: () => path.join(folder, String(count++)), discard: () => remove(folder) };
}

function isGone(pid: number): boolean {
  try {
    // Signal 0 only asks whether there is such a process.
    return !process.kill(pid, 0);
  } catch (error) {
    return error instanceof Error && "code" in error && error.code === "ESRCH";
  }
}

/**
 * Removes what killed processes left in a folder: each name in which `pattern` finds the id of one that is gone. Call it
 * before making your own, since in a container the last process had this one's id.
 */
export async function sweepLeftovers(folder: string, pattern: RegExp): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = Number(pattern.exec(name)?.[1]);
    if (pid && (pid === process.pid || isGone(pid))) await remove(path.join(folder, name)).catch(() => undefined);
  }
}

export const sweepScratch = () => sweepLeftovers(os.tmpdir(), /^rotmap-request-(\d+)-/);
