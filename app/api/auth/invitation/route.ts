import { z } from "zod";
import { callerOf } from "@/app/api/_http/caller";
import { json, route } from "@/app/api/_http/route";
import { invitedPerson } from "@/lib/access/sign-in.service";

const body = z.object({ token: z.string() });

export const POST = route({ summary: "Whom an invitation is for", needs: "nothing", body }, async (call) =>
  json(await invitedPerson(callerOf(call), (await call.body()).token)),
);
