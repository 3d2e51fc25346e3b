import { Upload } from "lucide-react";
import type { Metadata } from "next";
import { TopBar } from "@/components/access/top-bar";
import { Allowed } from "@/components/access/viewer";
import { GettingStarted, type ListedStudy, StudyList } from "@/components/studies/study-list";
import { Link } from "@/components/ui/link";
import { getAccess } from "@/lib/access/current";
import { onlyTranscripts } from "@/lib/core/study";
import { findingOf } from "@/lib/findings/summary/summary.service";
import { lastRunOf, shownStudies, studySummary } from "@/lib/studies/studies.service";
import { transcriptsFinding } from "@/lib/transcripts/figures/figures.service";
import { admit } from "./access";

export const metadata: Metadata = { title: { absolute: "Studies · rotmap" } };

export default async function HomePage() {
  const { db } = await admit("read");
  const shown = await Promise.all(
    (await shownStudies(db)).map(async (study) => ({
      study,
      summary: await studySummary(db, study),
      lastRun: await lastRunOf(db, study),
    })),
  );
  // One after another, so that a long list of uncached findings leaves the database to other readers.
  const studies: ListedStudy[] = [];
  for (const { study, summary, lastRun } of shown) {
    const finding = onlyTranscripts(summary) ? transcriptsFinding : findingOf;
    const before = studies.at(-1)?.finding ?? Promise.resolve(null);
    studies.push({ ...summary, lastRun, finding: before.then(() => finding(db, study)).catch(() => null) });
  }
  return (
    <>
      <TopBar />
      <main className="mx-auto max-w-3xl space-y-5 px-4 py-10">
        <section className="space-y-4">
          <div className="space-y-1">
            <div className="flex items-center justify-between gap-3">
              <h1 className="text-xl font-semibold tracking-tight">Studies</h1>
              <Allowed to="import">
                <Link href="/import" className="button button-primary">
                  <Upload /> Import results
                </Link>
              </Allowed>
            </div>
            <p className="text-muted">Does a model get worse as its context grows?</p>
          </div>
          <StudyList studies={studies} />
        </section>
        <Allowed to="import">
          <GettingStarted server={getAccess().sessions && (getAccess().settings.url ?? "URL")} />
        </Allowed>
      </main>
    </>
  );
}
