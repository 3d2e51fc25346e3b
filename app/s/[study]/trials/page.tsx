import type { Metadata } from "next";
import { loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { AnswersScreen } from "@/components/trials/answers-screen";
import { SearchScreen } from "@/components/trials/search-screen";
import { isUserError } from "@/lib/core/errors";
import { namedView, namerOf, viewLabel } from "@/lib/core/labels";
import type { View } from "@/lib/core/view";
import { listNames } from "@/lib/studies/names.service";
import { isLongSearch, prepareSearch } from "@/lib/trials/search.service";
import { answersOf } from "@/lib/trials/trials.service";

export async function generateMetadata(props: StudyPageProps): Promise<Metadata> {
  const { db, study, view } = await loadView(props);
  const namer = namerOf(await listNames(db, study.id), {});
  return { title: `Answers: ${viewLabel(namedView(view, namer))} · ${study.slug}` };
}

/** The API gives longer pages than a browser should be sent. */
const MOST_ROWS = 250;

export default async function AnswersPage(props: StudyPageProps) {
  const { db, study, view: asked, problems } = await loadView(props);
  const view = { ...asked, limit: Math.min(asked.limit, MOST_ROWS) };
  if (view.limit < asked.limit) problems.push(`A page lists at most ${MOST_ROWS} answers. The rest are on the next.`);
  async function screenOf(shown: View, notes: string[]) {
    if (await isLongSearch(db, study, shown)) {
      const { values, notices } = await prepareSearch(db, study, shown);
      return <SearchScreen view={shown} values={values} notices={[...notes, ...notices]} />;
    }
    const { page, values, notices } = await answersOf(db, study, shown);
    return <AnswersScreen page={page} values={values} notices={[...notes, ...notices]} />;
  }
  return screenOf(view, problems).catch((error: unknown) => {
    if (!isUserError(error) || view.cursor === null) throw error;
    const lost = "The link's place in the list could not be read, so the list starts at its top.";
    return screenOf({ ...view, cursor: null }, [...problems, lost]);
  });
}
