import { loadView, type StudyPageProps, titled } from "@/app/s/[study]/load";
import { FindingsFrame } from "@/components/findings/findings-frame";
import { StrategiesScreen } from "@/components/strategies/strategies-screen";
import { EmptyState } from "@/components/ui/empty-state";
import { hasStrategies } from "@/lib/core/study";
import { STRATEGY_PARAMS } from "@/lib/strategies/params";
import { setUpsOf } from "@/lib/strategies/strategies.service";
import { NEVER_POOLED, type WordedSetUp } from "@/lib/strategies/types";
import { NO_EPISODES } from "@/lib/strategies/words";
import { pageValues } from "@/lib/studies/studies.service";

export const generateMetadata = titled("Strategies");

/** The largest gain that a set-up's episodes show, where any comparison beats none. */
const gainOf = ({ ways }: WordedSetUp) =>
  Math.max(
    ...ways.map(({ difference }) => (difference?.finding === "better" ? difference.estimate : difference ? 0 : -1)),
  );

export default async function StrategiesPage(props: StudyPageProps) {
  const { db, study, view, query, problems } = await loadView(props, STRATEGY_PARAMS.names);
  const [setUps, values] = await Promise.all([setUpsOf(db, study, view), pageValues(db, study, view)]);
  const key = STRATEGY_PARAMS.read(query, "setUp", problems);
  const page = STRATEGY_PARAMS.read(query, "page", problems);
  const asked = setUps.find((setUp) => setUp.key === key);
  const chosen = asked ?? setUps.toSorted((a, b) => gainOf(b) - gainOf(a))[0];
  if (key !== null && chosen && !asked) problems.push(`No episode in this view is of "${key}", so another is shown.`);
  return (
    <FindingsFrame
      title="Strategies"
      values={values}
      problems={problems}
      ownParams={STRATEGY_PARAMS.names}
      neverPooled={NEVER_POOLED}
    >
      {chosen ? (
        <StrategiesScreen study={study} view={view} setUps={setUps} chosen={chosen} page={page} />
      ) : (
        <EmptyState title="No episodes">
          <p>{hasStrategies(values) ? "None matches this view. Remove a filter." : NO_EPISODES}</p>
        </EmptyState>
      )}
    </FindingsFrame>
  );
}
