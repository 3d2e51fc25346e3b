import { Option } from "commander";
import type { z } from "zod";
import type { Database } from "@/db/connection";
import { databaseSettings, describeDatabase, reachDatabase } from "@/db/open";
import { isLoopback } from "@/lib/access/hosts";
import { parseOrigin } from "@/lib/access/settings";
import { messageOf, UserError } from "@/lib/core/errors";
import { checkReply, RequestFailure } from "@/lib/core/reply";
import { printAside } from "./terminal";

export interface Server {
  /** Where people reach it. */
  url: string;
  /** Throws the server's own message when it refuses. */
  request(
    path: string,
    init?: { method?: string; body?: BodyInit; headers?: Record<string, string> },
  ): Promise<Response>;
}

export interface ServerFlags {
  server?: string;
  token?: string;
}

export const serverOptions = () => [
  new Option("--server <url>", "work on this rotmap server, in place of the database here").env("ROTMAP_SERVER"),
  new Option("--token <token>", "an API token for it; the variable keeps it out of `ps`").env("ROTMAP_TOKEN"),
];

function serverAt(url: string, own: Record<string, string>): Server {
  return {
    url,
    async request(path, init = {}) {
      const headers = { ...init.headers, ...own };
      const response = await fetch(new URL(path, url), { ...init, headers, redirect: "manual" }).catch(
        (error: unknown) => {
          const cause = messageOf(error instanceof Error && error.cause ? error.cause : error).trim();
          throw new UserError("unavailable", `The rotmap server at ${url} does not answer${cause && ` (${cause})`}.`);
        },
      );
      const moved = response.headers.get("location");
      if (moved)
        throw new UserError("invalid", `${url} redirects to ${moved}. Give --server the address of rotmap itself.`);
      return checkReply(response);
    },
  };
}

let chosen: Server | undefined;
let hasToken = false;

/** Sends the command's work to the server that its flags name, if they name one. */
export function chooseServer({ server, token }: ServerFlags): void {
  if (!server) {
    // A job that lost its --server would otherwise fill a database that nobody looks at.
    if (token) throw new UserError("invalid", "A token is given, but no server. Add --server URL, or ROTMAP_SERVER.");
    return;
  }
  const url = parseOrigin(server, "--server");
  if (token && !/^[\x21-\x7e]+$/.test(token.trim())) throw new UserError("invalid", "That is not a rotmap token.");
  if (token && url.startsWith("http:") && !isLoopback(new URL(url).hostname))
    printAside(`The token goes to ${url} unencrypted. Use https:// if you can.`);
  hasToken = Boolean(token);
  chosen = serverAt(url, token ? { authorization: `Bearer ${token.trim()}` } : {});
}

/** Does a command's work on the database, or through the server that was named or that holds it. */
export async function withBackend<T>(work: {
  direct: (database: Database) => Promise<T>;
  viaServer: (server: Server) => Promise<T>;
  /** For work that would seem to succeed on the wrong database, as when a cron job lacks DATABASE_URL. */
  sayWhere?: boolean;
  asItIs?: boolean;
}): Promise<T> {
  if (chosen) {
    return work.viaServer(chosen).catch((error: unknown) => {
      if (hasToken || !(error instanceof RequestFailure) || error.code !== "unauthenticated") throw error;
      throw new UserError("unauthenticated", "That server needs a token. Set ROTMAP_TOKEN to one from `rotmap token`.");
    });
  }
  const settings = databaseSettings();
  const reached = await reachDatabase(settings, { asItIs: work.asItIs });
  if (work.sayWhere) printAside(`Using ${describeDatabase(settings)}.`);
  if ("server" in reached) {
    const { url, secret, publicUrl } = reached.server;
    return work.viaServer({ ...serverAt(url, { "rotmap-secret": secret }), url: publicUrl ?? url });
  }
  try {
    return await work.direct(reached.database);
  } finally {
    await reached.database.close();
  }
}

/** Calls a route under /api/v1 that takes and gives JSON. */
export async function callRoute<T>(server: Server, reply: z.ZodType<T>, method: string, path: string, body?: object) {
  const init = { method, headers: { "content-type": "application/json" }, body: body && JSON.stringify(body) };
  return reply.parse(await (await server.request(`/api/v1/${path}`, init)).json());
}
