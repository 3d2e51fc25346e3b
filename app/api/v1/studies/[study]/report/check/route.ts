import { json, studyRoute } from "@/app/api/_http/route";
import { checkedSchema } from "@/lib/sharing/report/gate";
import { writeReport } from "@/lib/sharing/report/report.service";
import { REPORT_PARAMETERS, reportBodySchema, reportRequest } from "@/lib/sharing/report/request";

/** A report with what it found in one reply, so that the CLI's exit status is about the report that it wrote. */
export const GET = studyRoute(
  { summary: "A report, with what it found", needs: "read", query: REPORT_PARAMETERS, reply: checkedSchema },
  async ({ db, study, query }) => json(await writeReport(db, study, reportRequest(query, study))),
);

export const POST = studyRoute(
  {
    summary: "The same, with the author's conclusion",
    needs: "read",
    query: REPORT_PARAMETERS,
    body: reportBodySchema,
    reply: checkedSchema,
  },
  async ({ db, study, query, body }) =>
    json(await writeReport(db, study, reportRequest(query, study, (await body()).conclusion))),
);
