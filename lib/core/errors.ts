export const ERROR_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  unreadable: 422,
  too_many: 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

const BRAND = Symbol.for("rotmap.UserError");

/** A failure that the user can act on. Its message is shown as it is, with no stack trace. */
export class UserError extends Error {
  readonly [BRAND] = true;

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The same for someone in a browser, where the message speaks of requests or tokens. */
    readonly onPage = message,
  ) {
    super(message);
  }
}

/** The CLI and the web app are bundled apart but share a process, so `instanceof` would miss the other's errors. */
export function isUserError(error: unknown): error is UserError {
  return error instanceof Error && BRAND in error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export const OUTAGE = "The database is not answering. Try again in a moment.";

/** From the network, the driver, and Postgres as it stops or starts (SQLSTATE classes 08 and 57P). */
const OUTAGE_CODE =
  /^(E(CONN\w+|PIPE|NOTFOUND|AI_AGAIN|TIMEDOUT|HOSTUNREACH|NETUNREACH)|CONNECT\w+|08\d{3}|57P0[123])$/;

/** Whether the error, or one that led to it, is a lost connection to the database. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return ("code" in error && OUTAGE_CODE.test(String(error.code))) || isOutage(error.cause);
}
