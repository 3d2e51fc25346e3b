import { z } from "zod";
import * as replies from "@/app/api/_http/replies";
import { json, route } from "@/app/api/_http/route";
import { listStudies } from "@/lib/studies/studies.service";

export const GET = route(
  { summary: "The studies", needs: "read", reply: z.object({ studies: z.array(replies.study) }) },
  async ({ db }) => json({ studies: await listStudies(db) }),
);
