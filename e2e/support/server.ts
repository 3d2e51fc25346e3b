import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export interface CliResult {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface ServerOptions {
  demo?: boolean;
  /** Added to the environment of the server and of CLI commands: DATABASE_URL, say. */
  env?: Record<string, string>;
  /** Where the server and CLI commands run. */
  cwd?: string;
}

/** The built CLI and its server, on a data directory of their own. The URL stays the same over restarts. */
export class TestServer {
  readonly dataDir = mkdtempSync(path.join(os.tmpdir(), "rotmap-e2e-"));
  /** Empty until the first start. */
  url = "";
  /** All that the server has printed, on both streams. */
  log = "";
  private child: ChildProcessWithoutNullStreams | undefined;

  constructor(private readonly options: ServerOptions = {}) {
    // The demo's test is of a first start, so it begins with nothing.
    const template = process.env.ROTMAP_E2E_TEMPLATE;
    if (template && !options.demo) cpSync(`${template}/database`, `${this.dataDir}/database`, { recursive: true });
  }

  async start(): Promise<void> {
    const port = this.url ? new URL(this.url).port : "0";
    const child = this.spawn(["serve", "--port", port, ...(this.options.demo ? [] : ["--no-demo"])]);
    const kill = () => child.kill("SIGKILL");
    process.once("exit", kill);
    child.once("exit", () => process.off("exit", kill));
    this.child = child;

    const from = this.log.length;
    this.url = await new Promise((resolve, reject) => {
      const record = (chunk: string) => {
        this.log += chunk;
        const url = /running at (\S+)\n/.exec(this.log.slice(from))?.[1];
        if (url) resolve(url);
      };
      for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", record);
      child.on("close", () => reject(new Error(`rotmap serve ended:\n${this.log.slice(from)}`)));
    });
  }

  /** Resolves to the exit code. */
  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    const { child } = this;
    if (child?.kill(signal)) await once(child, "exit");
    return child?.exitCode ?? null;
  }

  async kill(): Promise<void> {
    await this.stop("SIGKILL");
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Starts a command and returns at once, for tests that interrupt it. */
  spawn(args: string[]): ChildProcessWithoutNullStreams {
    // Playwright sets this for its workers, and Node warns of it where NO_COLOR is set too.
    const { FORCE_COLOR, ...outer } = process.env;
    const env = { ...outer, DATABASE_URL: "", ROTMAP_DATA_DIR: this.dataDir, ...this.options.env };
    return spawn(process.execPath, [CLI, ...args], { env, cwd: this.options.cwd });
  }

  /** Runs `rotmap …` to its end, whether or not the server is up. */
  async cli(...args: string[]): Promise<CliResult> {
    const child = this.spawn(args);
    child.stdin.end();
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { code: child.exitCode, stdout, stderr };
  }

  async dispose(): Promise<void> {
    await this.kill();
    await rm(this.dataDir, { recursive: true, force: true });
  }
}

export async function startServer(options?: ServerOptions): Promise<TestServer> {
  const server = new TestServer(options);
  try {
    await server.start();
    return server;
  } catch (error) {
    await server.dispose();
    throw error;
  }
}
