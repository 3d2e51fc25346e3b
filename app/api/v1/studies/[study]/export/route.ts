import { z } from "zod";
import { downloadResponse } from "@/app/api/_http/download";
import { NDJSON } from "@/app/api/_http/progress";
import { studyRoute } from "@/app/api/_http/route";
import { choice } from "@/lib/core/params";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { validate } from "@/lib/core/validate";
import { exportTrials } from "@/lib/sharing/export.service";
import { EXPORT_FORMATS } from "@/lib/trials/trial";

export const GET = studyRoute(
  {
    summary: "Trials with their decisions and flags",
    needs: "read",
    query: [...VIEW_PARAMETERS, choice("format", EXPORT_FORMATS)],
    gives: [NDJSON, "text/csv"],
  },
  async ({ db, study, query }) => {
    const format = validate(z.enum(EXPORT_FORMATS), query.get("format") || "jsonl", "The format");
    const chunks = await exportTrials(db, study, requireView(query, study, ["format"]), format);
    const name = `${study.slug}-trials${format === "flat-csv" ? "-flat.csv" : `.${format}`}`;
    return downloadResponse(chunks, name, format === "jsonl" ? NDJSON : "text/csv");
  },
);
