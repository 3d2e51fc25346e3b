import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache } from "react";
import { loadStudy, loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { TrialFlags } from "@/components/review/trial-flags";
import { LoadedContext } from "@/components/runs/context-viewer";
import { TrialScreen } from "@/components/trials/trial-screen";
import { Section } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { coordinatesLabel, namerOf } from "@/lib/core/labels";
import { apiLink, playLink } from "@/lib/core/links";
import { playKey, turnFieldsSchema } from "@/lib/runs/episodes/state";
import { promptSource } from "@/lib/runs/viewer/messages";
import { NO_PROMPT } from "@/lib/runs/viewer/types";
import { causeOf } from "@/lib/scoring/cause";
import { listNames } from "@/lib/studies/names.service";
import { answerParams } from "@/lib/trials/origin";
import { shownTrial } from "@/lib/trials/shown-trial";
import { trialCoordinates } from "@/lib/trials/trial";
import { lookUpTrial } from "@/lib/trials/trials.service";
import { listAround } from "./list-around";

type Props = StudyPageProps<{ id: string }>;

const loadTrial = cache(async (slug: string, id: string) => {
  const { db, study } = await loadStudy(slug);
  return (await lookUpTrial(db, study, id)) ?? notFound();
});

export async function generateMetadata(props: Props): Promise<Metadata> {
  const { db, study, view } = await loadView(props, answerParams.names);
  const { condition, outcomes } = await loadTrial(study.slug, (await props.params).id);
  const { named } = namerOf(await listNames(db, study.id), {});
  const subject = coordinatesLabel(named(trialCoordinates(condition)));
  const title = `Answer, ${outcomes[view.verdict]}: ${subject} · ${study.slug}`;
  const description = `${subject}. Logged ${outcomes.logged}, rescored ${outcomes.rescored}, reviewed ${outcomes.reviewed}.`;
  return { title, description, openGraph: { title, description } };
}

export default async function TrialPage(props: Props) {
  const loaded = await loadView(props, answerParams.names);
  const { study, query } = loaded;
  const trial = await loadTrial(study.slug, (await props.params).id);
  const { cell, list, neighbours } = await listAround(loaded, trial);
  const prompt = promptSource(trial);
  const played = turnFieldsSchema.safeParse(trial.record).data;
  const episode = played && (
    <Link
      href={playLink(study.slug, playKey(played), { turn: played.turn, verdict: list.view.verdict })}
      className="link"
    >
      Turn {played.turn} in its episode
    </Link>
  );
  return (
    <TrialScreen
      key={trial.id}
      study={study.slug}
      trial={shownTrial(trial, causeOf(trial), list.view.q)}
      list={list}
      cell={cell}
      neighbours={neighbours}
      flags={
        <TrialFlags
          trialId={trial.id}
          outcomes={trial.outcomes}
          verdict={list.view.verdict}
          flags={trial.flags}
          answerQuery={String(query)}
        />
      }
      context={
        prompt ? (
          <Section title="Context" action={episode}>
            <LoadedContext
              url={apiLink(study.slug, `trials/${trial.id}/context`)}
              characters={"logged" in prompt ? prompt.logged.text.length : undefined}
            />
          </Section>
        ) : (
          <p className="text-xs text-muted">{NO_PROMPT}</p>
        )
      }
    />
  );
}
