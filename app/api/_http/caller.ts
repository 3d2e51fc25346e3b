import { requireSessions } from "@/lib/access/current";
import { OWN_HEADERS } from "@/lib/access/links";
import type { Caller } from "@/lib/access/sign-in.service";
import type { Call } from "./route";

export function callerOf({ db, request }: Pick<Call<never>, "db" | "request">): Caller {
  return { db, sessions: requireSessions(), address: request.headers.get(OWN_HEADERS.address) ?? "" };
}
