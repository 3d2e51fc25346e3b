import { json, route } from "@/app/api/_http/route";
import { requireSessions } from "@/lib/access/current";

export const POST = route({ summary: "Sign out", needs: "nothing" }, async ({ request }) =>
  json({}, 200, await requireSessions().signOut(request.headers)),
);
