import { z } from "zod";
import { json, studyRoute } from "@/app/api/_http/route";
import { getAccess } from "@/lib/access/current";
import { announceRun } from "@/lib/runs/check/announce.service";
import { DEFAULT_CHECK } from "@/lib/runs/check/check";
import { checkRun } from "@/lib/runs/check/check.service";

const named = z.strictObject({ run: z.string() });

export const POST = studyRoute(
  { summary: "Say that a run has ended, for the webhook", needs: "import", body: named, reply: named },
  async ({ db, study, body }) => {
    const { run } = await checkRun(db, study, { ...DEFAULT_CHECK, ...(await body()) });
    await announceRun(db, study.slug, run, getAccess().settings.url);
    return json({ run });
  },
);
