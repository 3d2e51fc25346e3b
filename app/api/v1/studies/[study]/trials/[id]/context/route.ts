import { downloadResponse } from "@/app/api/_http/download";
import { json, studyRoute } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";
import { choice } from "@/lib/core/params";
import { storedContext } from "@/lib/runs/viewer/context.service";
import { requireTrial } from "@/lib/trials/trials.service";

export const GET = studyRoute(
  {
    summary: "A trial's prompt",
    needs: "read",
    query: [choice("format", ["json", "text"])],
    gives: ["application/json", "text/plain"],
  },
  async ({ db, study, params, query }) => {
    const format = query.get("format") ?? "json";
    if (format !== "json" && format !== "text")
      throw new UserError("invalid", `The format "${format}" is not known. Use json or text.`);
    const trial = await requireTrial(db, study, params.id);
    const context = await storedContext(db, study, trial);
    if (format === "json") return json({ ...context, simulated: trial.simulated });
    if (!("text" in context))
      throw new UserError(context.status === "none" ? "not_found" : "conflict", context.message);
    // The bytes must stay exact, so the file's name carries what the page says beside them.
    const doubt = (context.status === "partial" || context.status === "unverified") && context.status;
    const name = [trial.simulated && "simulated", "context", trial.id, doubt].filter(Boolean).join("-");
    return downloadResponse(context.text, `${name}.txt`, "text/plain");
  },
);
