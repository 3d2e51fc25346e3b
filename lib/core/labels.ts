import { type Band, BANDS, edgesIn, isBand } from "./bands";
import type { Cell } from "./cell";
import {
  coordinateEntries,
  type Coordinates,
  type Dimension,
  entriesOf,
  isOwnFactor,
  isTrialDimension,
  MISSING,
  numberIn,
  PAPER_PROBES,
} from "./condition";
import { formatAccuracy, formatCount } from "./format";
import type { DisplayName, StudySummary } from "./study";
import type { Filters, View } from "./view";

/** Exact: 150000 is "150k" and 24800 "24.8k", but 94647 is "94,647". */
function lengthLabel(length: number): string {
  if (length >= 1e6 && length % 1e4 === 0) return `${length / 1e6}M`;
  return length >= 1000 && length % 100 === 0 ? `${length / 1000}k` : formatCount(length);
}

/** "8k–16k" or "10–20%". */
function bandLabel(band: Band, value: string): string {
  const { of } = BANDS[band];
  const edges = edgesIn(value);
  if (!edges) return valueLabel(of, value);
  return `${of === "length" ? valueLabel(of, edges.above) : edges.above}–${valueLabel(of, edges.upTo)}`;
}

export function valueLabel(dimension: Dimension, value: string): string {
  if (value === MISSING) return `no ${isBand(dimension) ? BANDS[dimension].of : dimension}`;
  if (isBand(dimension)) return bandLabel(dimension, value);
  const number = numberIn(value);
  if (dimension === "length" && number !== null) return lengthLabel(number);
  if (dimension === "position") return number !== null ? `${number}%` : value === "na" ? "n/a" : value;
  return dimension === "unit" && value === "label" ? "named lengths" : value;
}

export const dimensionLabel = (dimension: Dimension) => (isBand(dimension) ? `${BANDS[dimension].of} band` : dimension);

/** The titles shown beside probe names. */
export type ProbeTitles = Record<string, string>;

export function titleOf(titles: ProbeTitles, dimension: Dimension, value: string): string | undefined {
  return dimension === "probe" && Object.hasOwn(titles, value) ? titles[value] : undefined;
}

export function paperTitles(probes: string[]): ProbeTitles {
  return Object.fromEntries(
    probes.flatMap((name) => {
      const probe = PAPER_PROBES.get(name);
      return probe ? [[name, probe.title]] : [];
    }),
  );
}

/** "gpt-5.4-mini · B2 · 150k · front", leaving out what goes without saying. */
export function coordinatesLabel(at: Coordinates): string {
  const entries = coordinateEntries(at);
  const telling = entries.filter(([dimension, value]) => {
    if (value === MISSING || ((dimension === "position" || dimension === "position_band") && value === "na"))
      return false;
    if (dimension === "unit") return (at.length ?? at.length_band) === undefined;
    return dimension !== "mode" || value !== "present";
  });
  const unit = at.unit && at.unit !== "tokens" && at.unit !== "label" ? ` ${at.unit}` : "";
  const labels = (telling.length > 0 ? telling : entries).map(([dimension, value]) => {
    const label = valueLabel(dimension, value);
    if (dimension === "length" || dimension === "length_band") return label + unit;
    // "0.7" or "3" says nothing without its factor's name.
    return value !== MISSING && (isOwnFactor(dimension) || isTrialDimension(dimension))
      ? `${dimension} ${label}`
      : label;
  });
  return labels.join(" · ") || "All trials";
}

/** Words for factor values under a study's display names. Nothing that it gives may go into a URL. */
export interface Namer {
  names: DisplayName[];
  titles: ProbeTitles;
  label: (dimension: Dimension, value: string) => string;
  /** The paper's title of a probe, unless a display name has taken its place. */
  title: (dimension: Dimension, value: string) => string | undefined;
  /** The value's display name, or else the value. */
  shown: (dimension: Dimension, value: string) => string;
  named: (at: Coordinates) => Coordinates;
  /** As `named`, with a probe's title after it, as "B2" alone tells a reader nothing. */
  titled: (at: Coordinates) => Coordinates;
}

export function namerOf(names: DisplayName[], titles: ProbeTitles): Namer {
  const byValue = new Map(names.map(({ factor, value, name }) => [`${factor} ${value}`, name]));
  const nameOf = (dimension: Dimension, value: string) => byValue.get(`${dimension} ${value}`);
  const shown = (dimension: Dimension, value: string) => nameOf(dimension, value) ?? value;
  const title = (dimension: Dimension, value: string) =>
    nameOf(dimension, value) ? undefined : titleOf(titles, dimension, value);
  const withTitle = (dimension: Dimension, value: string) =>
    [shown(dimension, value), title(dimension, value)].filter(Boolean).join(" ");
  const spelledBy = (spell: typeof shown) => (at: Coordinates) =>
    Object.fromEntries(coordinateEntries(at).map(([dimension, value]) => [dimension, spell(dimension, value)]));
  return {
    names,
    titles,
    shown,
    label: (dimension, value) => valueLabel(dimension, shown(dimension, value)),
    title,
    named: spelledBy(shown),
    titled: spelledBy(withTitle),
  };
}

/** "model gpt-5.5; length 5k or 20k", or nothing where there is no filter. */
export function filtersLabel(filters: Filters): string {
  return entriesOf(filters)
    .map(
      ([dimension, values]) =>
        `${dimensionLabel(dimension)} ${values.map((value) => valueLabel(dimension, value)).join(" or ")}`,
    )
    .join("; ");
}

/** What a view is of: its cell and its filters. */
export function viewLabel({ cell, filters }: Pick<View, "cell" | "filters">): string {
  const beyondCell = Object.entries(filters).filter(([dimension]) => !(cell && dimension in cell));
  const narrowed = filtersLabel(Object.fromEntries(beyondCell));
  if (!cell) return narrowed || "All trials";
  return narrowed ? `${coordinatesLabel(cell)} (${narrowed})` : coordinatesLabel(cell);
}

/** A page's title and description, which carry the numbers into a tab, a bookmark or a link's preview. */
export function viewTitle(
  { slug: study, simulated }: Pick<StudySummary, "slug" | "simulated">,
  view: View,
  totals: Cell[],
) {
  const parts = totals.map((cell) => (totals.length > 1 ? `${cell.at.mode ?? ""} ` : "") + formatAccuracy(cell));
  const numbers = `${simulated ? "Simulated data. " : ""}${viewLabel(view)}: ${parts.join("; ") || "no trials"}`;
  return {
    title: `${numbers} · ${study}`,
    description: `${numbers}. Exact ${view.level}% bounds, ${view.verdict} verdict, in the study ${study}.`,
  };
}

/** "gpt-5.5 · C", with the variant and the unit only where they tell something. */
export function seriesLabel({ unit, ...rest }: Coordinates): string {
  return coordinatesLabel({ ...rest, ...(unit !== MISSING && unit !== "tokens" && unit !== "label" && { unit }) });
}

/** A view's cell and filters under their display names, for a label. */
export function namedView({ cell, filters }: Pick<View, "cell" | "filters">, { named, shown }: Namer) {
  const entries = entriesOf(filters).map(
    ([name, values]) => [name, values.map((value) => shown(name, value))] as const,
  );
  return { cell: cell && named(cell), filters: Object.fromEntries(entries) };
}

/** Whether a value, or what pages call it, holds the text that a reader typed to find it. */
export function holdsText(label: Namer["label"], dimension: Dimension, value: string, text: string): boolean {
  return `${label(dimension, value)} ${value}`.toLowerCase().includes(text.toLowerCase());
}
