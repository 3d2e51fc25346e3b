import type { loadView } from "@/app/s/[study]/load";
import type { TrialSummary } from "@/lib/core/answer";
import { parseView, printView } from "@/lib/core/url";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { AUDIT_PARAMS, drawOf } from "@/lib/review/audit";
import { drawSample } from "@/lib/review/audit.service";
import { flaggedAround } from "@/lib/review/flags.service";
import { queueParams, similarParams } from "@/lib/review/review";
import { answersLike } from "@/lib/review/review.service";
import { viewValues } from "@/lib/studies/studies.service";
import { answerParams, type List, type Neighbours, neighboursAmong, type Origin } from "@/lib/trials/origin";
import { cellView } from "@/lib/trials/trial";
import { answersAround, lookUpTrial } from "@/lib/trials/trials.service";

type Loaded = Awaited<ReturnType<typeof loadView>>;

/** The ids before and after this one in the list. A review page's list is read from that page's own query. */
async function neighboursIn({ db, study }: Loaded, { view, from }: List, id: string): Promise<Neighbours> {
  if (from === null || from.page === "trials") return answersAround(db, study, view, id);
  const query = new URLSearchParams(from.query);
  const viewBeside = (own: string[]) => parseView(query, study, own).view;
  if (from.page === "similar") {
    const model = await lookUpTrial(db, study, from.trialId);
    const like = similarParams.read(query, "like");
    const { filters, cursor } = viewBeside(similarParams.names);
    const alike = model && (await answersLike(db, study, model, like, filters, cursor));
    return neighboursAmong(alike?.trials.map((trial) => trial.id) ?? [], id);
  }
  if (from.page === "review") {
    if (queueParams.read(query, "list") === "suggested") return answersAround(db, study, view, id);
    const asked = { state: queueParams.read(query, "state"), author: queueParams.read(query, "author") };
    return flaggedAround(db, study, { ...asked, filters: viewBeside(queueParams.names).filters }, id);
  }
  const entries = await drawSample(db, study, drawOf(viewBeside(AUDIT_PARAMS), query));
  return neighboursAmong(
    entries.map(({ trial }) => trial.id),
    id,
  );
}

/** The answer's cell, and the list that the reader came from. A link that names no list gets that cell's. */
export async function listAround(loaded: Loaded, trial: TrialSummary) {
  const { db, study, view, query } = loaded;
  const cell = cellView(trial.condition, view, await viewValues(db, study, view));
  const named = answerParams.read(query, "from");
  const bare = named === null && printView({ ...view, verdict: DEFAULT_VIEW.verdict }) === "";
  const from: Origin | null = named ?? (bare || view.cell ? null : { page: "trials" });
  const list = { view: bare ? cell : view, from };
  return { cell, list, neighbours: await neighboursIn(loaded, list, trial.id) };
}
