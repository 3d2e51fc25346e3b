import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { loadStudy, type StudyPageProps } from "@/app/s/[study]/load";
import { TranscriptScreen } from "@/components/transcripts/transcript-screen";
import { displayLine } from "@/lib/core/text";
import { findTranscript, transcriptDetail } from "@/lib/transcripts/figures/figures.service";
import { TRANSCRIPT_NAMES } from "@/lib/transcripts/figures/params";
import { nameOf } from "@/lib/transcripts/figures/words";
import { loadTranscriptView } from "../load";

type Props = StudyPageProps<{ id: string }>;

async function loadLine({ params }: Props) {
  const { study: slug, id } = await params;
  const { db, study } = await loadStudy(slug);
  return (await findTranscript(db, study, id)) ?? notFound();
}

export async function generateMetadata(props: Props): Promise<Metadata> {
  return { title: `${displayLine(nameOf(await loadLine(props)))} · ${(await props.params).study}` };
}

export default async function TranscriptPage(props: Props) {
  const line = await loadLine(props);
  const { db, study, view, problems, safe, choice } = await loadTranscriptView(props, TRANSCRIPT_NAMES);
  const detail = (await transcriptDetail(db, study, line, view, safe)) ?? notFound();
  return (
    <TranscriptScreen study={study.slug} view={view} detail={detail} notices={problems}>
      {choice}
    </TranscriptScreen>
  );
}
