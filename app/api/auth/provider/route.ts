import { z } from "zod";
import { callerOf } from "@/app/api/_http/caller";
import { json, route } from "@/app/api/_http/route";
import { beginAttempt } from "@/lib/access/attempts.service";
import { getAccess } from "@/lib/access/current";
import { returnPath } from "@/lib/access/links";
import { UserError } from "@/lib/core/errors";

const body = z.object({ next: z.string().max(16_000).optional() });

export const POST = route({ summary: "Start to sign in at the provider", needs: "nothing", body }, async (call) => {
  const { db, sessions, address } = callerOf(call);
  const next = returnPath((await call.body()).next);
  if (!getAccess().settings.team?.provider) throw new UserError("not_found", "This server has no sign-in provider.");
  await beginAttempt(db, address);
  const { url, cookies } = await sessions.startAtProvider(next);
  return json({ url }, 200, cookies);
});
