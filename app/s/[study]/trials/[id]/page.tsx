import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache } from "react";
import { loadStudy, loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { TrialFlags } from "@/components/review/trial-flags";
import { LoadedContext } from "@/components/runs/context-viewer";
import { TrialScreen } from "@/components/trials/trial-screen";
import { Section } from "@/components/ui/facts";
import { coordinatesLabel } from "@/lib/core/labels";
import { apiLink } from "@/lib/core/links";
import { promptSource } from "@/lib/runs/viewer/messages";
import { NO_PROMPT } from "@/lib/runs/viewer/types";
import { trialCoordinates } from "@/lib/trials/trial";
import { listAround, lookUpTrial } from "@/lib/trials/trials.service";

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
  const { list, neighbours } = await listAround(db, study, trial, view, query.size === 0);
  return (
    <TrialScreen
      key={trial.id}
      study={study.slug}
      trial={trial}
      list={list}
      neighbours={neighbours}
      flags={<TrialFlags trialId={trial.id} reviewed={trial.outcomes.reviewed} flags={trial.flags} />}
      context={
        promptSource(trial) ? (
          <Section title="Context">
            <LoadedContext url={apiLink(study.slug, `trials/${trial.id}/context`)} />
          </Section>
        ) : (
          <p className="text-xs text-muted">{NO_PROMPT}</p>
        )
      }
    />
  );
}
