import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";

// A throwaway Postgres server, for CI, the browser tests and the benchmark. It needs no package, since CI starts it
// before anything is installed.

const run = promisify(execFile);
const DEBIAN_FOLDER = "/usr/lib/postgresql";
/** Postgres refuses to run as root, so it then runs as `nobody`. */
const OWNER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : null;

/** The folder of Postgres's programs. Debian keeps them off the PATH, in a folder for each version. */
export function findPostgres() {
  if (process.env.ROTMAP_TEST_POSTGRES) return process.env.ROTMAP_TEST_POSTGRES;
  const versions = existsSync(DEBIAN_FOLDER) ? readdirSync(DEBIAN_FOLDER).sort((a, b) => Number(b) - Number(a)) : [];
  const folders = [
    ...versions.map((version) => path.join(DEBIAN_FOLDER, version, "bin")),
    ...(process.env.PATH ?? "").split(path.delimiter),
  ];
  return folders.find((folder) => ["initdb", "pg_ctl"].every((name) => existsSync(path.join(folder, name))));
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const address = server.address();
  await once(server.close(), "close");
  if (address === null || typeof address === "string") throw new Error("No port is free on 127.0.0.1.");
  return address.port;
}

/** Starts a server on loopback. It can be stopped and started again at the same `url`, until `dispose` removes it. */
export async function startPostgres({ fsync = false, locale = "C" } = {}) {
  const programs = findPostgres();
  if (!programs) throw new Error("Postgres is not installed: initdb was not found.");
  const folder = mkdtempSync(path.join(os.tmpdir(), "rotmap-postgres-"));
  if (OWNER) chownSync(folder, OWNER.uid, OWNER.gid);
  const password = randomBytes(16).toString("hex");
  const port = await freePort();
  const settings = `-h 127.0.0.1 -p ${port} -c unix_socket_directories= -c fsync=${fsync} -c max_connections=300`;

  /** @param {string} name @param {string[]} args */
  const tool = (name, ...args) => run(path.join(programs, name), ["-D", "data", ...args], { cwd: folder, ...OWNER });
  const start = () => tool("pg_ctl", "-w", "-l", "log", "-o", settings, "start");
  const stop = (mode = "immediate") => tool("pg_ctl", "-w", "-m", mode, "stop");
  async function dispose() {
    // It may be stopped already.
    await stop().catch(() => undefined);
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    const passwordFile = path.join(folder, "password");
    writeFileSync(passwordFile, password);
    if (OWNER) chownSync(passwordFile, OWNER.uid, OWNER.gid);
    const account = ["-U", "rotmap", "--pwfile", passwordFile, "-A", "scram-sha-256"];
    await tool("initdb", ...account, "-E", "UTF8", "--locale", locale, ...(fsync ? [] : ["--no-sync"]));
    await start();
  } catch (error) {
    await dispose();
    throw error;
  }
  return { url: `postgres://rotmap:${password}@127.0.0.1:${port}/postgres`, password, start, stop, dispose };
}
