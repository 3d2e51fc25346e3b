import { json, studyRoute } from "@/app/api/_http/route";
import { checkName, oneOf } from "@/lib/core/params";
import { dimensionsOf } from "@/lib/core/url";
import { studyNamer } from "@/lib/studies/names.service";
import { findValues } from "@/lib/studies/studies.service";

export const GET = studyRoute(
  { summary: "A factor's values, for a menu", needs: "read" },
  async ({ db, study, query }) => {
    const dimension = oneOf(dimensionsOf(study)).parse(query.getAll("of"));
    const { label } = await studyNamer(db, study);
    return json({ values: await findValues(db, study, dimension, checkName(query.get("q") ?? ""), label) });
  },
);
