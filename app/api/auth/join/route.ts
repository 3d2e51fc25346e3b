import { z } from "zod";
import { callerOf } from "@/app/api/_http/caller";
import { json, route } from "@/app/api/_http/route";
import { passwordSchema } from "@/lib/access/people";
import { acceptInvitation } from "@/lib/access/sign-in.service";

const body = z.object({ token: z.string(), password: passwordSchema });

export const POST = route({ summary: "Accept an invitation", needs: "nothing", body }, async (call) => {
  const caller = callerOf(call);
  const { token, password } = await call.body();
  return json({}, 200, await acceptInvitation(caller, token, password));
});
