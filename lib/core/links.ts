import { printView } from "./url";
import { DEFAULT_VIEW, type View } from "./view";

function link(path: string, view: Partial<View> = {}): string {
  const query = printView({ ...DEFAULT_VIEW, ...view });
  return query ? `${path}?${query}` : path;
}

/** A page of a study; with no `page`, its heatmap. */
export function pageLink(study: string, page: string, view?: Partial<View>): string {
  return link(`/s/${study}${page && `/${page}`}`, view);
}

export const heatmapLink = (study: string, view?: Partial<View>) => pageLink(study, "", view);
export const answersLink = (study: string, view?: Partial<View>) => pageLink(study, "trials", view);

/** With a view, the answer page can step through that view's list. */
export const trialLink = (study: string, id: string, view?: Partial<View>) => pageLink(study, `trials/${id}`, view);

export interface PlayView extends Pick<View, "verdict"> {
  turn: number | null;
}

/** One episode, as one model played it under one strategy. */
export function playLink(study: string, play: string, { turn, ...view }: Partial<PlayView> = {}): string {
  const path = pageLink(study, `findings/strategies/${play}`, view);
  return turn ? `${path}${path.includes("?") ? "&" : "?"}turn=${turn}` : path;
}

export function apiLink(study: string, route: string, view?: Partial<View>): string {
  return link(`/api/v1/studies/${study}${route && `/${route}`}`, view);
}

/** A route that serves the pages alone. It is not public, and may change with them. */
export function uiLink(study: string, route: string, view?: Partial<View>): string {
  return link(`/api/ui/${study}/${route}`, view);
}
