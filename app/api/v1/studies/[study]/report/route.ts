import { studyRoute } from "@/app/api/_http/route";
import { FORMATS } from "@/lib/sharing/report/formats";
import { writeReport } from "@/lib/sharing/report/report.service";
import { REPORT_PARAMETERS, reportRequest } from "@/lib/sharing/report/request";

export const GET = studyRoute(
  {
    summary: "The findings as a document",
    needs: "read",
    query: REPORT_PARAMETERS,
    gives: Object.values(FORMATS).map(({ type }) => type),
  },
  async ({ db, study, query }) => {
    const request = reportRequest(query, study);
    const { text } = await writeReport(db, study, request);
    const { type, extension } = FORMATS[request.format];
    return new Response(text, {
      headers: {
        "content-type": `${type}; charset=utf-8`,
        "content-disposition": `inline; filename="${study.slug}-report.${extension}"`,
        "cache-control": "no-store",
      },
    });
  },
);
