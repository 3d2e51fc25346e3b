import { refuse } from "@/lib/core/params";
import type { Role } from "@/lib/core/roles";
import { isLoopback } from "./hosts";
import { DEFAULT_MAX_UPLOAD_MB } from "./limits";

export interface ProviderSettings {
  name: string;
  issuer: string;
  clientId: string;
  clientSecret: string;
  /** The role of someone whom the provider knows and no admin has added. Null refuses them. */
  newcomerRole: Role | null;
  /** Takes an email as verified though the provider does not say so. */
  trustEmail: boolean;
}

export interface TeamSettings {
  secret: string;
  publicRead: boolean;
  secondReviewer: boolean;
  provider: ProviderSettings | null;
}

export interface AccessSettings {
  /** The origin at which people reach the server, where it is not the one that it listens on. */
  url: string | null;
  host: string;
  team: TeamSettings | null;
  allowNoSignIn: boolean;
  trustProxy: boolean;
  maxUploadMb: number;
}

export interface AccessFlags {
  host?: string;
  url?: string;
  team?: boolean;
  publicRead?: boolean;
  secondReviewer?: boolean;
  allowNoSignIn?: boolean;
}

type Env = Record<string, string | undefined>;

const MIN_SECRET_LENGTH = 32;

function switchedOn(env: Env, name: string): boolean {
  const text = env[name]?.trim().toLowerCase() ?? "";
  if (["", "0", "false", "no", "off"].includes(text)) return false;
  return ["1", "true", "yes", "on"].includes(text) || refuse(`${name} must be 1 or 0, not "${text}".`);
}

/** A server's address: a scheme, a host and perhaps a port. */
export function parseOrigin(text: string, what: string): string {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  return refuse(`${what} must be an address with no path or password, such as https://rotmap.example.org.`);
}

function providerIn(env: Env): ProviderSettings | null {
  const given = Object.keys(env).find((name) => name.startsWith("ROTMAP_OIDC_") && env[name]);
  if (!given) return null;
  const needed = (name: string) => env[name] || refuse(`${given} is set, so ${name} is needed too.`);
  const issuer = URL.parse(needed("ROTMAP_OIDC_ISSUER"));
  if (issuer?.protocol !== "https:" && !(issuer?.protocol === "http:" && isLoopback(issuer.hostname)))
    refuse("ROTMAP_OIDC_ISSUER must be an https:// address.");
  const role = env.ROTMAP_OIDC_ROLE || null;
  if (role !== null && role !== "viewer" && role !== "reviewer")
    refuse(`ROTMAP_OIDC_ROLE must be viewer or reviewer, not "${role}".`);
  return {
    name: env.ROTMAP_OIDC_NAME || "single sign-on",
    issuer: issuer.href.replace(/\/(\.well-known\/openid-configuration)?$/, ""),
    clientId: needed("ROTMAP_OIDC_CLIENT_ID"),
    clientSecret: needed("ROTMAP_OIDC_CLIENT_SECRET"),
    newcomerRole: role,
    trustEmail: switchedOn(env, "ROTMAP_OIDC_TRUST_EMAIL"),
  };
}

function teamIn(flags: AccessFlags, env: Env): TeamSettings | null {
  const options = {
    publicRead: flags.publicRead ?? switchedOn(env, "ROTMAP_PUBLIC_READ"),
    secondReviewer: flags.secondReviewer ?? switchedOn(env, "ROTMAP_SECOND_REVIEWER"),
    provider: providerIn(env),
  };
  if (!(flags.team ?? switchedOn(env, "ROTMAP_TEAM"))) {
    // Whoever set one of these believes that the server has sign-in.
    const idle = { "--public-read": options.publicRead, "--second-reviewer": options.secondReviewer };
    const name = options.provider ? "ROTMAP_OIDC_ISSUER" : Object.entries(idle).find(([, on]) => on)?.[0];
    return name ? refuse(`${name} needs sign-in. Add --team, or set ROTMAP_TEAM=1.`) : null;
  }
  const secret = env.ROTMAP_SECRET ?? "";
  if (secret.length < MIN_SECRET_LENGTH)
    refuse(`Sign-in needs ROTMAP_SECRET, of ${MIN_SECRET_LENGTH} characters or more. Make one: openssl rand -hex 32`);
  return { secret, ...options };
}

/** Flags come before the environment. Refuses whatever would serve other machines without sign-in unawares. */
export function accessSettings(flags: AccessFlags, env: Env): AccessSettings {
  // To Node an empty host means every interface.
  const host = flags.host || "127.0.0.1";
  const given = flags.url || env.ROTMAP_URL;
  const url = given ? parseOrigin(given, "--url (ROTMAP_URL)") : null;
  const team = teamIn(flags, env);
  const allowNoSignIn = flags.allowNoSignIn ?? false;
  const beyond = !isLoopback(host) ? host : url !== null && !isLoopback(new URL(url).hostname) ? url : null;
  if (beyond !== null && !team && !allowNoSignIn) {
    refuse(
      `Serving at ${beyond} with no sign-in would let anyone who reaches it change or delete every study. ` +
        "Add --team for sign-in, or --allow-no-sign-in if that is what you want.",
    );
  }
  const trustProxy = switchedOn(env, "ROTMAP_TRUST_PROXY");
  if (trustProxy && !team && !allowNoSignIn)
    refuse(
      "ROTMAP_TRUST_PROXY says that a proxy serves this to others. Add --team for sign-in, or --allow-no-sign-in.",
    );
  if (team && beyond !== null && url === null)
    refuse("Sign-in needs the address that people will use. Give --url or ROTMAP_URL.");
  const limit = env.ROTMAP_MAX_UPLOAD_MB || String(DEFAULT_MAX_UPLOAD_MB);
  if (!/^[1-9]\d{0,8}$/.test(limit)) refuse(`ROTMAP_MAX_UPLOAD_MB must be a whole number above 0, not "${limit}".`);
  return { url, host, team, allowNoSignIn, trustProxy, maxUploadMb: +limit };
}
