import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { gradingChangeSchema } from "@/lib/core/grading";
import { authorSchema } from "@/lib/review/flags.service";
import { changeStudyGrading, studyGrading } from "@/lib/studies/grading.service";

const changeSchema = gradingChangeSchema.extend({ author: authorSchema.optional() }).strict();

export const GET = studyRoute(
  { summary: "Pass marks, how empty answers count, and own prices", needs: "read", reply: replies.grading },
  async ({ db, study }) => json(await studyGrading(db, study)),
);

export const PATCH = studyRoute(
  { summary: "Change the grading, or a price", needs: "manage", body: changeSchema, reply: replies.grading },
  async ({ database, study, body }) => {
    const { author = null, ...wanted } = await body();
    return json(await changeStudyGrading(database, study, wanted, author));
  },
);
