import { z } from "zod";
import { json, route } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";

const reply = z.object({ status: z.literal("ok") });

export const GET = route({ summary: "Whether the database answers", needs: "nothing", reply }, async ({ database }) => {
  const trouble = await database.trouble();
  if (trouble !== null) throw new UserError("unavailable", trouble);
  return json({ status: "ok" });
});
