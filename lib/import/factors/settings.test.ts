import { expect, it } from "vitest";
import { withConditions, withSettings } from "./settings";

const added = (conditions, listed = [], before = []) =>
  withSettings(listed, withConditions(withConditions([], before), conditions)).factors.map(({ name }) => name);

it("takes one of several settings that change together, and names the others", () => {
  const setups = ["0", "1"].map((value) => ({ model: "m", k: value, t: value, u: value, same: "x" }));
  const { factors, notes } = withSettings([], withConditions([], setups));
  expect(factors).toEqual([{ name: "k", column: null }]);
  expect(notes).toEqual([expect.stringMatching(/setting k differs.*with it: t, u\.$/)]);
});

it("takes both of two crossed settings, or one that tells all their mixes apart", () => {
  const crossed = ["00", "01", "10", "11"].map((both) => ({ k: both[0], t: both[1] }));
  expect(added(crossed)).toEqual(["k", "t"]);
  expect(added(crossed.map((each) => ({ ...each, label: each.k + each.t })))).toEqual(["label"]);
});

it("takes a setting that only some trials have", () => {
  expect(added([{ k: "1" }, {}])).toEqual(["k"]);
});

it("leaves a setting that differs only between models, or along with a factor", () => {
  expect(added(["m", "n"].map((model) => ({ model, k: model })))).toEqual([]);
  expect(
    added(
      ["0", "1"].map((k) => ({ k, own: k })),
      [{ name: "own", column: "own" }],
    ),
  ).toEqual(["own"]);
});

it("leaves a removed setting pooled until it takes a new value", () => {
  const before = [{ k: "0" }, { k: "1" }];
  expect(added([{ k: "1", length: "9" }], [], before)).toEqual([]);
  expect(added([{ k: "2" }], [], before)).toEqual(["k"]);
});

it("says what stays pooled at the limits", () => {
  const full = Array.from({ length: 12 }, (_, place) => ({ name: `f${place}`, column: null }));
  const many = Array.from({ length: 201 }, (_, place) => ({ k: String(place) }));
  for (const [listed, conditions] of [
    [full, many.slice(0, 2)],
    [[], many],
  ])
    expect(withSettings(listed, withConditions([], conditions))).toEqual({
      factors: listed,
      notes: [expect.stringContaining("differ in k are pooled")],
    });
});
