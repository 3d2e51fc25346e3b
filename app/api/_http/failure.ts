import { ERROR_STATUS, isUserError, outageOf } from "@/lib/core/errors";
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
  const outage = outageOf(error);
  if (outage !== null) {
    log("warn", "A request lost the database or the disk", { error });
    return { status: ERROR_STATUS.unavailable, error: { code: "unavailable", message: outage } };
  }
  log("error", "A request failed", { error });
  return { status: 500, error: { code: "internal", message: "The request failed. The server's log has the cause." } };
}
