import fc from "fast-check";
import { expect, it } from "vitest";
import { isFactorName } from "./factors";
import { parseView, printView, VIEW_PARAMETERS } from "./url";
import { carried, DEFAULT_VIEW } from "./view";

const parse = (query) => parseView(new URLSearchParams(query), { factors: [{ name: "temperature", column: null }] });

it("prints a short, readable query", () => {
  const cell = { model: "gpt-5.4-mini", probe: "B2", length: "150000", position: "front" };
  expect(printView({ ...DEFAULT_VIEW, verdict: "logged", cell })).toBe(
    "verdict=logged&cell=model:gpt-5.4-mini,probe:B2,length:150k,position:front",
  );
  expect(printView(DEFAULT_VIEW)).toBe("");
});

it("never ends in punctuation, which a chat would cut from the link", () => {
  expect(printView({ ...DEFAULT_VIEW, cell: { model: "m", variant: "" } })).toBe("cell=model:m,variant%3A");
  expect(printView({ ...DEFAULT_VIEW, q: "no." })).toBe("q=no%2E");
  expect(parse("cell=model:m,variant:").view.cell).toEqual({ model: "m", variant: "" });
});

it("reads back whatever it prints", () => {
  const name = fc.string({ unit: fc.constantFrom(..."a ,:\\&=#%+é/()😀") });
  const length = fc.nat(3000).chain((n) => fc.constantFrom(String(n), String(n * 1000), "short", ""));
  const views = fc.record({
    filters: fc.record(
      { model: fc.uniqueArray(name, { minLength: 1 }), length: fc.uniqueArray(length, { minLength: 1 }) },
      { requiredKeys: [] },
    ),
    cell: fc.option(fc.record({ model: name, variant: name, length }, { requiredKeys: [] })),
    rows: fc.option(fc.shuffledSubarray(["model", "probe", "length"])),
    q: name,
  });
  fc.assert(
    fc.property(views, (part) => {
      const view = { ...DEFAULT_VIEW, ...part };
      expect(parse(printView(view))).toEqual({ view, problems: [] });
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  "verdict=latest",
  "modle=x",
  "rows=model,colour",
  "cell=gpt",
  "cell=colour:red",
  "pool=model",
  "limit=0",
  "level=80",
  "model=%00",
  "verdict=logged&verdict=reviewed",
])("names what it cannot use in %s", (query) => {
  expect(parse(query).problems).toEqual([expect.stringContaining(`"${query.split("=")[0]}"`)]);
});

it("takes a study's own factors by name, and bands as people write them", () => {
  const query = "length_band=8k-16k&temperature=0.7&run=latest&item=3&by=temperature,run&cell=temperature:0.7,seed:1";
  const { view, problems } = parse(query);
  expect(problems).toEqual([]);
  expect(view.filters).toEqual({ length_band: ["8000-16000"], temperature: ["0.7"], run: ["latest"], item: ["3"] });
  expect(printView(view)).toBe(query);
});

it("has no parameter whose name a factor could bear", () => {
  expect(VIEW_PARAMETERS.map(({ name }) => name).filter(isFactorName)).toEqual([]);
});

it("a target is a percentage, and is carried between pages", () => {
  const read = (query: string) => parseView(new URLSearchParams(query), null);
  expect(read("").view.target).toBe(90);
  expect(printView(carried(read("target=99.5%25&q=x").view))).toBe("target=99.5");
  for (const text of ["0", "101", "-5", "1e1", "high"]) expect(read(`target=${text}`).problems).toHaveLength(1);
});
