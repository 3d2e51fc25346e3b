import { UserError } from "@/lib/core/errors";
import type { ReviewRules } from "@/lib/core/flag";
import type { AccessSettings } from "./settings";
import type { Visitor } from "./visitor";

/** Signing in and out. Each step gives the `Set-Cookie` lines that its reply must carry. */
export interface Sessions {
  personOf: (headers: Headers) => Promise<Visitor["person"]>;
  /** Null if the email or the password is wrong. */
  signIn: (email: string, password: string) => Promise<string[] | null>;
  signOut: (headers: Headers) => Promise<string[]>;
  hashPassword: (password: string) => Promise<string>;
  /** Where to send the browser, which the provider then sends to `finishAtProvider`. */
  startAtProvider: (next: string) => Promise<{ url: string; cookies: string[] }>;
  finishAtProvider: (query: URLSearchParams, headers: Headers) => Promise<Response>;
}

/** How this server decides who may do what. */
export interface Access {
  settings: AccessSettings;
  /** What a command sends to show that it can read the embedded data directory. */
  commandSecret: string | null;
  /** Null in local mode. */
  sessions: Sessions | null;
}

// The CLI and the web app are bundled apart but share a process, so a module variable would exist twice.
declare global {
  var rotmapAccess: Access | undefined;
}

export function setAccess(access: Access | undefined): void {
  globalThis.rotmapAccess = access;
}

/** Nothing is allowed until `rotmap serve` has said what is. */
export function getAccess(): Access {
  if (globalThis.rotmapAccess) return globalThis.rotmapAccess;
  throw new UserError("unavailable", "Start the app with `rotmap serve` or `npm run dev`.");
}

/** The rules of review that this server was started with. */
export const reviewRules = (): ReviewRules => ({ secondReviewer: getAccess().settings.team?.secondReviewer ?? false });

export function requireSessions(): Sessions {
  const { sessions } = getAccess();
  if (sessions) return sessions;
  throw new UserError("not_found", "This server has no sign-in.");
}
