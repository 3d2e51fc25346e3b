import { setTimeout as sleep } from "node:timers/promises";
import type { BetterAuthOptions } from "better-auth";
import type { GenericOAuthConfig } from "better-auth/plugins/generic-oauth";
import type { Db } from "@/db/connection";
import { credentials, people, sessions, verifications } from "@/db/schema/accounts";
import { UserError } from "@/lib/core/errors";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { randomId } from "@/lib/core/ids";
import { log, withoutParams } from "@/lib/core/log";
import type { Sessions } from "./current";
import { MAX_PASSWORD_LENGTH, SESSION_DAYS } from "./limits";
import { signInLink } from "./links";
import { emailSchema, tidyName } from "./people";
import { personNamed, personWithId } from "./people.queries";
import { hashOf } from "./secrets";
import type { ProviderSettings, TeamSettings } from "./settings";

const PROVIDER_ID = "oidc";

function providerConfig({ issuer, clientId, clientSecret }: ProviderSettings): GenericOAuthConfig {
  return {
    providerId: PROVIDER_ID,
    discoveryUrl: `${issuer}/.well-known/openid-configuration`,
    clientId,
    clientSecret,
    // The method that every provider must support (RFC 6749, 2.3.1).
    authentication: "basic",
    scopes: ["openid", "email", "profile"],
    requireIdTokenVerification: true,
    disableProviderLogout: true,
    // A subject is unique only within its issuer, and the issuer can be changed.
    accountSubject: ({ profile: { sub } }) => (sub ? `${issuer} ${sub}` : ""),
  };
}

interface Claimed {
  id?: string;
  email?: string;
  emailVerified?: boolean;
}

/** Why someone whom the provider has signed in is refused here, as a code that the sign-in page puts into words. */
async function admit(db: Db, provider: ProviderSettings | null, user: Claimed, action: string) {
  if (action !== "create-user")
    return (await personWithId(db, user.id ?? ""))?.status === "disabled" ? { error: "disabled" } : undefined;
  if (!provider?.newcomerRole) return { error: "not_invited" };
  if (!emailSchema.safeParse(user.email).success) return { error: "email_not_found" };
  // Otherwise anyone could take the address of a colleague who has yet to sign in.
  return user.emailVerified || provider.trustEmail ? undefined : { error: "email_not_verified" };
}

/** The name and role of someone who signs in without having been added. Their name must be theirs alone. */
async function newcomer(db: Db, provider: ProviderSettings | null, user: { name: string; email: string }) {
  const own = tidyName(user.name) || user.email;
  const choices = [own, `${own} (${user.email})`].filter((name) => name.length <= MAX_AUTHOR_LENGTH);
  const fields = { role: provider?.newcomerRole, emailVerified: true, image: null };
  for (const name of choices) if (!(await personNamed(db, name))) return { ...fields, name };
  return { ...fields, name: `${own.slice(0, MAX_AUTHOR_LENGTH - 10).toWellFormed()} (${randomId(6)})` };
}

const PROVIDER_PATIENCE_MS = 10_000;
const NO_PROVIDER_TOKENS = { accessToken: null, refreshToken: null, idToken: null };

const unreachable = () =>
  new UserError("unavailable", "The sign-in provider cannot be reached. The server's log has the cause.");

function optionsFor(db: Db, origin: string, { secret, provider }: TeamSettings): BetterAuthOptions {
  return {
    baseURL: origin,
    secret,
    telemetry: { enabled: false },
    // Ours is in `attempts.ts`, and counts by email as well as by address.
    rateLimit: { enabled: false },
    // A browser shares cookies between the ports of a host, where two servers would sign each other's people out.
    advanced: { cookiePrefix: `rotmap-${hashOf(origin).slice(0, 6)}`, ipAddress: { disableIpTracking: true } },
    logger: {
      level: "error",
      log: (_level, message, ...rest: unknown[]) =>
        log("warn", withoutParams(message), { error: rest.find((each) => each instanceof Error) }),
    },
    onAPIError: { errorURL: `${origin}/sign-in` },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: MAX_PASSWORD_LENGTH },
    session: { expiresIn: SESSION_DAYS * 86_400, disableSessionRefresh: true },
    account: {
      updateAccountOnSignIn: false,
      accountLinking: { trustedProviders: provider?.trustEmail ? [PROVIDER_ID] : [] },
    },
    user: {
      additionalFields: { role: { type: "string", required: false, input: false } },
      validateUserInfo: ({ user, source }) => admit(db, provider, user, source.action),
    },
    databaseHooks: {
      user: { create: { before: async (user) => ({ data: await newcomer(db, provider, user) }) } },
      account: { create: { before: () => Promise.resolve({ data: NO_PROVIDER_TOKENS }) } },
      session: {
        create: {
          before: async ({ userId }) => (await personWithId(db, userId))?.status !== "disabled",
          after: ({ userId }) => {
            log("info", "Signed in", { person: userId });
            return Promise.resolve();
          },
        },
      },
    },
  };
}

/** Better Auth, behind our own routes: of its endpoints only the provider's callback can be reached from outside. */
export async function openSessions(db: Db, origin: string, team: TeamSettings): Promise<Sessions> {
  // Loaded here, since local mode and the other commands do without it.
  const [{ betterAuth }, { drizzleAdapter }, { genericOAuth }, { isAPIError }] = await Promise.all([
    import("better-auth/minimal"),
    import("better-auth/adapters/drizzle"),
    import("better-auth/plugins/generic-oauth"),
    import("better-auth/api"),
  ]);
  // The option alone does not outrank this variable.
  delete process.env.BETTER_AUTH_TELEMETRY;
  const schema = { user: people, account: credentials, session: sessions, verification: verifications };
  const options = { ...optionsFor(db, origin, team), database: drizzleAdapter(db, { provider: "pg", schema }) };
  const auth = betterAuth(options);
  const context = await auth.$context;

  // Better Auth asks the provider about itself as it starts, with no time limit. So the provider has an instance of its
  // own, made when it is first needed, and one that hangs holds up neither the server nor sign-in by password.
  let withProvider: typeof auth | undefined;
  async function reachProvider() {
    const plugins = team.provider ? [genericOAuth({ config: [providerConfig(team.provider)] })] : [];
    const made = (withProvider ??= betterAuth<typeof options>({ ...options, plugins }));
    if (await Promise.race([made.$context, sleep(PROVIDER_PATIENCE_MS, null, { ref: false })])) return made;
    withProvider = undefined;
    log("warn", "The sign-in provider does not answer");
    throw unreachable();
  }

  /** Null where Better Auth refuses, as opposed to failing. */
  const unlessRefused = <T>(call: Promise<T>) =>
    call.catch((error: unknown) => {
      if (isAPIError(error) && error.statusCode < 500) return null;
      throw error;
    });

  return {
    async personOf(headers) {
      const session = await auth.api.getSession({ headers });
      const person = session && (await personWithId(db, session.user.id));
      if (!person) return null;
      const { status, ...identity } = person;
      return status === "disabled" ? null : identity;
    },
    async signIn(email, password) {
      const reply = await unlessRefused(auth.api.signInEmail({ body: { email, password }, returnHeaders: true }));
      return reply?.headers.getSetCookie() ?? null;
    },
    signOut: async (headers) => (await auth.api.signOut({ headers, returnHeaders: true })).headers.getSetCookie(),
    hashPassword: (password) => context.password.hash(password),
    async startAtProvider(next) {
      const body = { provider: PROVIDER_ID, callbackURL: origin + next, errorCallbackURL: origin + signInLink(next) };
      const reply = await unlessRefused((await reachProvider()).api.signInSocial({ body, returnHeaders: true }));
      if (reply?.response.url) return { url: reply.response.url, cookies: reply.headers.getSetCookie() };
      throw unreachable();
    },
    finishAtProvider: async (query, headers) =>
      (await reachProvider()).handler(
        new Request(`${origin}/api/auth/callback/${PROVIDER_ID}?${query.toString()}`, { headers }),
      ),
  };
}
