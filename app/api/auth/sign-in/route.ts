import { z } from "zod";
import { callerOf } from "@/app/api/_http/caller";
import { json, route } from "@/app/api/_http/route";
import { emailSchema } from "@/lib/access/people";
import { signIn } from "@/lib/access/sign-in.service";

const body = z.object({ email: emailSchema, password: z.string() });

export const POST = route({ summary: "Sign in with a password", needs: "nothing", body }, async (call) => {
  const caller = callerOf(call);
  const { email, password } = await call.body();
  return json({}, 200, await signIn(caller, email, password));
});
