import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { messageOf, UserError } from "@/lib/core/errors";
import manifest from "@/package.json";
import { type FolderLock, lockFolder } from "./folder-lock.js";

/** The major version inside the pinned PGlite. Postgres cannot read the files of another. */
export const EMBEDDED_POSTGRES = 19;

const serverAddress = z.object({ url: z.string(), secret: z.string(), publicUrl: z.string().nullish() });

/** How a CLI command reaches the server that holds a data directory. */
export type ServerAddress = z.infer<typeof serverAddress>;

export function clusterFolder(dataDir: string): string {
  return path.join(dataDir, "database", "postgres");
}

async function create(dataDir: string): Promise<void> {
  const isNew = (await mkdir(dataDir, { recursive: true, mode: 0o700 })) !== undefined;
  if (isNew) await writeFile(path.join(dataDir, ".gitignore"), "*\n");
  // Private even where the data directory is the user's own and open to others.
  await mkdir(path.dirname(clusterFolder(dataDir)), { recursive: true, mode: 0o700 });
}

/** Takes the data directory, or finds the server that has it. Waits for any other holder. */
export async function claimDataDirectory(dataDir: string): Promise<{ lock: FolderLock } | { server: ServerAddress }> {
  try {
    await create(dataDir);
    const claim = await lockFolder(path.join(dataDir, "lock"), () => {
      console.error(`Waiting for another rotmap process that is using ${dataDir}…`);
    });
    return "lock" in claim ? claim : { server: serverAddress.parse(JSON.parse(claim.note)) };
  } catch (error) {
    throw new UserError("unavailable", `Cannot keep data in ${dataDir} (ROTMAP_DATA_DIR): ${messageOf(error)}`);
  }
}

const versionsFile = (dataDir: string) => path.join(dataDir, "versions.json");

/** Says which rotmap to fetch, should a later one embed a Postgres that cannot read these files. */
export function recordVersions(dataDir: string): Promise<void> {
  const versions = { rotmap: manifest.version, postgres: EMBEDDED_POSTGRES };
  return writeFile(versionsFile(dataDir), `${JSON.stringify(versions)}\n`, { mode: 0o600 });
}

async function lastOpener(dataDir: string): Promise<string> {
  const text = await readFile(versionsFile(dataDir), "utf8").catch(() => "");
  const version = /"rotmap":"([\w.+-]+)"/.exec(text)?.[1];
  return version === undefined ? "the rotmap that wrote it" : `rotmap ${version}`;
}

export async function checkPostgresVersion(dataDir: string): Promise<void> {
  const cluster = clusterFolder(dataDir);
  if (!existsSync(cluster)) return;
  const version = await readFile(path.join(cluster, "PG_VERSION"), "utf8").catch(() => {
    throw new UserError("unavailable", `The database in ${dataDir} is damaged: its PG_VERSION cannot be read.`);
  });
  if (Number(version) === EMBEDDED_POSTGRES) return;
  throw new UserError(
    "conflict",
    `${dataDir} was written by Postgres ${version.trim()}, and this rotmap embeds Postgres ${EMBEDDED_POSTGRES}. ` +
      `Nothing was changed. Run \`rotmap backup FILE\` on it with ${await lastOpener(dataDir)}, ` +
      "then `rotmap restore FILE` with this one and a new ROTMAP_DATA_DIR.",
  );
}
