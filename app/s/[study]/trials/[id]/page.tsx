import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache } from "react";
import { loadStudy, loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { TrialScreen } from "@/components/trials/trial-screen";
import { coordinatesLabel } from "@/lib/core/labels";
import { neighboursOf } from "@/lib/trials/list.queries";
import { trialCoordinates } from "@/lib/trials/trial";
import { lookUpTrial } from "@/lib/trials/trials.service";

type Props = StudyPageProps<{ id: string }>;

const loadTrial = cache(async (slug: string, id: string) => {
  const { db, study } = await loadStudy(slug);
  return (await lookUpTrial(db, study, id)) ?? notFound();
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { study, id } = await params;
  const { condition, outcomes } = await loadTrial(study, id);
  const subject = coordinatesLabel(trialCoordinates(condition));
  const title = `Answer, ${outcomes.reviewed}: ${subject} · ${study}`;
  const description = `${subject}. Logged ${outcomes.logged}, rescored ${outcomes.rescored}, reviewed ${outcomes.reviewed}.`;
  return { title, description, openGraph: { title, description } };
}

export default async function TrialPage(props: Props) {
  const { db, study, view, query } = await loadView(props);
  const trial = await loadTrial(study.slug, (await props.params).id);
  // A bare link came from no list, so the keys step through the answer's own cell.
  const list = query.size > 0 ? view : { ...view, cell: trialCoordinates(trial.condition) };
  const neighbours = await neighboursOf(db, study.id, list, trial.id);
  return <TrialScreen key={trial.id} study={study.slug} trial={trial} list={list} neighbours={neighbours} />;
}
