import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { isIPv6 } from "node:net";
import { format, stripVTControlCharacters } from "node:util";
import { setDatabase } from "@/db/current";
import { openDatabase } from "@/db/open";
import { packagePath } from "@/db/package-path";
import { openSessions } from "@/lib/access/better-auth.service";
import { setAccess } from "@/lib/access/current";
import { hasAdmin } from "@/lib/access/people.service";
import { newSecret } from "@/lib/access/secrets";
import { type AccessFlags, type AccessSettings, accessSettings } from "@/lib/access/settings";
import { messageOf, UserError } from "@/lib/core/errors";
import { log, parseLevel, setUpLog, withoutParams } from "@/lib/core/log";
import { sweepScratch } from "@/lib/import/scratch";
import { webhookUrl } from "@/lib/runs/check/webhook";
import { prepareDatabase } from "@/lib/runs/demo.service";
import { startWorker } from "@/lib/runs/jobs/worker.service";
import { chooseConfiguration } from "../options";
import { print } from "../terminal";
import { type App, gate } from "./gate";
import { performInThread } from "./job-thread";

const DEFAULT_PORT = 3000;
/** How long requests under way may take to finish at shutdown. Container runtimes kill after ten seconds. */
const DRAIN_MS = 5000;
const LOOPBACK_FOR: Record<string, string> = { "0.0.0.0": "127.0.0.1", "::": "::1" };

interface Listening {
  server: Server;
  port: number;
  /** Where this machine reaches it. */
  url: string;
}

/** 0 asks the system for any free port. */
function parsePort(port: number | string | undefined): number {
  if (port === undefined || port === "") return DEFAULT_PORT;
  if (/^\d+$/.test(String(port)) && Number(port) <= 65535) return Number(port);
  throw new UserError("invalid", `The port must be a whole number from 0 to 65535, not "${port}".`);
}

async function listen(port: number, host: string): Promise<Listening> {
  // By default Node gives up on a request after five minutes, which a large import exceeds.
  const server = createServer({ requestTimeout: 0, headersTimeout: 60_000 });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    if (error instanceof Error && "code" in error && error.code === "EADDRINUSE") {
      throw new UserError("conflict", `Port ${port} is already in use. Choose another with --port or PORT.`);
    }
    throw new UserError("unavailable", `Cannot listen on ${host}, port ${port}: ${messageOf(error)}`);
  }
  const bound = server.address();
  if (bound === null || typeof bound === "string") throw new Error("Expected a TCP address");
  const address = LOOPBACK_FOR[bound.address] ?? bound.address;
  return { server, port: bound.port, url: `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}` };
}

/** Stops accepting, and gives requests under way a moment to finish. */
async function drain(server: Server): Promise<void> {
  const closed = new Promise((resolve) => server.close(resolve));
  const sweep = setInterval(() => server.closeIdleConnections(), 50);
  let deadline: NodeJS.Timeout | undefined;
  await Promise.race([closed, new Promise((resolve) => (deadline = setTimeout(resolve, DRAIN_MS)))]);
  clearInterval(sweep);
  clearTimeout(deadline);
  server.closeAllConnections();
}

/** A team's server logs each request. Next reports to the console, which is turned into log lines like our own. */
function startLogging({ team }: AccessSettings, commandSecret: string, dev: boolean): void {
  const { ROTMAP_LOG, DATABASE_URL = "" } = process.env;
  const secrets = [
    webhookUrl()?.href,
    team?.secret,
    team?.provider?.clientSecret,
    commandSecret,
    URL.parse(DATABASE_URL)?.password,
  ];
  setUpLog(parseLevel(ROTMAP_LOG || (team ? "info" : "warn")), secrets);
  if (dev) return;
  console.log = (...parts: unknown[]) => log("debug", stripVTControlCharacters(format(...parts)).trim());
  for (const level of ["warn", "error"] as const) {
    console[level] = (...parts: unknown[]) => {
      const error = parts.find((part) => part instanceof Error);
      const words = error ? "A page failed" : stripVTControlCharacters(format(...parts));
      log(level, withoutParams(words), { error });
    };
  }
}

export interface ServeOptions extends AccessFlags {
  port?: number | string;
  demo?: boolean;
  dev?: boolean;
  config?: string;
}

/** Starts Next in this process, where it can share the database's one connection. */
async function startNext({ server, port }: Listening, host: string, dev: boolean) {
  const dir = packagePath(".");
  // Tailwind looks for class names under the working directory.
  if (dev) process.chdir(dir);
  // React picks its build as it loads, so this comes before the import.
  Object.assign(process.env, { NODE_ENV: dev ? "development" : "production", NEXT_TELEMETRY_DISABLED: "1" });
  const { default: next } = await import("next");
  const app = next({ dir, dev, hostname: host, port, httpServer: server });
  await app.prepare();
  return app;
}

/** The listeners stay, because one Ctrl-C arrives twice under npm: from the terminal, and passed on. */
function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
}

function warnOfOddities({ team, allowNoSignIn }: AccessSettings, hasAdmin: boolean): void {
  if (team && !hasAdmin) log("warn", "There is no admin yet. Add one: rotmap user add EMAIL --name NAME --role admin");
  if (!team && hasAdmin) log("warn", "This database has accounts, but sign-in is off. --team turns it on.");
  if (!team && allowNoSignIn) log("warn", "There is no sign-in: anyone who reaches this server can delete a study.");
}

async function serveUntilStopped(listening: Listening, settings: AccessSettings, demo: boolean, dev: boolean) {
  const { server, url } = listening;
  let app: App | undefined;
  server.on(
    "request",
    gate(settings, dev, () => app),
  );
  const database = await openDatabase();
  try {
    const secret = newSecret();
    startLogging(settings, secret, dev);
    await sweepScratch();
    await prepareDatabase(database, { demo });
    const sessions = settings.team && (await openSessions(database.db, settings.url ?? url, settings.team));
    setDatabase(database);
    setAccess({ settings, sessions, commandSecret: database.kind === "embedded" ? secret : null });
    warnOfOddities(settings, await hasAdmin(database.db));

    const next = await startNext(listening, settings.host, dev);
    app = { database, handle: next.getRequestHandler() };
    const stopped = stopSignal();
    const worker = startWorker(database, { perform: performInThread, origin: settings.url ?? url });
    await database.announce({ url, secret, publicUrl: settings.url });
    print(`rotmap is running at ${url}`);
    log("info", "Started", { url: settings.url ?? url, database: database.kind, team: sessions !== null });

    log("info", "Stopping", { signal: await stopped });
    await database.announce(null);
    await Promise.all([drain(server), worker.stop()]);
    await next.close();
  } finally {
    await database.close();
  }
  log("info", "Stopped");
}

/** Serves until a signal comes, then ends the process. Throws if it cannot start. */
export async function serve({ port, demo = true, dev = false, config, ...flags }: ServeOptions): Promise<never> {
  const settings = accessSettings(flags, process.env);
  if (dev && !existsSync(packagePath("app"))) throw new UserError("invalid", "--dev works only in a checkout.");
  if (!dev && !existsSync(packagePath(".next/BUILD_ID"))) {
    throw new UserError("unavailable", "The web app has not been built. In a checkout, start it with `npm start`.");
  }
  await chooseConfiguration(config);
  // The port comes first, so that a taken one is reported before the slow steps.
  const listening = await listen(parsePort(port ?? process.env.PORT), settings.host);
  try {
    await serveUntilStopped(listening, settings, demo, dev);
  } catch (error) {
    listening.server.close().closeAllConnections();
    throw error;
  }
  // Next leaves timers and watchers behind that would keep the process alive.
  process.exit(0);
}
