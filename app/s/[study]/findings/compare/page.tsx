import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { CompareScreen } from "@/components/findings/compare-screen";
import { COMPARE_PARAMS, readSides } from "@/lib/core/compare-url";
import { comparisonOf } from "@/lib/findings/compare/compare.service";
import { shownComparison } from "@/lib/findings/compare/shown";
import { listStudies } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Compare");

export default async function ComparePage(props: StudyPageProps) {
  const { db, study, view, problems, query } = await loadView(props, COMPARE_PARAMS);
  const unread: string[] = [];
  const asked = readSides(query, study, unread);
  const studies = (await listStudies(db)).map(({ slug }) => slug);
  if (asked.with !== null && !studies.includes(asked.with)) unread.push(`There is no study "${asked.with}".`);
  // Sides that cannot be read give way to no comparison at all, never to another one.
  const sides = unread.length > 0 ? { a: {}, b: {}, with: null } : asked;
  const comparison = shownComparison(await comparisonOf(db, study, view, sides), view);
  return <CompareScreen comparison={comparison} studies={studies} problems={[...problems, ...unread]} />;
}
