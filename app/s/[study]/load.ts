import { notFound } from "next/navigation";
import { cache } from "react";
import { admit } from "@/app/access";
import { parseView } from "@/lib/core/url";
import { lookUpStudy } from "@/lib/studies/studies.service";

export interface StudyPageProps<Params = object> {
  params: Promise<{ study: string } & Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** Once for each request, however many of the layout, the page and its title ask. */
export const loadStudy = cache(async (slug: string) => {
  const { db } = await admit("read");
  return { db, study: (await lookUpStudy(db, slug)) ?? notFound() };
});

export async function loadQuery({ searchParams }: StudyPageProps): Promise<URLSearchParams> {
  const entries = Object.entries(await searchParams);
  return new URLSearchParams(entries.flatMap(([name, texts = []]) => [texts].flat().map((text) => [name, text])));
}

/** The study and the view that a page's URL names. `ownParams` are the page's own, and are left in `query`. */
export async function loadView(props: StudyPageProps, ownParams?: readonly string[]) {
  const query = await loadQuery(props);
  const { db, study } = await loadStudy((await props.params).study);
  return { db, study, ...parseView(query, study, ownParams), query };
}

/** The `generateMetadata` of a page whose title is its name and the study's. */
export function titled(name: string) {
  return async ({ params }: StudyPageProps) => ({ title: `${name} · ${(await params).study}` });
}
