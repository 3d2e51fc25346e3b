import { tokensIn } from "@/lib/core/condition";
import {
  anyString,
  encodeValue,
  oneOf,
  optional,
  ownParams,
  percentage,
  refuse,
  single,
  unknownParams,
  wholeNumber,
} from "@/lib/core/params";
import { isSlug } from "@/lib/core/study";
import { DEFAULT_VIEW } from "@/lib/core/view";

export const TRANSCRIPT_SORTS = [
  "started",
  "messages",
  "compactions",
  "meanBefore",
  "peak",
  "cost",
  "first",
  "largeResults",
  "retries",
  "autoCompactions",
] as const;
export type TranscriptSort = (typeof TRANSCRIPT_SORTS)[number];

export const LISTS = ["main", "subagents"] as const;

export interface TranscriptFilters {
  agent: string | null;
  model: string | null;
  project: string | null;
  /** The first and the last day on which a transcript may have started, in UTC. */
  from: string | null;
  to: string | null;
}

export interface TranscriptView extends TranscriptFilters {
  /** A length in tokens, or else the study whose safe lengths at `target` are used. */
  beyond: number | null;
  against: string | null;
  target: number;
  list: (typeof LISTS)[number] | null;
  sort: TranscriptSort;
  page: number;
  /** On one transcript's page: the chosen call, from 1, and whether only the calls near it are drawn. */
  call: number | null;
  zoom: "near" | null;
  /** The page of its subagents. There, `page` is that of its compactions. */
  lanes: number;
}

export const PLAIN_VIEW: TranscriptView = {
  agent: null,
  model: null,
  project: null,
  from: null,
  to: null,
  beyond: null,
  against: null,
  target: DEFAULT_VIEW.target,
  list: null,
  sort: "started",
  page: 1,
  call: null,
  zoom: null,
  lanes: 1,
};

export function isDate(text: string): boolean {
  const time = Date.parse(text);
  return /^[12]\d{3}-\d\d-\d\d$/.test(text) && time >= 0 && new Date(time).toISOString().startsWith(text);
}

const date = single((text) => (isDate(text) ? text : refuse(`"${text}" is not a date such as 2026-03-31`)), String, {
  type: "string",
  format: "date",
});
const length = single((text) => tokensIn(text) ?? refuse(`"${text}" is not a number of tokens such as 100k`), String);
const slug = single((text) => (isSlug(text) ? text : refuse(`"${text}" is not a study's slug`)), String);

const PARAMS = ownParams<TranscriptView>({
  agent: [optional(anyString), null],
  model: [optional(anyString), null],
  project: [optional(anyString), null],
  from: [optional(date), null],
  to: [optional(date), null],
  beyond: [optional(length), null],
  against: [optional(slug), null],
  target: [percentage, PLAIN_VIEW.target],
  list: [optional(oneOf(LISTS)), null],
  sort: [oneOf(TRANSCRIPT_SORTS), PLAIN_VIEW.sort],
  page: [wholeNumber(1, 1e6), 1],
  call: [optional(wholeNumber(1, 1e9)), null],
  zoom: [optional(oneOf(["near"])), null],
  lanes: [wholeNumber(1, 1e6), 1],
});

type Name = keyof TranscriptView;
const LENGTH_NAMES: Name[] = ["beyond", "against", "target"];
export const ROUTE_NAMES: Name[] = ["agent", "model", "project", "from", "to", ...LENGTH_NAMES, "sort"];
export const TAB_NAMES: Name[] = [...ROUTE_NAMES, "list", "page"];
export const TRANSCRIPT_NAMES: Name[] = [...LENGTH_NAMES, "call", "zoom", "page", "lanes"];

export const ROUTE_PARAMETERS = PARAMS.parameters.filter(({ name }) => ROUTE_NAMES.includes(name));

/** Reads the parameters that `names` lists. Any other, and any that cannot be read, is named in `problems`. */
export function parseTranscriptView(query: URLSearchParams, names: Name[]) {
  const problems = unknownParams(query, names, "transcripts");
  const view = { ...PLAIN_VIEW };
  const read = <K extends Name>(name: K) => (view[name] = PARAMS.read(query, name, problems));
  names.forEach(read);
  if (view.from !== null && view.to !== null && view.from > view.to) problems.push(`"from" is later than "to".`);
  if (view.beyond !== null && view.against !== null) problems.push(`Give "beyond" or "against", not both.`);
  return { view, problems };
}

/** For scripts, which would not see a notice. */
export function requireTranscriptView(query: URLSearchParams): TranscriptView {
  const { view, problems } = parseTranscriptView(query, ROUTE_NAMES);
  return problems.length > 0 ? refuse(problems.join(" ")) : view;
}

export function withView(path: string, view: Partial<TranscriptView>): string {
  const given = PARAMS.names.filter((name) => view[name] !== undefined && view[name] !== PLAIN_VIEW[name]);
  const query = given.map((name) => `${name}=${encodeValue(String(view[name]))}`).join("&");
  return query ? `${path}?${query}` : path;
}

export const transcriptsLink = (study: string, view: Partial<TranscriptView> = {}) =>
  withView(`/s/${study}/transcripts`, view);

export const transcriptLink = (study: string, id: string, view: Partial<TranscriptView> = {}) =>
  withView(`/s/${study}/transcripts/${id}`, view);

/** What a view keeps on the way between the tab and one transcript. */
export const lengthChoice = ({ beyond, against, target }: TranscriptView) => ({ beyond, against, target });

export const FACETS = ["agent", "model", "project"] as const;

/** What each filter can be set to in a study. */
export type TranscriptValues = Record<(typeof FACETS)[number], string[]>;

export const TRANSCRIPTS_A_PAGE = 50;
