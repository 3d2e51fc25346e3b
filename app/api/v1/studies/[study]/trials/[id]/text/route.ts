import { downloadResponse } from "@/app/api/_http/download";
import { studyRoute } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";
import { oneOf, ownParams } from "@/lib/core/params";
import { TEXT_FIELDS, type TextField, textOf } from "@/lib/trials/shown-trial";
import { requireTrial } from "@/lib/trials/trials.service";

const PARAMS = ownParams<{ of: TextField }>({ of: [oneOf(TEXT_FIELDS), "answer"] });

export const GET = studyRoute(
  { summary: "One of a trial's texts, whole", needs: "read", query: PARAMS.parameters, gives: ["text/plain"] },
  async ({ db, study, params, query }) => {
    const field = PARAMS.require(query, "of");
    const trial = await requireTrial(db, study, params.id);
    const text = textOf(trial, field);
    if (text === null) throw new UserError("not_found", `The trial "${trial.id}" has no ${field}.`);
    return downloadResponse(text, `${trial.simulated ? "simulated-" : ""}${field}-${trial.id}.txt`, "text/plain");
  },
);
