import { studyRoute } from "@/app/api/_http/route";
import { choice } from "@/lib/core/params";
import { requireView, VIEW_PARAMETERS } from "@/lib/core/url";
import { exportView, VIEW_FORMATS } from "@/lib/sharing/figures.service";

export const GET = studyRoute(
  {
    summary: "A view's cells as a file",
    needs: "read",
    query: [...VIEW_PARAMETERS, choice("format", VIEW_FORMATS)],
    gives: ["text/csv", "application/json", "image/svg+xml"],
  },
  async ({ db, study, query }) => {
    const { name, type, text } = await exportView(
      db,
      study,
      requireView(query, study, ["format"]),
      query.get("format") ?? "csv",
    );
    return new Response(text, {
      headers: {
        "content-type": `${type}; charset=utf-8`,
        "content-disposition": `attachment; filename="${name}"`,
        "cache-control": "no-store",
      },
    });
  },
);
