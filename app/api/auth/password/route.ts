import { z } from "zod";
import { callerOf } from "@/app/api/_http/caller";
import { json, route } from "@/app/api/_http/route";
import { passwordSchema } from "@/lib/access/people";
import { changePassword } from "@/lib/access/sign-in.service";
import { UserError } from "@/lib/core/errors";

const body = z.object({ current: z.string(), password: passwordSchema });

export const POST = route({ summary: "Change a password", needs: "read", body }, async (call) => {
  const caller = callerOf(call);
  const { person } = call.visitor;
  if (!person) throw new UserError("unauthenticated", "Sign in first.");
  const { current, password } = await call.body();
  return json({}, 200, await changePassword(caller, person, current, password));
});
