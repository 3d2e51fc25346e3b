import { notFound } from "next/navigation";
import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { SimilarScreen } from "@/components/review/similar-screen";
import type { TrialDetail } from "@/lib/core/answer";
import { type Namer, namerOf } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import { correctionOf, type Likeness, sameCase, similarParams } from "@/lib/review/review";
import { answersLike } from "@/lib/review/review.service";
import { listNames } from "@/lib/studies/names.service";
import { pageValues } from "@/lib/studies/studies.service";
import { lookUpTrial } from "@/lib/trials/trials.service";

export const generateMetadata = titled("Answers like this");

function likenessOf(
  { condition, decisions, outcomes, preview }: TrialDetail,
  like: Likeness,
  { label }: Namer,
  probes = [condition.probe],
): string {
  const subject = `Answers to ${probes.some(Boolean) ? "probe " : ""}${probes.map((probe) => label("probe", probe)).join(", ")}`;
  if (like === "text" && outcomes.logged === "error")
    return `${subject} whose call failed, for any reason. This one’s error: “${preview ?? ""}”`;
  if (like === "text")
    return `${subject}, rescored ${outcomes.rescored}, that open nearly as this one does: “${preview ?? ""}”`;
  const decision = decisions.at(-1);
  return decision
    ? `${subject} that the rule “${decision.rule}” decided. Of this one it said: ${decision.reason}.`
    : "No scorer of ours decided this answer.";
}

export default async function SimilarPage(props: StudyPageProps<{ id: string }>) {
  const { db, study, view, query, problems } = await loadView(props, similarParams.names);
  const trial = (await lookUpTrial(db, study, (await props.params).id)) ?? notFound();
  const like = similarParams.read(query, "like", problems);
  const [page, values] = await Promise.all([
    answersLike(db, study, trial, like, view.filters, view.cursor),
    pageValues(db, study, view),
  ]);
  const suggested =
    trial.flags.findLast((flag) => flag.state !== "rejected")?.proposed ?? correctionOf(trial.outcomes[view.verdict]);
  const likeness = displayLine(likenessOf(trial, like, namerOf(await listNames(db, study.id), {}), view.filters.probe));
  return (
    <SimilarScreen
      key={String(query)}
      trialId={trial.id}
      like={like}
      likeness={likeness}
      suggested={suggested}
      same={page.trials.filter((other) => sameCase(trial, other)).map(({ id }) => id)}
      page={page}
      filterable={{ values, problems }}
    />
  );
}
