import { z } from "zod";
import { json, studyRoute } from "@/app/api/_http/route";
import { addFactor, studyFactors } from "@/lib/import/factors/factors.service";
import { factorsOverviewSchema } from "@/lib/import/factors/overview";

const additionSchema = z.strictObject({ factor: z.string().max(1000).describe("COLUMN, or NAME=COLUMN") });

export const GET = studyRoute(
  { summary: "The study's own factors", needs: "read", reply: factorsOverviewSchema },
  async ({ db, study }) => json(await studyFactors(db, study)),
);

export const POST = studyRoute(
  { summary: "Make a column a factor", needs: "manage", body: additionSchema, reply: factorsOverviewSchema },
  async ({ database, study, body, author }) => json(await addFactor(database, study, (await body()).factor, author)),
);
