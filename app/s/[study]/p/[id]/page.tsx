import type { Metadata } from "next";
import { notFound } from "next/navigation";
import { cache } from "react";
import { loadStudy, type StudyPageProps } from "@/app/s/[study]/load";
import { PinScreen } from "@/components/sharing/pin-screen";
import { pinTitle, shownPin } from "@/lib/sharing/pin";
import { lookUpPin } from "@/lib/sharing/pins.service";
import { studyNamer } from "@/lib/studies/names.service";

type Props = StudyPageProps<{ id: string }>;

const loadPin = cache(async (slug: string, id: string) => {
  const { db, study } = await loadStudy(slug);
  return (await lookUpPin(db, study, id)) ?? notFound();
});

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const { study, id } = await params;
  const loaded = await loadStudy(study);
  const { title, description } = pinTitle(study, await loadPin(study, id), await studyNamer(loaded.db, loaded.study));
  return { title, description, openGraph: { title, description } };
}

export default async function PinPage({ params }: Props) {
  const { study, id } = await params;
  return <PinScreen study={study} {...shownPin(study, await loadPin(study, id))} />;
}
