import * as replies from "@/app/api/_http/replies";
import { json, route } from "@/app/api/_http/route";
import { mappingSchema } from "@/lib/import/mapping";
import { findMapping, removeMapping, saveMapping } from "@/lib/import/mappings.service";

export const GET = route({ summary: "A saved mapping", needs: "read", reply: mappingSchema }, async ({ db, params }) =>
  json(await findMapping(db, params.name)),
);

export const PUT = route(
  { summary: "Save a mapping", needs: "manage", body: mappingSchema, reply: mappingSchema },
  async ({ db, params, body }) => {
    const mapping = await body();
    await saveMapping(db, params.name, mapping);
    return json(mapping);
  },
);

export const DELETE = route(
  { summary: "Delete a saved mapping", needs: "manage", reply: replies.deleted },
  async ({ db, params }) => {
    await removeMapping(db, params.name);
    return json({ deleted: params.name });
  },
);
