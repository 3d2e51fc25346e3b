import type { Metadata } from "next";
import { loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { JudgeForm } from "@/components/runs/judge-form";
import { ScorersScreen } from "@/components/scoring/scorers-screen";
import { shownDoubts } from "@/lib/core/doubts";
import { PREVIEW_PARAM } from "@/lib/scoring/comparison";
import { findScorer } from "@/lib/scoring/registry";
import { scorerOverview } from "@/lib/scoring/scorers.service";
import { studyNamer } from "@/lib/studies/names.service";
import { pageValues } from "@/lib/studies/studies.service";

export async function generateMetadata(props: StudyPageProps): Promise<Metadata> {
  const { study, query } = await loadView(props, [PREVIEW_PARAM]);
  const previewed = findScorer(query.get(PREVIEW_PARAM) ?? "");
  return { title: `${previewed?.alternativeTo ? `Preview under ${previewed.name}` : "Scorers"} · ${study.slug}` };
}

export default async function ScorersPage(props: StudyPageProps) {
  const { db, study, view, problems, query } = await loadView(props, [PREVIEW_PARAM]);
  const [overview, values] = await Promise.all([scorerOverview(db, study, view), pageValues(db, study, view)]);
  return (
    <ScorersScreen
      {...overview}
      doubts={shownDoubts(overview.doubts, await studyNamer(db, study))}
      JudgeForm={JudgeForm}
      preview={query.get(PREVIEW_PARAM) || null}
      filterable={{ values, problems }}
    />
  );
}
