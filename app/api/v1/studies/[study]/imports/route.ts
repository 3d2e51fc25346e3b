import { NDJSON, progressResponse, wantsProgress } from "@/app/api/_http/progress";
import { json, route } from "@/app/api/_http/route";
import { IMPORT_PARAMETERS, receiveUpload } from "@/app/api/_http/upload";
import { getAccess } from "@/lib/access/current";
import { may } from "@/lib/access/visitor";
import { ERROR_STATUS } from "@/lib/core/errors";
import { checkSlug } from "@/lib/core/study";
import { importFiles } from "@/lib/import/import.service";
import { importFailure, type ImportProgress, importReportSchema, transcriptsText } from "@/lib/import/report";
import { announceImport } from "@/lib/runs/check/announce.service";

export const POST = route(
  {
    summary: "Import files",
    needs: "import",
    query: IMPORT_PARAMETERS,
    takes: ["application/octet-stream", "multipart/form-data"],
    reply: importReportSchema,
    gives: [NDJSON],
    statuses: [200, 201],
  },
  async ({ database, params, request, query, visitor, author }) => {
    checkSlug(params.study);
    const { files, options, discard } = await receiveUpload(request, query, visitor);
    const asked = { slug: params.study, files, options, author, addsOnly: !may(visitor, "manage") };
    async function run(onProgress?: (progress: ImportProgress) => void) {
      const imported = await importFiles(database, { ...asked, onProgress }).finally(discard);
      await announceImport(database.db, imported, options, getAccess().settings.url);
      return imported;
    }
    if (wantsProgress(request)) return progressResponse(run);

    const report = await run();
    const message = importFailure(report);
    if (message !== null) return json({ error: { code: "unreadable", message }, ...report }, ERROR_STATUS.unreadable);
    const grew = report.added > 0 || (!report.dryRun && transcriptsText(report.files) !== null);
    return json(report, grew ? 201 : 200);
  },
);
