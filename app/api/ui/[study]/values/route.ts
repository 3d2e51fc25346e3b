import { json, studyRoute } from "@/app/api/_http/route";
import { checkName, oneOf } from "@/lib/core/params";
import { findValues } from "@/lib/studies/studies.service";

export const GET = studyRoute(
  { summary: "Items or seeds, for a filter's menu", needs: "read" },
  async ({ db, study, query }) => {
    const dimension = oneOf(["item", "seed"] as const).parse(query.getAll("of"));
    return json({ values: await findValues(db, study, dimension, checkName(query.get("q") ?? "")) });
  },
);
