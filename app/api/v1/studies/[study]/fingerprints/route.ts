import { fingerprints } from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { knownFingerprints } from "@/lib/import/threads.service";

export const GET = studyRoute(
  { summary: "Fingerprints of the agents' logs that the study has", needs: "import", reply: fingerprints },
  async ({ database, study }) => json({ fingerprints: await knownFingerprints(database.db, study) }),
);
