import type { Db } from "@/db/connection";
import type { TrialPage } from "@/lib/core/answer";
import { unknownValueNotices } from "@/lib/core/notices";
import type { Study } from "@/lib/core/study";
import type { View } from "@/lib/core/view";
import { pageValues } from "@/lib/studies/studies.service";
import { parseCursor, type Place, printCursor, sortKeys } from "./list-scope.queries";
import { countSearchable, placesAmong, searchStep } from "./search.queries";
import { type SearchProgress, STREAMED_ABOVE } from "./trial";
import { trialSummaries } from "./trial.queries";

/** Few enough that a step does not hold the embedded database's one connection for long. */
const STEP_TRIALS = 20_000;

interface SearchOptions {
  report: (progress: SearchProgress) => void;
  /** Ends the search after the step that is under way. */
  signal: AbortSignal;
  step?: number;
}

const cursorOf = (view: View) => (view.cursor === null ? null : parseCursor(view, view.cursor));

/** What can be said of a search before it starts. A cursor that cannot be read is refused here. */
export async function prepareSearch(db: Db, study: Study, view: View) {
  cursorOf(view);
  const values = await pageValues(db, study, view);
  return { values, notices: unknownValueNotices(view, values) };
}

export async function isLongSearch(db: Db, study: Study, view: View): Promise<boolean> {
  return view.q !== "" && (await countSearchable(db, study.id, view, null)) > STREAMED_ABOVE;
}

/** The page that the list would give, found in short steps. Its total counts from the cursor on. Null if cancelled. */
export async function searchTrials(
  db: Db,
  study: Study,
  view: View,
  { report, signal, step = STEP_TRIALS }: SearchOptions,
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
  for (let more = true; more;) {
    if (signal.aborted) return null;
    const read = await searchStep(db, study.id, view, reached, step);
    const matches = read?.matches ?? [];
    const earlier = new Set(page.map((place) => place.id));
    const candidates = inOrder ? matches.slice(0, view.limit - page.length) : matches;
    if (inOrder) found += matches.length;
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
    more = read?.searched === step;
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
