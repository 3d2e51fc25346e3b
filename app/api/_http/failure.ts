import { ERROR_STATUS, isOutage, isUserError, OUTAGE } from "@/lib/core/errors";
import { log } from "@/lib/core/log";

export function describeFailure(
  error: unknown,
  forPage = false,
): { status: number; error: { code: string; message: string } } {
  if (isUserError(error))
    return {
      status: ERROR_STATUS[error.code],
      error: { code: error.code, message: forPage ? error.onPage : error.message },
    };
  if (isOutage(error)) {
    log("warn", "A request lost the database", { error });
    return { status: ERROR_STATUS.unavailable, error: { code: "unavailable", message: OUTAGE } };
  }
  log("error", "A request failed", { error });
  return { status: 500, error: { code: "internal", message: "The request failed. The server's log has the cause." } };
}
