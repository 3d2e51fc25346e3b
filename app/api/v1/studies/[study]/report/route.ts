import { type Call, studyRoute } from "@/app/api/_http/route";
import type { Study } from "@/lib/core/study";
import { FORMATS } from "@/lib/sharing/report/formats";
import { writeReport } from "@/lib/sharing/report/report.service";
import { REPORT_PARAMETERS, reportBodySchema, reportRequest } from "@/lib/sharing/report/request";

const SPEC = { query: REPORT_PARAMETERS, gives: [...new Set(Object.values(FORMATS).map(({ type }) => type))] };

async function respond({ db, study, query }: Pick<Call<never>, "db" | "query"> & { study: Study }, conclusion = "") {
  const request = reportRequest(query, study, conclusion);
  const { text } = await writeReport(db, study, request);
  const { type, extension } = FORMATS[request.format];
  // The server's policy would stop a bundle's script, so it is saved and not shown.
  const [disposition, name] = request.format === "bundle" ? ["attachment", "bundle"] : ["inline", "report"];
  return new Response(text, {
    headers: {
      "content-type": `${type}; charset=utf-8`,
      "content-disposition": `${disposition}; filename="${study.slug}-${name}.${extension}"`,
      "cache-control": "no-store",
    },
  });
}

export const GET = studyRoute({ ...SPEC, summary: "The findings as a document", needs: "read" }, (call) =>
  respond(call),
);

export const POST = studyRoute(
  { ...SPEC, summary: "The same document, with the author's conclusion", needs: "read", body: reportBodySchema },
  async (call) => respond(call, (await call.body()).conclusion),
);
