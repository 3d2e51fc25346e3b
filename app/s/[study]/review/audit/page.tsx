import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { AuditResults } from "@/components/review/audit-results";
import { Labelling } from "@/components/review/labelling";
import { AUDIT_PARAMS, drawOf, partParams } from "@/lib/review/audit";
import { auditOf } from "@/lib/review/audit.service";
import { pageValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Audit");

export default async function AuditPage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, AUDIT_PARAMS);
  const asked = drawOf(view, query, problems);
  const part = partParams.read(query, "show", problems);
  const filterable = { values: await pageValues(db, study, view), problems };
  return part === "results" ? (
    <AuditResults asked={asked} audit={await auditOf(db, study, asked)} filterable={filterable} />
  ) : (
    <Labelling key={part} asked={asked} part={part} filterable={filterable} />
  );
}
