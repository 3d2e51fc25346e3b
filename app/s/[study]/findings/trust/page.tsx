import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { FindingsFrame } from "@/components/findings/findings-frame";
import { TrustScreen } from "@/components/findings/trust-screen";
import { trustOf } from "@/lib/findings/trust/trust.service";
import { viewValues } from "@/lib/studies/studies.service";

const TITLE = "Can it be trusted?";

export const generateMetadata = titled(TITLE);

export default async function TrustPage(props: StudyPageProps) {
  const { db, study, view, problems } = await loadView(props);
  const [trust, values] = await Promise.all([trustOf(db, study, view), viewValues(db, study, view)]);
  return (
    <FindingsFrame title={TITLE} values={values} problems={problems}>
      <TrustScreen trust={trust} />
    </FindingsFrame>
  );
}
