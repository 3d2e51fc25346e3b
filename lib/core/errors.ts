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
export const DISK_FULL = "The disk is full. Free at least 32 MB on it, and try again. Nothing that was saved is lost.";

/** From the network, the driver, and Postgres as it stops or starts (SQLSTATE classes 08 and 57P). */
const OUTAGE_CODE =
  /^(E(CONN\w+|PIPE|NOTFOUND|AI_AGAIN|TIMEDOUT|HOSTUNREACH|NETUNREACH)|CONNECT\w+|08\d{3}|57P0[123])$/;

/** From the file system, and from Postgres (SQLSTATE 53100). */
const FULL_CODE = /^(ENOSPC|EDQUOT|53100)$/;

/** The error, and each that led to it. */
function causes(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causes(error.cause)] : [];
}

const hasCode = (error: unknown, code: RegExp) =>
  causes(error).some((each) => "code" in each && code.test(String(each.code)));

/** What to tell people, if the error or one that led to it is a full disk or a lost connection to the database. */
export function outageOf(error: unknown): string | null {
  const told = causes(error).find((each) => isUserError(each) && each.code === "unavailable");
  if (told) return told.message;
  if (hasCode(error, FULL_CODE)) return DISK_FULL;
  return hasCode(error, OUTAGE_CODE) ? OUTAGE : null;
}
