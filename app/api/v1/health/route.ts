import { z } from "zod";
import { json, route } from "@/app/api/_http/route";
import { OUTAGE, UserError } from "@/lib/core/errors";

const reply = z.object({ status: z.literal("ok") });

export const GET = route({ summary: "Whether the database answers", needs: "nothing", reply }, async ({ database }) => {
  if (!(await database.answers())) throw new UserError("unavailable", OUTAGE);
  return json({ status: "ok" });
});
