import { coordinateEntries, type Coordinates, entriesOf } from "./condition";
import { pageLink } from "./links";
import { anyString, encodeValue, optional, ownParams } from "./params";
import { coordinates, dimensionsOf, type Factored, hasDimension } from "./url";
import { carried, type View } from "./view";

export interface AskedSides {
  /** Null leaves the choice to the data. */
  a: Coordinates | null;
  b: Coordinates | null;
  /** Side B's study, where it is not side A's. */
  with: string | null;
}

const params = ownParams<AskedSides>({
  a: [optional(coordinates), null],
  b: [optional(coordinates), null],
  with: [optional(anyString), null],
});

export const COMPARE_PARAMS = params.names;
export const COMPARE_PARAMETERS = params.parameters;

export function readSides(query: URLSearchParams, study: Factored, problems: string[]): AskedSides {
  function side(name: "a" | "b"): Coordinates | null {
    const at = params.read(query, name, problems);
    const unknown = Object.keys(at ?? {}).find((dimension) => !hasDimension(study, dimension));
    if (unknown === undefined) return at;
    problems.push(`Cannot use "${name}": "${unknown}" is not one of ${dimensionsOf(study).join(", ")}.`);
    return null;
  }
  return {
    a: side("a"),
    b: side("b"),
    with: params.read(query, "with", problems) || null,
  };
}

/** Side B is written as what it changes of side A. */
export function compareLink(study: string, { a, b, with: other }: AskedSides, view: Partial<View> = {}): string {
  const changes = b && Object.fromEntries(coordinateEntries(b).filter(([name, value]) => a?.[name] !== value));
  const own = Object.entries({
    with: other === study ? null : other,
    a: a && coordinates.print(a).join(),
    b: changes && coordinates.print(changes).join(),
  }).flatMap(([name, text]) => (text === null ? [] : `${name}=${encodeValue(text)}`));
  const [path = "", rest] = pageLink(study, "findings/compare", view).split("?");
  const query = [...own, rest].filter(Boolean).join("&");
  return query ? `${path}?${query}` : path;
}

/** A comparison with a heatmap's chosen cell as side A. A filter of one value joins the side, so that B can change it. */
export function compareCellLink(study: string, view: View): string {
  const filters = entriesOf(view.filters);
  const single = filters.filter(([, values]) => values.length === 1);
  const a = { ...Object.fromEntries(single.map(([name, values]) => [name, values[0]])), ...view.cell };
  const rest = Object.fromEntries(filters.filter(([name]) => !(name in a)));
  return compareLink(study, { a, b: null, with: null }, { ...carried(view), filters: rest, rows: null, columns: null });
}
