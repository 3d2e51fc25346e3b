import { Upload } from "lucide-react";
import type { Metadata } from "next";
import { TopBar } from "@/components/access/top-bar";
import { Allowed } from "@/components/access/viewer";
import { GettingStarted, StudyList } from "@/components/studies/study-list";
import { Link } from "@/components/ui/link";
import { getAccess } from "@/lib/access/current";
import { listStudies } from "@/lib/studies/studies.service";
import { admit } from "./access";

export const metadata: Metadata = { title: { absolute: "Studies · rotmap" } };

export default async function HomePage() {
  const studies = await listStudies((await admit("read")).db);
  return (
    <>
      <TopBar />
      <main className="mx-auto max-w-3xl space-y-10 px-4 py-10">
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
            <p className="text-muted">
              Does a model get worse as its context grows? Each study maps its accuracy, with exact bounds and the
              answers behind every cell.
            </p>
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
