import { edgesIn } from "./bands";
import { LEVELS } from "./cell";
import {
  canonicalValue,
  COMMON_DIMENSIONS,
  coordinateEntries,
  type Coordinates,
  type Dimension,
  entriesOf,
  isOwnFactor,
  numberIn,
} from "./condition";
import { isUserError, UserError } from "./errors";
import { isFactorName } from "./factors";
import * as param from "./params";
import type { Study } from "./study";
import { OUTCOMES, VERDICTS } from "./trial";
import { BOUNDS, COLOURINGS, DEFAULT_VIEW, MARKS, MAX_PAGE_SIZE, SORTS, type View } from "./view";

/** The shortest exact spelling of a value: 150000 is "150k". */
function printValue(dimension: Dimension, value: string): string {
  const edges = dimension === "length_band" && edgesIn(value);
  if (edges) return `${printValue("length", edges.above)}-${printValue("length", edges.upTo)}`;
  const length = dimension === "length" ? numberIn(value) : null;
  if (!length || length % 1000 !== 0) return value;
  return length % 1e6 === 0 ? `${length / 1e6}M` : `${length / 1000}k`;
}

/** Null where the study is not at hand, or may have changed since: then any name that a factor may bear is one. */
export type Factored = Pick<Study, "factors"> | null;

export const dimensionsOf = (study: Factored) => [
  ...COMMON_DIMENSIONS,
  ...(study?.factors.map(({ name }) => name) ?? []),
];

export function hasDimension(study: Factored, name: string): boolean {
  return dimensionsOf(study).includes(name) || (study === null && isFactorName(name));
}

/** Refuses the first of the names that is none of the study's dimensions. */
export function checkDimensions(study: Factored, names: string[]): void {
  const unknown = names.find((name) => !hasDimension(study, name));
  if (unknown !== undefined) param.refuse(`"${unknown}" is not one of ${dimensionsOf(study).join(", ")}`);
}

/** `model:gpt-5.5,length:150k`, with a backslash before a comma or backslash in a value; `all` fixes nothing. */
export const coordinates = param.single<Coordinates>(
  (text) => {
    const at: Coordinates = {};
    for (const part of text === "all" ? [] : (text.match(/(?:\\.|[^,])+/gs) ?? [])) {
      const [, name = "", value = ""] = /^([^:]*):(.*)$/s.exec(part) ?? [];
      if (!hasDimension(null, name) || name in at) param.refuse(`"${part}" is not factor:value, with each factor once`);
      at[name] = canonicalValue(name, param.checkName(value.replace(/\\(.)/gs, "$1")));
    }
    return at;
  },
  (at) =>
    coordinateEntries(at)
      .map(([dimension, value]) => `${dimension}:${printValue(dimension, value).replace(/[\\,]/g, "\\$&")}`)
      .join(",") || "all",
);

type Key = Exclude<keyof View, "filters">;
const dimensions: param.Param<Dimension[]> = {
  ...param.names,
  parse: param.splitList,
  print: (names) => [names.join(",")],
};
const axes = param.optional(dimensions);

const SCHEMA: { [K in Key]: param.Param<View[K]> } = {
  verdict: param.oneOf(VERDICTS),
  level: param.oneOf(LEVELS),
  target: param.percentage,
  rows: axes,
  columns: axes,
  by: axes,
  pool: dimensions,
  color: param.oneOf(COLOURINGS),
  bounds: param.oneOf(BOUNDS),
  against: param.oneOf(VERDICTS),
  cell: param.optional(coordinates),
  outcome: param.someOf(OUTCOMES),
  logged: param.someOf(OUTCOMES),
  rescored: param.someOf(OUTCOMES),
  reviewed: param.someOf(OUTCOMES),
  rule: param.names,
  text: param.names,
  only: param.someOf(MARKS),
  q: param.anyString,
  sort: param.oneOf(SORTS),
  order: param.oneOf(["asc", "desc"]),
  limit: param.wholeNumber(1, MAX_PAGE_SIZE),
  cursor: param.optional(param.anyString),
};

function isKey(name: string): name is Key {
  return Object.hasOwn(SCHEMA, name);
}

const KEYS = Object.keys(SCHEMA).filter(isKey);

export const VIEW_PARAMETERS: param.Parameter[] = [
  ...COMMON_DIMENSIONS.map((name) => ({ name, schema: param.names.schema })),
  ...KEYS.map((name) => ({ name, schema: SCHEMA[name].schema })),
];

function read<K extends Key>(view: Pick<View, K>, key: K, texts: string[], study: Factored): void {
  // An empty parameter, as a form or a script leaves it, is no parameter; but an axis can be empty.
  if (texts.join("") === "" && SCHEMA[key] !== axes) return;
  if (SCHEMA[key] === axes || key === "pool") checkDimensions(study, param.splitList(texts));
  const common = key === "pool" ? param.splitList(texts).find((name) => !isOwnFactor(name)) : undefined;
  if (common) param.refuse(`"${common}" is not one of the study's own factors`);
  if (key === "cell") checkDimensions(study, Object.keys(coordinates.parse(texts)));
  view[key] = SCHEMA[key].parse(texts);
}

function written<K extends Key>(view: Pick<View, K>, key: K): string[] {
  return JSON.stringify(view[key]) === JSON.stringify(DEFAULT_VIEW[key]) ? [] : SCHEMA[key].print(view[key]);
}

/** Reads what it can. Each parameter that it had to leave out is named in `problems`. */
export function parseView(
  query: URLSearchParams,
  study: Factored,
  ownParams: readonly string[] = [],
): { view: View; problems: string[] } {
  const view: View = { ...DEFAULT_VIEW, filters: {} };
  const problems: string[] = [];
  for (const name of new Set(query.keys())) {
    const texts = query.getAll(name);
    try {
      if (ownParams.includes(name) || name.startsWith("utm_")) continue;
      // An empty `item` is no filter, as it is for the other parameters that a list's form leaves empty.
      if (name === "item" && texts.join("") === "") continue;
      if (hasDimension(study, name))
        view.filters[name] = param.names.parse(texts.map((text) => canonicalValue(name, text)));
      else if (isKey(name)) read(view, name, texts, study);
      else param.refuse("there is no such parameter");
    } catch (error) {
      if (!isUserError(error)) throw error;
      problems.push(`Cannot use "${name}": ${error.message}.`);
    }
  }
  return { view, problems };
}

/** For scripts, which would not see a notice: any problem is an error. */
export function requireView(query: URLSearchParams, study: Factored, ownParams: readonly string[] = []): View {
  const { view, problems } = parseView(query, study, ownParams);
  if (problems.length > 0) throw new UserError("invalid", problems.join(" "));
  return view;
}

/** The view's one query string, with no "?" and no parameter that is at its default. */
export function printView(view: View): string {
  const filters = entriesOf(view.filters).flatMap(([name, values]) =>
    values.map((value) => [param.encodeValue(name), printValue(name, value)]),
  );
  const others = KEYS.flatMap((key) => written(view, key).map((text) => [key, text]));
  const query = [...filters, ...others].map(([name = "", text = ""]) => `${name}=${param.encodeValue(text)}`).join("&");
  // A chat or a mail program takes punctuation at the end of a link for the sentence's, and leaves it out.
  return query.replace(/[:,.]$/, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
