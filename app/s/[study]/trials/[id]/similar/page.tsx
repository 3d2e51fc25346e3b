import { notFound } from "next/navigation";
import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { SimilarScreen } from "@/components/review/similar-screen";
import type { TrialDetail } from "@/lib/core/answer";
import { valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import { type Likeness, similarParams } from "@/lib/review/review";
import { answersLike } from "@/lib/review/review.service";
import { viewValues } from "@/lib/studies/studies.service";
import { lookUpTrial } from "@/lib/trials/trials.service";

export const generateMetadata = titled("Answers like this");

function likenessOf({ condition, decisions, outcomes, preview }: TrialDetail, like: Likeness): string {
  const subject = `Answers to ${condition.probe ? "probe " : ""}${valueLabel("probe", condition.probe)}`;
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
    answersLike(db, study, trial, like, view.filters),
    viewValues(db, study, view),
  ]);
  const suggested =
    trial.flags.findLast((flag) => flag.state !== "rejected")?.proposed ??
    (trial.outcomes.reviewed === "pass" ? "fail" : "pass");
  const likeness = displayLine(likenessOf(trial, like));
  return (
    <SimilarScreen
      key={String(query)}
      trialId={trial.id}
      {...{ like, likeness, suggested, page }}
      filterable={{ values, problems }}
    />
  );
}
