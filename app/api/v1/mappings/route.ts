import { z } from "zod";
import { json, route } from "@/app/api/_http/route";
import { mappingSchema } from "@/lib/import/mapping";
import { listMappings } from "@/lib/import/mappings.service";

export const GET = route(
  {
    summary: "The saved mappings",
    needs: "read",
    reply: z.object({ mappings: z.array(z.object({ name: z.string(), mapping: mappingSchema })) }),
  },
  async ({ db }) => json({ mappings: await listMappings(db) }),
);
