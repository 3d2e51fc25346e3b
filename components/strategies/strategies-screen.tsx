import { Notices } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { coordinateEntries, isOwnFactor, MISSING } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import { MOST_VALUES_LISTED, type Study } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import { costPlot, drawnWays, turnPlot } from "@/lib/strategies/plots";
import type { WordedSetUp } from "@/lib/strategies/types";
import { intervalText } from "@/lib/strategies/words";
import { PlayPager, SetUpButton, SetUpChoice, StrategyChart } from "./controls";
import { type AnswersAt, PlaysTable, RetriesTable, SettingsTable, WaysTable } from "./tables";

const PAGE_SIZE = 24;
/** The findings of no more other set-ups than this stand under the chosen one's. */
const MOST_OTHERS = 5;
const MOST_ROWS = 50;

interface Props {
  study: Study;
  view: View;
  setUps: WordedSetUp[];
  chosen: WordedSetUp;
  page: number;
}

function Opening({ setUps, chosen }: Pick<Props, "setUps" | "chosen">) {
  const others = setUps.filter((setUp) => setUp !== chosen);
  const offered = setUps.filter((setUp, index) => index < MOST_VALUES_LISTED || setUp === chosen);
  return (
    <div className="space-y-3">
      {others.length > 0 ? (
        <SetUpChoice names={offered.map(({ key, name }) => [key, name])} chosen={chosen.key} />
      ) : (
        <p className="wrap-anywhere text-muted">{chosen.name}</p>
      )}
      <h2 className="max-w-5xl text-lg leading-snug font-medium tracking-tight wrap-anywhere">
        {chosen.simulated && "Simulated data. "}
        {chosen.sentence}
      </h2>
      {others.length > 0 && (
        <ul aria-label="Other models and settings" className="max-w-5xl space-y-1 wrap-anywhere text-muted">
          {others.slice(0, MOST_OTHERS).map(({ key, name, sentence }) => (
            <li key={key}>
              <SetUpButton setUp={key} name={name} />: {sentence}
            </li>
          ))}
          {others.length > MOST_OTHERS && (
            <li>
              The menu has {plural(offered.length - 1 - MOST_OTHERS, "other")}.
              {offered.length < setUps.length && " Add a filter to find the rest."}
            </li>
          )}
        </ul>
      )}
      <Notices texts={chosen.cautions} />
    </div>
  );
}

export function StrategiesScreen({ study, view, setUps, chosen, page }: Props) {
  const { at, name, sentence, cautions, intervals, plays } = chosen;
  const ways = chosen.ways.slice(0, MOST_ROWS);
  const drawn = drawnWays(chosen.ways);
  const byTurn = turnPlot(drawn);
  const byCost = costPlot(drawn);
  const notes = [`${chosen.simulated ? "Simulated data. " : ""}${name}. Verdict: ${view.verdict}.`, ...cautions];
  const shownPage = Math.min(page, Math.ceil(plays.length / PAGE_SIZE));

  // A setting that is no factor of the study cannot be named in a URL.
  const isNameable = (factor: string) => !isOwnFactor(factor) || study.factors.some((own) => own.name === factor);
  const goesWithoutSaying = (factor: string) =>
    !view.filters[factor] && setUps.every((setUp) => setUp.at[factor] === MISSING);
  const answersAt: AnswersAt = (more) => {
    const named = coordinateEntries({ ...at, ...more }).filter(
      ([factor]) => isNameable(factor) && !goesWithoutSaying(factor),
    );
    const filters = Object.fromEntries(named.map(([factor, value]) => [factor, [value]]));
    return { verdict: view.verdict, filters: { probe: view.filters.probe, ...filters } };
  };

  return (
    <div className="mx-auto w-full max-w-6xl space-y-8 px-4 py-5">
      <Opening setUps={setUps} chosen={chosen} />
      {byTurn && (
        <PageSection
          title="Accuracy by turn"
          about={
            drawn.length < chosen.ways.filter(({ estimate }) => estimate).length &&
            `The charts show the ${drawn.length} strategies that matter most: one long run, and the most accurate.`
          }
        >
          <StrategyChart plot={byTurn} name="by-turn" label={`Accuracy by turn. ${sentence}`} notes={notes} />
        </PageSection>
      )}
      <PageSection
        title="Each strategy"
        about="In brackets are 95% bounds, over episodes. Tokens and cost include summaries, notes, helpers and retries."
      >
        <WaysTable ways={ways} answersAt={answersAt} />
        {ways.length < chosen.ways.length && (
          <p className="text-muted">
            These are the first {MOST_ROWS} of {chosen.ways.length}. Filter by strategy to see the rest.
          </p>
        )}
      </PageSection>
      {byCost && (
        <PageSection title="Accuracy against cost" about="Higher and further left is better.">
          <StrategyChart plot={byCost} name="by-cost" label={`Accuracy against cost. ${sentence}`} notes={notes} />
        </PageSection>
      )}
      {intervals.length > 0 && (
        <PageSection title="The best interval">
          {intervals.map((best) => (
            <p key={best.strategy} className="max-w-3xl">
              {intervalText(best)}
            </p>
          ))}
        </PageSection>
      )}
      {ways.some(({ settings }) => settings.length > 0) && (
        <PageSection title="What the other settings change" about="Each strategy against itself, on the same episodes.">
          <SettingsTable ways={ways} at={at} />
        </PageSection>
      )}
      {ways.some(({ retries }) => retries.length > 0) && (
        <PageSection
          title="How often a retry succeeds"
          about="A retry must get the whole turn right, and only the first attempt counts towards accuracy. These bounds treat retries as independent, so they are rough."
        >
          <RetriesTable ways={ways} />
        </PageSection>
      )}
      <PageSection title="Episodes" about="Every strategy is given the same content in an episode.">
        <PlaysTable
          study={study.slug}
          verdict={view.verdict}
          plays={plays.slice((shownPage - 1) * PAGE_SIZE, shownPage * PAGE_SIZE)}
          seeded={plays.some(({ seed }) => seed !== plays[0]?.seed)}
          answersAt={answersAt}
        />
        <PlayPager page={shownPage} size={PAGE_SIZE} total={plays.length} />
      </PageSection>
    </div>
  );
}
