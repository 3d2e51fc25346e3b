import { countingNumber, PAGE_PARAMETERS, pageOf } from "@/app/api/_http/past-imports";
import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";
import { listFiles } from "@/lib/import/uploads.service";

export const GET = studyRoute(
  { summary: "An upload's files", needs: "read", query: PAGE_PARAMETERS, reply: replies.files },
  async ({ db, study, params, query }) => {
    const files = await listFiles(db, study.id, countingNumber(params.id, "The upload's id"), pageOf(query));
    if (files.total === 0) throw new UserError("not_found", `The study has no upload ${params.id}.`);
    return json(files);
  },
);
