import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { BudgetScreen } from "@/components/findings/budget-screen";
import { BUDGET_PARAMS } from "@/lib/findings/curve-params";
import { findingsOf } from "@/lib/findings/findings.service";
import { compareSeries } from "@/lib/findings/series";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Context budget");

export default async function BudgetPage(props: StudyPageProps) {
  const { db, study, view, problems, query } = await loadView(props, BUDGET_PARAMS.names);
  // The browser reads the windows as they change. Here they are only checked.
  BUDGET_PARAMS.read(query, "window", problems);
  const [findings, values] = await Promise.all([findingsOf(db, study, view), viewValues(db, study, view)]);
  findings.sort((a, b) => compareSeries(a.at, b.at));
  return <BudgetScreen findings={findings} values={values} problems={problems} />;
}
