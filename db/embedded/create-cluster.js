import { open, readdir, rename, rm } from "node:fs/promises";
import path from "node:path";
import { workerData } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";

// Makes a new cluster. That takes over twice the memory of running one, which a thread of its own gives back as it ends.

/** @param {string} file @param {boolean} isFolder */
async function sync(file, isFolder) {
  // Windows cannot sync a folder, and Postgres does without it there too.
  if (isFolder && process.platform === "win32") return;
  const handle = await open(file, isFolder ? "r" : "r+");
  await handle.sync().finally(() => handle.close());
}

/** @param {string} parent */
async function syncTree(parent) {
  const entries = await readdir(parent, { withFileTypes: true });
  // Together, so that the disk can flush them as one.
  await Promise.all(entries.filter((each) => each.isFile()).map(({ name }) => sync(path.join(parent, name), false)));
  for (const { name } of entries.filter((each) => each.isDirectory())) await syncTree(path.join(parent, name));
  await sync(parent, true);
}

// Made aside and then renamed, so that a crash cannot leave half a cluster behind.
const folder = String(workerData);
const draft = `${folder}.new`;
await rm(draft, { recursive: true, force: true });
// Several backends live at once while it is made, each with its buffers. worker.js sets the size that is used.
await (await PGlite.create(draft, { initDbStartParams: ["-c", "shared_buffers=2MB"] })).close();
await syncTree(draft);
await rename(draft, folder);
await sync(path.dirname(folder), true);
process.exit(0);
