import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { CurvesScreen } from "@/components/findings/curves-screen";
import { CURVE_PARAMS, CURVES_PER_PAGE } from "@/lib/findings/curve-params";
import { curveOf } from "@/lib/findings/curves";
import { curveCellsOf, findingsOf } from "@/lib/findings/findings.service";
import { viewValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Curves");

export default async function CurvesPage(props: StudyPageProps) {
  const { db, study, view, problems, query } = await loadView(props, CURVE_PARAMS.names);
  const kind = CURVE_PARAMS.read(query, "curve", problems);
  const asked = CURVE_PARAMS.read(query, "page", problems);
  const [findings, values] = await Promise.all([findingsOf(db, study, view), viewValues(db, study, view)]);
  const page = Math.min(asked, Math.ceil(findings.length / CURVES_PER_PAGE) || 1);
  if (page < asked) problems.push(`There is no page ${asked}, so this is the last one.`);
  const shown = findings.slice((page - 1) * CURVES_PER_PAGE, page * CURVES_PER_PAGE);
  const cellsOf = await curveCellsOf(
    db,
    study,
    view,
    shown.map(({ at }) => at),
  );
  const panels = shown.map(({ at, finding }) => ({
    at,
    finding,
    curve: curveOf(kind, cellsOf(at), view.level, values.composition),
  }));
  return (
    <CurvesScreen kind={kind} panels={panels} page={page} total={findings.length} values={values} problems={problems} />
  );
}
