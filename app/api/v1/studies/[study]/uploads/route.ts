import { PAGE_PARAMETERS, pageOf } from "@/app/api/_http/past-imports";
import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { listUploads } from "@/lib/import/uploads.service";

export const GET = studyRoute(
  { summary: "Past uploads", needs: "read", query: PAGE_PARAMETERS, reply: replies.uploads },
  async ({ db, study, query }) => json(await listUploads(db, study.id, pageOf(query))),
);
