import type { Db } from "@/db/connection";
import type { TrialPage } from "@/lib/core/answer";
import { unknownValueNotices } from "@/lib/core/notices";
import type { Study } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import { pageValues } from "@/lib/studies/studies.service";
import { parseCursor, type Place, printCursor, sortKeys } from "./list-scope.queries";
import { listTrials } from "./list.queries";
import { searchBuckets, type SearchedBucket, searchedBuckets } from "./packed-search.queries";
import { countUnpacked, packBuckets, packStudy } from "./packing.queries";
import { countSearchable, placesAmong, type SearchStep, searchStep } from "./search.queries";
import { type SearchProgress, STREAMED_ABOVE } from "./trial";
import { trialSummaries } from "./trial.queries";

/** Few enough that a step does not hold the embedded database's one connection for long. */
const STEP_TRIALS = 20_000;

interface SearchOptions {
  report: (progress: SearchProgress) => void;
  /** Ends the search after the step that is under way. */
  signal: AbortSignal;
  step?: number;
  /** A search of more trials than this goes through packs. */
  packedAbove?: number;
}

interface Step extends SearchStep {
  /** How many match, where `matches` names only the first. */
  count: number;
  more: boolean;
}

/** Each call takes the next step, and names at least `named` of its matches. */
type Stepper = (named: number) => Promise<Step | undefined>;

function trialByTrial(db: Db, study: Study, view: View, from: Place | null, size: number): Stepper {
  let reached = from;
  return async () => {
    const read = await searchStep(db, study.id, view, reached, size);
    reached = read?.last ?? reached;
    return read && { ...read, count: read.matches.length, more: read.searched === size };
  };
}

/** A packed trial is read in a small part of the time that any other takes. */
const PACKED_WORTH = 1 / 8;
/** The first steps are short, so that the first matches come soon. */
const FIRST_STEP_SHARE = 1 / 128;

const workOf = ({ suspects, trials }: SearchedBucket) => (suspects === null ? trials : suspects * PACKED_WORTH);

/** Whole buckets in each step. Those that a change has unpacked are packed again on the way. */
async function packByPack(
  db: Db,
  study: Study,
  view: View,
  from: Place | null,
  size: number,
  signal: AbortSignal,
): Promise<Stepper> {
  const buckets = await searchedBuckets(db, study.id, view, from);
  let reached = 0;
  let budget = size * FIRST_STEP_SHARE;
  return async (named) => {
    const taken: SearchedBucket[] = [];
    let work = 0;
    for (const bucket of buckets.slice(reached)) {
      if (work >= budget && workOf(bucket) > 0) break;
      taken.push(bucket);
      work += workOf(bucket);
    }
    const last = taken.at(-1);
    if (!last) return undefined;
    reached += taken.length;
    budget = Math.min(size, 4 * budget);
    const read = taken.filter(({ suspects }) => suspects !== 0);
    const unpacked = read.filter(({ suspects }) => suspects === null).map(({ key }) => key);
    if (unpacked.length > 0) await packBuckets(db, study.id, unpacked, signal);
    if (signal.aborted) return undefined;
    const wanted = { keys: read.map(({ key }) => key), after: from && read[0]?.resumed ? from.id : null, named };
    return {
      ...(read.length > 0 ? await searchBuckets(db, study.id, view, wanted) : { count: 0, matches: [] }),
      searched: taken.reduce((sum, { trials }) => sum + trials, 0),
      last: { keys: last.keys, id: view.order === "asc" ? "~" : "" },
      more: reached < buckets.length,
    };
  };
}

/** After an import, so that the first search need not. A smaller import is left to that search. */
export async function packIfLarge(db: Db, study: Study, added: number): Promise<void> {
  if (added > STREAMED_ABOVE) await packStudy(db, study.id);
}

const cursorOf = (view: View) => (view.cursor === null ? null : parseCursor(view, view.cursor));

/** What can be said of a search before it starts. A cursor that cannot be read is refused here. */
export async function prepareSearch(db: Db, study: Study, view: View) {
  cursorOf(view);
  const values = await pageValues(db, study, view);
  return { values, notices: unknownValueNotices(view, values) };
}

export async function isLongSearch(db: Db, study: Study, view: View, above = STREAMED_ABOVE): Promise<boolean> {
  return view.q !== "" && (await countSearchable(db, study.id, view, null)) > above;
}

/** The page that the list would give, found in short steps. Its total counts from the cursor on. Null if cancelled. */
export async function searchTrials(
  db: Db,
  study: Study,
  view: View,
  { report, signal, step = STEP_TRIALS, packedAbove = STREAMED_ABOVE }: SearchOptions,
): Promise<TrialPage | null> {
  const after = cursorOf(view);
  // Steps follow the buckets. Under a sort by a trial's own value, the page's first row may be in the last step.
  const inOrder = sortKeys(view).trial.length === 0;
  let reached = inOrder ? after : null;
  const expected = await countSearchable(db, study.id, view, reached);
  const summaries = (places: Place[]) =>
    trialSummaries(
      db,
      study.id,
      places.map((place) => place.id),
      view.q,
    );
  const cursorAt = (place: Place | null | undefined) => (place ? printCursor(view, place) : null);

  let page: Place[] = [];
  let searched = 0;
  let found = 0;
  let given = 0;
  report({ searched, of: expected, found, trials: [], next: null });
  const next =
    view.q !== "" && expected > packedAbove
      ? await packByPack(db, study, view, reached, step, signal)
      : trialByTrial(db, study, view, reached, step);
  for (let more = true; more;) {
    const read: Step | undefined = signal.aborted
      ? undefined
      : await next(inOrder ? view.limit - page.length : Infinity);
    if (!read && signal.aborted) return null;
    const matches = read?.matches ?? [];
    const earlier = new Set(page.map((place) => place.id));
    const candidates = inOrder ? matches.slice(0, view.limit - page.length) : matches;
    if (inOrder) found += read?.count ?? 0;
    if (candidates.length > 0) {
      const best = await placesAmong(db, study.id, view, {
        ids: [...earlier, ...candidates],
        after,
        limit: view.limit,
      });
      if (!inOrder) found += best.count - earlier.size;
      page = best.places;
    }
    const fresh = page.filter((place) => !earlier.has(place.id)).slice(0, view.limit - given);
    given += fresh.length;
    searched += read?.searched ?? 0;
    reached = read?.last ?? reached;
    more = read?.more ?? false;
    const goesOnFrom = found > page.length ? page.at(-1) : more ? reached : null;
    report({
      searched,
      of: more ? Math.max(expected, searched) : searched,
      found,
      trials: await summaries(fresh),
      next: inOrder ? cursorAt(goesOnFrom) : null,
    });
  }
  return { trials: await summaries(page), total: found, next: found > page.length ? cursorAt(page.at(-1)) : null };
}

/**
 * What `listTrials` gives. A long search in the buckets' order goes through packs, so that no query is long, unless
 * many are still to be made: that takes far longer than one scan, and this caller is shown no progress.
 */
export async function listOrSearch(db: Db, study: Study, view: View, packedAbove = STREAMED_ABOVE): Promise<TrialPage> {
  const inSteps = sortKeys(view).trial.length === 0 && (await isLongSearch(db, study, view, packedAbove));
  if (!inSteps || (await countUnpacked(db, study.id)) > packedAbove) return listTrials(db, study.id, view);
  const search = async (part: View) => {
    const options = { report: () => undefined, signal: new AbortController().signal, packedAbove };
    const found = await searchTrials(db, study, part, options);
    if (!found) throw new Error("A search stopped that nobody could cancel.");
    return found;
  };
  const page = await search(view);
  return view.cursor === null ? page : { ...page, total: (await search({ ...view, cursor: null, limit: 1 })).total };
}
