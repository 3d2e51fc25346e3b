import { type ReactNode, Suspense } from "react";
import { JudgeWarning } from "@/components/runs/judge-warning";
import { RegressionWarning } from "@/components/runs/regression-warning";
import { FollowStudy } from "@/components/studies/follow-study";
import { NamesProvider } from "@/components/studies/names";
import { StudyProvider } from "@/components/studies/study-context";
import { StudyHeader } from "@/components/studies/study-header";
import { latestCheck } from "@/lib/runs/check/check.service";
import { awaitingJudge } from "@/lib/runs/judge/judge.service";
import { listNames, probeTitlesOf } from "@/lib/studies/names.service";
import { studySummary } from "@/lib/studies/studies.service";
import { loadStudy, type StudyPageProps } from "./load";

/** It streams in, so that a page does not wait for the latest runs to be counted. */
async function LatestRunWarning({ slug }: { slug: string }) {
  const { db, study } = await loadStudy(slug);
  // One run cannot be a regression.
  const check = await latestCheck(db, study, 2);
  return check?.status === "failed" && <RegressionWarning sentence={check.sentence} link={check.link} />;
}

async function WaitingForJudge({ slug }: { slug: string }) {
  const { db, study } = await loadStudy(slug);
  return <JudgeWarning slug={slug} probes={await awaitingJudge(db, study)} />;
}

export default async function StudyLayout({
  params,
  children,
}: Pick<StudyPageProps, "params"> & { children: ReactNode }) {
  const { db, study } = await loadStudy((await params).study);
  const [summary, names, titles] = await Promise.all([
    studySummary(db, study),
    listNames(db, study.id),
    probeTitlesOf(db, study),
  ]);
  return (
    <StudyProvider study={summary}>
      <div className="flex min-h-dvh flex-col lg:has-[[data-fills-screen]]:h-dvh">
        <StudyHeader />
        <FollowStudy />
        <Suspense>
          <LatestRunWarning slug={study.slug} />
          <WaitingForJudge slug={study.slug} />
        </Suspense>
        <NamesProvider names={names} titles={titles}>
          {children}
        </NamesProvider>
      </div>
    </StudyProvider>
  );
}
