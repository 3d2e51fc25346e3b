import * as replies from "@/app/api/_http/replies";
import { json, studyRoute } from "@/app/api/_http/route";
import { log } from "@/lib/core/log";
import {
  deleteStudy,
  deletionSchema,
  editStudy,
  purgeDeletedStudies,
  studyEditSchema,
  studySummary,
} from "@/lib/studies/studies.service";

export const GET = studyRoute({ summary: "A study", needs: "read", reply: replies.study }, async ({ db, study }) =>
  json(await studySummary(db, study)),
);

export const PATCH = studyRoute(
  { summary: "Rename or describe a study", needs: "manage", body: studyEditSchema, reply: replies.study },
  async ({ database, db, study, body, author }) => {
    const edited = await editStudy(database, study, await body(), author);
    return json(await studySummary(db, edited));
  },
);

export const DELETE = studyRoute(
  { summary: "Delete a study", needs: "manage", body: deletionSchema, reply: replies.deleted },
  async ({ database, study, body }) => {
    await deleteStudy(database, study, (await body()).confirm);
    // The reply does not wait for this. If it is cut off, the next start finishes it.
    purgeDeletedStudies(database).catch((error: unknown) => log("warn", "A deleted study was not purged", { error }));
    return json({ deleted: study.slug });
  },
);
