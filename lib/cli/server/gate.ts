import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import os from "node:os";
import type { Database } from "@/db/connection";
import { FILE_POLICY, isForeignWrite, isKnownHost, pagePolicy } from "@/lib/access/hosts";
import { OWN_HEADERS } from "@/lib/access/links";
import type { AccessSettings } from "@/lib/access/settings";
import { ERROR_STATUS, type ErrorCode, OUTAGE } from "@/lib/core/errors";
import { log } from "@/lib/core/log";
import { escapeXml } from "@/lib/core/svg";

interface Refusal {
  code: ErrorCode;
  message: string;
  /** What a page says in place of the message, as a heading and a paragraph. */
  page?: [string, string];
}

const RETRY_SECONDS = "2";

const STYLE = `:root{color-scheme:light dark;font:14px/1.5 Inter,ui-sans-serif,system-ui,sans-serif}
body{margin:0;background:light-dark(#fff,#111317);color:light-dark(#1a1d23,#e7e9ee)}
main{max-width:28rem;margin:6rem auto;padding:0 1rem;text-align:center;overflow-wrap:anywhere}
h1{font-size:1rem}p{color:light-dark(#596170,#9ea6b4)}`;

function pageOf(heading: string, text: string): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeXml(heading)} · rotmap</title><link rel="icon" href="data:,"><style>${STYLE}</style></head>
<body><main><h1>${escapeXml(heading)}</h1><p>${escapeXml(text)}</p></main></body></html>
`;
}

/** Answers without the app, which may not be able to. A page that is unavailable reloads itself until it is not. */
function refuse({ url = "" }: IncomingMessage, response: ServerResponse, { code, message, page }: Refusal): void {
  const isApi = url.startsWith("/api/");
  response.writeHead(ERROR_STATUS[code], {
    "content-type": isApi ? "application/json" : "text/html; charset=utf-8",
    "cache-control": "no-store",
    ...(code === "unavailable" && { "retry-after": RETRY_SECONDS, refresh: RETRY_SECONDS }),
  });
  const [heading, text] = page ?? ["This request was refused", message];
  response.end(isApi ? JSON.stringify({ error: { code, message } }) : pageOf(heading, text));
}

export interface App {
  database: Database;
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
}

const RELOADS = "This page tries again every few seconds, and comes back by itself.";
const STARTING: Refusal = {
  code: "unavailable",
  message: "rotmap is starting.",
  page: ["rotmap is starting", RELOADS],
};

function down(message: string | null): Refusal | null {
  if (message === null) return null;
  const text = message === OUTAGE ? RELOADS : `${message} ${RELOADS}`;
  return { code: "unavailable", message, page: ["The database is not answering", text] };
}

const DISCARD_MS = 30_000;
const ASSET = /^\/(_next\/|__nextjs|icon\.svg$|robots\.txt$)/;
const POLLED = /^\/api\/(v1\/health|v1\/studies\/[^/]+\/jobs(\/\d+)?|ui\/[^/]+\/sequence)$/;

function isWellFormed(path: string): boolean {
  try {
    return decodeURIComponent(path).startsWith("/");
  } catch {
    return false;
  }
}

function ownNames({ url, host, allowNoSignIn }: AccessSettings): string[] {
  return [host, url ? new URL(url).hostname : [], allowNoSignIn ? os.hostname() : []].flat();
}

function objection(request: IncomingMessage, path: string, settings: AccessSettings, names: string[]): Refusal | null {
  const { url, team, allowNoSignIn } = settings;
  if (!team && !isKnownHost(request.headers.host, names, allowNoSignIn)) {
    const message = "This server has no sign-in, and does not answer to that name. Start it with --url to add one.";
    return { code: "forbidden", message };
  }
  if (isForeignWrite(request, url)) return { code: "forbidden", message: "Another site cannot write here." };
  if (!isWellFormed(path)) return { code: "invalid", message: "The address is not properly percent-encoded." };
  return null;
}

/** A proxy adds its client last. Whatever comes before that, the client could have written. */
function addressOf({ headers, socket }: IncomingMessage, { trustProxy }: AccessSettings): string {
  const forwarded = trustProxy ? headers["x-forwarded-for"]?.toString().split(",").at(-1)?.trim() : undefined;
  return forwarded || (socket.remoteAddress ?? "");
}

/** The query is left out, as it can hold a provider's code or the text of a search. */
function logWhenDone({ method }: IncomingMessage, response: ServerResponse, path: string, address: string): void {
  const began = performance.now();
  response.once("close", () => {
    const fields = { method, path, status: response.statusCode, ms: Math.round(performance.now() - began), address };
    log(ASSET.test(path) || POLLED.test(path) ? "debug" : "info", "Request", fields);
  });
}

/**
 * A client that is refused in the middle of an upload may not read the reply until it has sent the rest, so the rest is
 * read and dropped, for a while.
 */
function discardUnread(request: IncomingMessage): void {
  if (request.complete) return;
  const deadline = setTimeout(() => request.destroy(), DISCARD_MS).unref();
  request.once("close", () => clearTimeout(deadline));
  request.unpipe().removeAllListeners("data").removeAllListeners("readable").resume();
}

/** What every request passes before the app sees it, whichever page or route it is for. */
export function gate(settings: AccessSettings, dev: boolean, started: () => App | undefined) {
  const names = ownNames(settings);
  const headers = new Map([
    ["content-security-policy", FILE_POLICY],
    ["x-content-type-options", "nosniff"],
    ["referrer-policy", "same-origin"],
    ["cross-origin-opener-policy", "same-origin"],
    ["cross-origin-resource-policy", "same-origin"],
  ]);
  if (settings.url?.startsWith("https:")) headers.set("strict-transport-security", "max-age=15552000");

  async function pass(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ""] = (request.url ?? "").split("?");
    const address = addressOf(request, settings);
    logWhenDone(request, response, path, address);
    response.setHeaders(headers).once("finish", () => discardUnread(request));
    const app = started();
    let refusal = objection(request, path, settings, names);
    if (app && !refusal && !ASSET.test(path)) refusal = down(await app.database.outage());
    if (refusal || !app) {
      refuse(request, response, refusal ?? STARTING);
      return;
    }

    Object.assign(request.headers, { [OWN_HEADERS.path]: request.url, [OWN_HEADERS.address]: address });
    if (!path.startsWith("/api/")) {
      // Next reads the nonce from the request, and puts it on the scripts that it writes.
      const policy = pagePolicy(randomBytes(16).toString("base64"), dev);
      request.headers["content-security-policy"] = policy;
      response.setHeader("content-security-policy", policy);
    }
    await app.handle(request, response);
  }

  return (request: IncomingMessage, response: ServerResponse): void => {
    pass(request, response).catch((error: unknown) => {
      log("error", "A request failed", { error });
      response.destroy();
    });
  };
}
