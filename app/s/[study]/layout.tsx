import type { ReactNode } from "react";
import { FollowStudy } from "@/components/studies/follow-study";
import { NamesProvider } from "@/components/studies/names";
import { StudyProvider } from "@/components/studies/study-context";
import { StudyHeader } from "@/components/studies/study-header";
import { listNames, probeTitlesOf } from "@/lib/studies/names.service";
import { studySummary } from "@/lib/studies/studies.service";
import { loadStudy, type StudyPageProps } from "./load";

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
        <NamesProvider names={names} titles={titles}>
          {children}
        </NamesProvider>
      </div>
    </StudyProvider>
  );
}
