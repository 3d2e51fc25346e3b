import { fingerprints } from "@/app/api/_http/replies";
import { json, route } from "@/app/api/_http/route";
import { knownFingerprints } from "@/lib/import/threads.service";

export const GET = route(
  { summary: "Fingerprints of the agents' logs that a study has", needs: "import", reply: fingerprints },
  async ({ database, params }) => json({ fingerprints: await knownFingerprints(database.db, params.study) }),
);
