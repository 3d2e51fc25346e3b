import { entriesOf } from "./condition";
import { isEpisodeProbe } from "./episode";
import { dimensionLabel, valueLabel } from "./labels";
import { LATEST_RUN } from "./run";
import { type FactorValues, valuesIn } from "./study";
import type { Filters, View } from "./view";

const MOST_VALUES_NAMED = 8;

/** A sentence for each value that the view names and the study lacks. Such a value matches nothing. */
export function unknownValueNotices({ filters, cell }: View, values: FactorValues): string[] {
  return entriesOf({ ...filters, ...cell }).flatMap(([dimension]) => {
    const known = valuesIn(values, dimension);
    const asked = new Set([...(filters[dimension] ?? []), cell?.[dimension]]);
    const named = known.slice(0, MOST_VALUES_NAMED).map((value) => valueLabel(dimension, value));
    const choices = named.length === 0 ? "" : ` It has ${named.join(", ")}${known.length > named.length ? ", …" : "."}`;
    return [...asked]
      .filter((value) => value !== undefined)
      .filter((value) => !known.includes(value) && !(dimension === "run" && value === LATEST_RUN))
      .map((value) => `This study has no ${dimensionLabel(dimension)} "${value}".${choices}`);
  });
}

const LIST_FILTERS = ["outcome", "logged", "rescored", "reviewed", "only", "rule", "text", "q"] as const;

/** A sentence for each filter that narrows only a list of answers, where counts are asked for. */
export function listFilterNotices(view: View): string[] {
  return LIST_FILTERS.filter((name) => view[name].length > 0).map(
    (name) => `"${name}" narrows only a list of answers, and does not apply to these counts.`,
  );
}

export const DEPENDENT_TURNS =
  "An episode’s turns are not independent, so bounds and tests on them are too sure. See Strategies, under Findings.";

const probesIn = ({ probe }: Filters, values: Pick<FactorValues, "probe">) =>
  values.probe.filter((name) => probe?.includes(name) ?? true);

/** For figures that count an episode's turns as they count any other trials. */
export function dependentTurnNotices(scope: Filters, values: Pick<FactorValues, "probe">): string[] {
  return probesIn(scope, values).some(isEpisodeProbe) ? [DEPENDENT_TURNS] : [];
}

/** For figures that leave episodes out, where a reader has asked for them or the study has nothing else. */
export function episodesLeftOutNotices(scope: Filters, values: Pick<FactorValues, "probe">): string[] {
  const probes = probesIn(scope, values);
  const missed = probes.some(isEpisodeProbe) && (scope.probe !== undefined || probes.every(isEpisodeProbe));
  return missed
    ? ["Episodes are left out here, as their turns are not independent. Strategies, under Findings, compares them."]
    : [];
}
