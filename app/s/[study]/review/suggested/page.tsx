import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { SuggestedScreen } from "@/components/review/suggested-screen";
import { suggestionsFor } from "@/lib/review/review.service";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("What to read");

export default async function SuggestedPage(props: StudyPageProps) {
  const { db, study, view, problems } = await loadView(props);
  const values = await viewValues(db, study, view);
  return (
    <SuggestedScreen
      suggestions={await suggestionsFor(db, study, view.filters, values.mode)}
      filterable={{ values, problems }}
    />
  );
}
