import { json, route } from "@/app/api/_http/route";
import { invitationSchema, newPersonSchema, peopleSchema } from "@/lib/access/people";
import { addPerson, teamMembers } from "@/lib/access/people.service";

export const GET = route({ summary: "The people", needs: "accounts", reply: peopleSchema }, async ({ db }) =>
  json(await teamMembers(db)),
);

export const POST = route(
  { summary: "Add a person", needs: "accounts", body: newPersonSchema, reply: invitationSchema, statuses: [201] },
  async ({ db, body }) => json(await addPerson(db, await body()), 201),
);
