import { loadStudy, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { Allowed } from "@/components/access/viewer";
import { Importer } from "@/components/import/importer";
import { PastImports } from "@/components/import/past-imports";
import { DeleteStudy } from "@/components/studies/delete-study";
import { DisplayNames } from "@/components/studies/display-names";
import { GradingSettings } from "@/components/studies/grading-settings";
import { StudyDetails } from "@/components/studies/study-details";
import { listUploads } from "@/lib/import/uploads.service";
import { studyValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Data");

export default async function DataPage({ params }: StudyPageProps) {
  const { db, study } = await loadStudy((await params).study);
  const [uploads, { model, probe }] = await Promise.all([listUploads(db, study.id, 1), studyValues(db, study)]);
  return (
    <main className="mx-auto w-full max-w-5xl space-y-10 px-4 py-6">
      <h1 className="sr-only">Data of {study.title ?? study.slug}</h1>
      <Allowed to="import" or="add files or change this study">
        <Importer study={study.slug} />
      </Allowed>
      <GradingSettings />
      <PastImports firstPage={uploads} sequence={study.sequence} />
      <Allowed to="manage">
        <DisplayNames values={{ model, probe }} />
        <StudyDetails />
        <DeleteStudy />
      </Allowed>
    </main>
  );
}
