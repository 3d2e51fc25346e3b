import type { Db } from "@/db/connection";
import { isBand } from "@/lib/core/bands";
import { type AskedSides, COMPARE_PARAMS, readSides } from "@/lib/core/compare-url";
import {
  coordinateEntries,
  type Coordinates,
  type Dimension,
  DIMENSIONS,
  isOwnFactor,
  isTrialDimension,
} from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { dimensionLabel, valueLabel } from "@/lib/core/labels";
import { dependentTurnNotices, unknownValueNotices } from "@/lib/core/notices";
import { splittingFactors, type Study, valuesIn } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import { dimensionsOf, hasDimension, requireView } from "@/lib/core/url";
import { DEFAULT_VIEW, type Filters, scopeOf, type View, withLatestRun } from "@/lib/core/view";
import { countCells } from "@/lib/heatmap/counts.queries";
import { sameCoordinates, within } from "@/lib/heatmap/grid-layout";
import { perSequence } from "@/lib/studies/cache.service";
import { hasSimulated } from "@/lib/studies/factors.queries";
import { gradingOverview, markedCells } from "@/lib/studies/grading.queries";
import { requireStudy, studyValues, viewValues } from "@/lib/studies/studies.service";
import { listTrials } from "@/lib/trials/list.queries";
import { trialSummaries } from "@/lib/trials/trial.queries";
import { adjust, contrastsOf, strataOf } from "./contrast";
import { type Judging, unlikeness } from "./likeness";
import { countPairs, differingPairs, type PairQuery } from "./pairs.queries";
import {
  completeSides,
  differenceAxes,
  differingDimensions,
  disjointDimensions,
  freeDimensions,
  isLength,
  keptApart,
  suggestAcross,
  suggestRuns,
  suggestWithin,
  valuesBy,
  valuesOf,
} from "./sides";
import { comparisonJson } from "./text";
import {
  type Both,
  both,
  type Comparison,
  type PairCounts,
  type Side,
  type SideName,
  SIDES,
  type Stratum,
} from "./types";

const MOST_PAIRS_LISTED = 100;
const MOST_FAILURES_LISTED = 20;
const MOST_PROBES_NAMED = 8;

async function onBoth<T>(of: (side: SideName) => Promise<T>): Promise<Both<T>> {
  const [a, b] = await Promise.all([of("a"), of("b")]);
  return { a, b };
}

const pairSlots = perSequence<[string], { counts?: Map<string, PairCounts> }>(() => Promise.resolve({}));

/** Pairing reads every trial of both sides, so it is kept until either study changes. */
async function cachedPairs(db: Db, studies: Both<Study>, query: PairQuery) {
  const slot = await pairSlots(db, studies.a, JSON.stringify([studies.b.sequence, query]));
  return (slot.counts ??= await countPairs(db, query));
}

/** A side's own values take the place of the view's filters on those factors. */
function sideScope(filters: Filters, at: Coordinates): Filters {
  const own = Object.fromEntries(coordinateEntries(at).map(([name, value]) => [name, [value]]));
  return scopeOf({ filters: { ...filters, ...own }, cell: null });
}

async function chooseSides(
  db: Db,
  studies: Both<Study>,
  view: View,
  asked: AskedSides,
  own: Dimension[],
): Promise<Both<Coordinates>> {
  const across = studies.a.id !== studies.b.id;
  const runs = await onBoth(async (side) => (await studyValues(db, studies[side])).run);
  const spelled = (side: SideName, cell: Coordinates) =>
    withLatestRun({ ...DEFAULT_VIEW, cell }, runs[side]).cell ?? {};
  if (asked.b || (across && asked.a)) {
    const sides = completeSides({ a: asked.a ?? {}, b: asked.b ?? {} });
    return both((side) => spelled(side, sides[side]));
  }
  const a = spelled("a", asked.a ?? {});
  // What is never varied narrows the search for a counterpart.
  const held = coordinateEntries(a).filter(([name]) => name === "mode" || isBand(name) || isTrialDimension(name));
  const filters = sideScope(view.filters, Object.fromEntries(held));
  const by = [...new Set([...DIMENSIONS, ...own, ...Object.keys(a)])];
  const cellsOf = (side: SideName) => countCells(db, studies[side].id, { by, filters, verdict: view.verdict });
  if (across) return suggestAcross(await onBoth(cellsOf));
  const byRun = view.filters.run ? null : suggestRuns(a, runs.a);
  if (byRun && a.run !== undefined) return byRun;
  return suggestWithin(await cellsOf("a"), a, own) ?? byRun ?? { a, b: a };
}

/** Null where no context can be the same on both sides. */
function pairingFor(differing: Dimension[]): PairQuery["pairBy"] | null {
  const others = differing.filter((name) => name !== "model" && name !== "run");
  if (others.length === 0) return "context";
  // A variant or an own factor may or may not change the prompt, and only a hash tells which.
  if (others.every((name) => name === "variant" || isOwnFactor(name))) return "hash";
  return others.some(isLength) ? "item" : null;
}

type Pairing = Omit<PairQuery, SideName>;

function pairQuery(studies: Both<Study>, sides: Both<Side>, pairing: Pairing, cell: Coordinates | null): PairQuery {
  return {
    ...both((side) => ({ studyId: studies[side].id, filters: scopeOf({ filters: sides[side].scope, cell }) })),
    ...pairing,
  };
}

/** Counts and pairs both sides. Where they have no length in common but share items, the items stand in for the length. */
async function match(db: Db, studies: Both<Study>, sides: Both<Side>, free: Dimension[], verdict: Verdict) {
  const count = (by: Dimension[]) =>
    onBoth((side) => countCells(db, studies[side].id, { by, filters: sides[side].scope, verdict }));
  const pair = (pairing: Pairing) => cachedPairs(db, studies, pairQuery(studies, sides, pairing, null));
  const counts = await count(free);
  if (disjointDimensions(counts).some(isLength)) {
    const pairing: Pairing = { free: free.filter((name) => !isLength(name)), verdict, pairBy: "item" };
    const pairs = await pair(pairing);
    if ([...pairs.values()].some((each) => each.pairs > 0))
      return { counts: await count(pairing.free), pairing, pairs };
  }
  const pairBy = pairingFor(differingDimensions({ a: sides.a.at, b: sides.b.at }));
  const pairing: Pairing = { free, verdict, pairBy: pairBy ?? "context" };
  return { counts, pairing, pairs: pairBy ? await pair(pairing) : new Map<string, PairCounts>() };
}

async function judgingOf(
  db: Db,
  study: Study,
  { at, scope }: Side,
  cells: Judging["cells"],
  free: Dimension[],
): Promise<Judging> {
  const { scales, emptyAnswers, ...grading } = await gradingOverview(db, study.id);
  return {
    at,
    grading,
    cells,
    scales: scales.map(({ name }) => name),
    isMarked: scales.length > 0 ? await markedCells(db, study.id, free, scope) : () => false,
    hasEmptyAnswers: emptyAnswers > 0,
  };
}

/** Names the probes that only one side scored, unless the sides share none, which is said elsewhere. */
function probeNotices(strata: Stratum[]): string[] {
  const probes = both((side) => new Set(strata.flatMap((each) => (each[side]?.n ? (each.at.probe ?? []) : []))));
  const unshared = [...probes.a, ...probes.b].filter((probe) => !probes.a.has(probe) || !probes.b.has(probe));
  if (unshared.length === 0 || unshared.length === probes.a.size + probes.b.size) return [];
  const named = unshared.slice(0, MOST_PROBES_NAMED).map((probe) => valueLabel("probe", probe));
  const more = unshared.length > named.length ? ` and ${unshared.length - named.length} more` : "";
  return [`The sides ran different probes. Those that only one ran are left out: ${named.join(", ")}${more}.`];
}

function noticesOf(sides: Both<Side>, view: View, disjoint: Dimension[]): string[] {
  return [
    ...SIDES.flatMap((side) =>
      unknownValueNotices({ ...DEFAULT_VIEW, cell: sides[side].at }, sides[side].values).map(
        (notice) => `Side ${side.toUpperCase()}: ${notice}`,
      ),
    ),
    ...coordinateEntries(sides.a.at)
      .filter(([name]) => view.filters[name])
      .map(([name]) => `The filter on ${dimensionLabel(name)} does not apply, because the sides fix it.`),
    ...disjoint.map(
      (name) => `The sides have no ${dimensionLabel(name)} in common. To compare them anyway, fix one on each side.`,
    ),
  ];
}

async function differingAnswers(db: Db, query: PairQuery) {
  const pairs = await differingPairs(db, query, MOST_PAIRS_LISTED);
  const found = await onBoth((side) =>
    trialSummaries(
      db,
      query[side].studyId,
      pairs.map((pair) => pair[side]),
    ),
  );
  return pairs.flatMap((pair) => {
    const { a, b } = both((side) => found[side].find(({ id }) => id === pair[side]));
    return a && b ? [{ a, b }] : [];
  });
}

export async function comparisonOf(db: Db, study: Study, view: View, asked: AskedSides): Promise<Comparison> {
  const { verdict, level } = view;
  const studies = { a: study, b: asked.with === null ? study : await requireStudy(db, asked.with) };
  const splitting = await onBoth(async (side) => splittingFactors(await studyValues(db, studies[side]), view.pool));
  const inBoth = (name: Dimension) => SIDES.every((side) => hasDimension(studies[side], name));
  const ownOfEither = [...new Set([...splitting.a, ...splitting.b])];
  const own = ownOfEither.filter(inBoth);
  const at = await chooseSides(db, studies, view, asked, own);
  const sides = await onBoth(async (side): Promise<Side> => {
    const { id, slug, sequence } = studies[side];
    const scope = sideScope(view.filters, at[side]);
    const [values, simulated] = await Promise.all([
      viewValues(db, studies[side], { filters: scope, cell: view.cell }),
      hasSimulated(db, id, scope),
    ]);
    return { study: slug, sequence, at: at[side], scope, values, simulated };
  });
  const identical = differingDimensions(at).length === 0 && studies.a.id === studies.b.id;
  const wanted = freeDimensions(view, at, own);
  const { counts, pairing, pairs } = identical
    ? {
        counts: { a: [], b: [] },
        pairing: { free: wanted, verdict, pairBy: "context" as const },
        pairs: new Map<string, PairCounts>(),
      }
    : await match(db, studies, sides, wanted, verdict);
  const { free } = pairing;
  const judging = await onBoth((side) => judgingOf(db, studies[side], sides[side], counts[side], free));
  const itemsForLength = free.length < wanted.length;
  const strata = strataOf(counts, free, pairs, unlikeness(judging, free, itemsForLength));
  const found = valuesOf([...counts.a, ...counts.b]);
  const axes = differenceAxes(view.by ? { ...view, rows: view.by, columns: [] } : view, found, free);
  const by = [...axes.rows, ...axes.columns];
  const apart = keptApart(found);
  const cells = adjust(contrastsOf(strata, by, level, sides.a.values.run));
  const unmatched = ownOfEither.filter((name) => !inBoth(name) && at.a[name] === undefined);

  async function choose(cell: Coordinates) {
    const onMap = cells.filter((each) => sameCoordinates(each.at, cell));
    const inside = strata.filter((stratum) => within(stratum.at, cell));
    const contrasts = onMap.length > 0 ? onMap : contrastsOf(inside, apart, level);
    const query = pairQuery(studies, sides, pairing, cell);
    const list: View = { ...DEFAULT_VIEW, verdict, outcome: ["fail"], limit: MOST_FAILURES_LISTED };
    const differs = contrasts.some((each) => each.pairs.onlyA + each.pairs.onlyB > 0);
    return {
      contrasts,
      differing: differs ? await differingAnswers(db, query) : [],
      failures: await onBoth((side) => listTrials(db, studies[side].id, { ...list, filters: query[side].filters })),
    };
  }
  const cell = view.cell ?? (cells.length === 1 ? cells[0]?.at : null);
  return {
    ...sides,
    identical,
    axes,
    values: valuesBy(
      dimensionsOf(study),
      (name) => SIDES.flatMap((side) => valuesIn(sides[side].values, name)),
      sides.a.values.run,
    ),
    pairedBy: pairing.pairBy === "item" ? "item" : "context",
    cells,
    overall: contrastsOf(strata, apart, level),
    chosen: cell && !identical ? await choose(cell) : null,
    notices: [
      ...noticesOf(sides, view, disjointDimensions(counts)),
      ...probeNotices(strata),
      ...dependentTurnNotices(
        {},
        { probe: strata.flatMap(({ at, a, b }) => (a && b ? (at.probe ?? sides.a.scope.probe ?? []) : [])) },
      ),
      ...unmatched.map((name) => `Only one of the studies has the factor ${name}, so its values are pooled.`),
      ...(itemsForLength
        ? ["The sides have no length in common, so trials are paired by item. The difference includes that of length."]
        : []),
    ],
  };
}

/** What the compare route answers. */
export async function compareReply(db: Db, study: Study, query: URLSearchParams) {
  const view = requireView(query, study, COMPARE_PARAMS);
  const problems: string[] = [];
  const asked = readSides(query, study, problems);
  if (problems.length > 0) throw new UserError("invalid", problems.join(" "));
  const comparison = await comparisonOf(db, study, view, asked);
  const notices = [...comparison.notices, ...unknownValueNotices(view, comparison.values)];
  if (comparison.identical) {
    const advice =
      'Both sides are the same trials. Give "a" and "b" different values, or name another study in "with".';
    throw new UserError("invalid", [advice, ...notices].join(" "));
  }
  const unlike = new Set(comparison.overall.flatMap((contrast) => contrast.unlike));
  return comparisonJson({ ...comparison, notices: [...unlike, ...notices] }, view);
}
