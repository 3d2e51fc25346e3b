import { json, route } from "@/app/api/_http/route";
import { personEditSchema, personSchema } from "@/lib/access/people";
import { editPerson } from "@/lib/access/people.service";

export const PATCH = route(
  {
    summary: "Change a person's role or email, or disable them",
    needs: "accounts",
    body: personEditSchema,
    reply: personSchema,
  },
  async ({ db, params, body }) => json(await editPerson(db, params.email, await body())),
);
