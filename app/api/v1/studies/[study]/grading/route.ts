import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { gradingSchema } from "@/lib/core/grading";
import { authorSchema } from "@/lib/review/flags.service";
import { gradingOverview } from "@/lib/studies/grading.queries";
import { regrade } from "@/lib/studies/grading.service";
import { importLock } from "@/lib/studies/studies.service";

const changeSchema = gradingSchema.partial().extend({ author: authorSchema.optional() }).strict();

export const GET = studyRoute(
  { summary: "Pass marks, and how empty answers count", needs: "read", reply: replies.grading },
  async ({ db, study }) => json(await gradingOverview(db, study.id)),
);

export const PATCH = studyRoute(
  { summary: "Change the grading", needs: "manage", body: changeSchema, reply: replies.grading },
  async ({ database, db, study, body }) => {
    const { author = null, ...wanted } = await body();
    await database.exclusive(importLock(study.slug), () => regrade(db, study.id, wanted, author));
    return json(await gradingOverview(db, study.id));
  },
);
