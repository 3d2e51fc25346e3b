import postgres from "postgres";
import { messageOf, OUTAGE, UserError } from "@/lib/core/errors";
import { log } from "@/lib/core/log";

const OLDEST_POSTGRES = 15;
const PROBE_TIMEOUT_SECONDS = 5;
/** One answer stands for this long, so that a busy server asks a few times a second, not once for each request. */
const PROBE_FRESH_MS = 250;

/** Left alone, the driver waits up to 20 s between attempts, and the server would stay down long after Postgres is back. */
export const RECONNECT = { connect_timeout: 10, backoff: () => 0.1 };

/** Checked strictly, because the driver reads a password with an unescaped `/` or `?` as a host, and quotes it. */
export function describeTarget(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (!parsed || !/^postgres(ql)?:\/\//.test(url) || (parsed.pathname + parsed.hash).includes("@")) {
    throw new UserError(
      "invalid",
      "DATABASE_URL must look like postgres://user:password@host:5432/database, with special characters percent-encoded.",
    );
  }
  return parsed.host + parsed.pathname;
}

/** A name with several addresses fails with one error for each, and no message of its own. */
function reasonOf(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join("; ") : messageOf(error);
}

export function checkServer({ version, encoding }: { version: number; encoding: string }): void {
  const major = Math.floor(version / 10_000);
  if (major < OLDEST_POSTGRES) throw new Error(`it is Postgres ${major}, and rotmap needs ${OLDEST_POSTGRES} or later`);
  if (encoding !== "UTF8") throw new Error(`its encoding is ${encoding}, and rotmap needs UTF8`);
}

/** A pool on a Postgres server that has answered and is fit for use. */
export async function connectToServer(url: string): Promise<postgres.Sql> {
  const target = describeTarget(url);
  let client: postgres.Sql | undefined;
  try {
    client = postgres(url, {
      ...RECONNECT,
      connection: { application_name: "rotmap" },
      onnotice: () => undefined,
    });
    const [server] = await client<[{ version: number; encoding: string }]>`
      select current_setting('server_version_num')::int as version, current_setting('server_encoding') as encoding`;
    checkServer(server);
    return client;
  } catch (error) {
    await client?.end({ timeout: 0 });
    throw new UserError("unavailable", `Cannot use the database at ${target} (DATABASE_URL): ${reasonOf(error)}`);
  }
}

/** Asks whether the server answers, on a connection of its own, since a busy pool is no outage. */
export function probe(url: string) {
  const limits = { connect_timeout: PROBE_TIMEOUT_SECONDS, query_timeout: PROBE_TIMEOUT_SECONDS, cancel_timeout: 1 };
  const client = postgres(url, { ...RECONNECT, ...limits, max: 1, fetch_types: false, onnotice: () => undefined });
  let latest: Promise<string | null> | undefined;
  let up = true;
  async function ask(): Promise<string | null> {
    const failure = await client`select`.then(() => null, reasonOf);
    if (up && failure !== null) log("error", "The database is not answering", { cause: failure });
    if (!up && failure === null) log("warn", "The database is back");
    setTimeout(() => (latest = undefined), PROBE_FRESH_MS).unref();
    up = failure === null;
    return up ? null : OUTAGE;
  }
  return { outage: () => (latest ??= ask()), close: () => client.end({ timeout: 0 }) };
}
