import { route } from "@/app/api/_http/route";
import { requireSessions } from "@/lib/access/current";

export const GET = route({ summary: "Come back from the provider", needs: "nothing" }, ({ query, request }) =>
  requireSessions().finishAtProvider(query, request.headers),
);
