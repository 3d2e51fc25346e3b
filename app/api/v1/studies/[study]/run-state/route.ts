import { json, route } from "@/app/api/_http/route";
import { runStateSchema } from "@/lib/runs/run-state";
import { storedRunState } from "@/lib/runs/state.service";

export const GET = route(
  {
    summary: "What a run needs to resume",
    needs: "import",
    query: [{ name: "run", schema: { type: "string" } }],
    reply: runStateSchema,
  },
  async ({ db, params, query }) => json(await storedRunState(db, params.study, query.get("run") ?? undefined)),
);
