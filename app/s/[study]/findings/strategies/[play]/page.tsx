import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache } from "react";
import { loadQuery, loadStudy, type StudyPageProps } from "@/app/s/[study]/load";
import { PlayScreen } from "@/components/runs/play-screen";
import { oneOf, optional, ownParams, unknownParams, wholeNumber } from "@/lib/core/params";
import { DEFAULT_VERDICT, type Verdict, VERDICTS } from "@/lib/core/trial";
import { findPlay } from "@/lib/runs/episodes/plays.service";

type Props = StudyPageProps<{ play: string }>;

const PARAMS = ownParams<{ turn: number | null; verdict: Verdict }>({
  turn: [optional(wholeNumber(1, 1e6)), null],
  verdict: [oneOf(VERDICTS), DEFAULT_VERDICT],
});

const loadPlay = cache(async (slug: string, key: string, verdict: Verdict) => {
  const { db, study } = await loadStudy(slug);
  return { study: study.slug, play: (await findPlay(db, study, key, verdict)) ?? notFound() };
});

export async function generateMetadata(props: Props): Promise<Metadata> {
  const { study: slug, play: key } = await props.params;
  const { study, play } = await loadPlay(slug, key, PARAMS.read(await loadQuery(props), "verdict"));
  return { title: `${play.title} · ${study}` };
}

export default async function PlayPage(props: Props) {
  const { study: slug, play: key } = await props.params;
  const query = await loadQuery(props);
  const problems = unknownParams(query, PARAMS.names, "an episode");
  const view = { turn: PARAMS.read(query, "turn", problems), verdict: PARAMS.read(query, "verdict", problems) };
  return <PlayScreen {...await loadPlay(slug, key, view.verdict)} playKey={key} view={view} problems={problems} />;
}
