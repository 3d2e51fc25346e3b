import { pageLink, trialLink } from "@/lib/core/links";
import * as param from "@/lib/core/params";
import type { View } from "@/lib/core/view";

const LIST_NAMES = {
  trials: "Answers",
  review: "Flags",
  "review/audit": "Audit",
  similar: "Answers like this",
};

/** The page of the list from which an answer was opened. Null stands for the cell panel. */
export type Origin =
  | { page: "trials" }
  | { page: "review" | "review/audit"; query: string }
  | { page: "similar"; trialId: string; query: string };

export const listName = (origin: Origin | null) => (origin ? LIST_NAMES[origin.page] : "Cell");

function pathOf(origin: Origin): string {
  const page = origin.page === "similar" ? `trials/${origin.trialId}/similar` : origin.page;
  return origin.page === "trials" || origin.query === "" ? page : `${page}?${origin.query}`;
}

function parseOrigin(text: string): Origin {
  const [, page = "", query = ""] = /^([^?]*)\??(.*)$/s.exec(text) ?? [];
  if (page === "trials") return { page };
  if (page === "review" || page === "review/audit") return { page, query };
  const trialId = /^trials\/(\w+)\/similar$/.exec(page)?.[1];
  return trialId ? { page: "similar", trialId, query } : param.refuse("it is not a list of answers");
}

export const answerParams = param.ownParams({ from: [param.optional(param.single(parseOrigin, pathOf)), null] });

/** A list of answers, and the page that shows it. */
export interface List {
  view: View;
  from: Origin | null;
}

/** A link to an answer that knows its list, so that the reader can step through the list and go back to it. */
export function answerLink(study: string, id: string, { view, from }: List): string {
  const link = trialLink(study, id, view);
  return from ? `${link}${link.includes("?") ? "&" : "?"}from=${param.encodeValue(pathOf(from))}` : link;
}

export function listLink(study: string, { view, from }: List): string {
  if (from === null) return pageLink(study, "", view);
  return pageLink(study, pathOf(from), from.page === "trials" ? view : undefined);
}

export interface Neighbours {
  previous: string | null;
  next: string | null;
}

export function neighboursAmong(ids: string[], id: string): Neighbours {
  const index = ids.indexOf(id);
  return { previous: ids[index - 1] ?? null, next: ids[index + 1] ?? null };
}
