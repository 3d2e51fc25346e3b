import { expect, it } from "vitest";
import { DEFAULT_VIEW } from "@/lib/core/view";
import { axesOf, toggleBands } from "./axes";

const values = {
  model: ["m"],
  probe: ["A"],
  length: ["5000"],
  position: ["end"],
  mode: ["present", "absent"],
  composition: ["diverse", "redundant"],
  variant: [""],
  unit: ["tokens"],
};
const axes = (view, more = {}) => axesOf({ ...DEFAULT_VIEW, ...view }, { ...values, ...more });

it("starts with probe and position against model and length, less what the study lacks", () => {
  expect(axes({})).toEqual({ rows: ["probe", "position"], columns: ["model", "length"] });
  expect(axes({}, { probe: [""], position: ["na"] }).rows).toEqual([]);
});

it("keeps variants apart unless the view names its rows", () => {
  expect(axes({}, { variant: ["x", "y"] }).rows).toContain("variant");
  expect(axes({ rows: ["probe"] }, { variant: ["x", "y"] }).rows).toEqual(["probe"]);
});

it("never pools modes or lets units share an axis", () => {
  expect(axes({ rows: [], filters: { mode: ["present", "absent"] } }).rows).toEqual(["mode"]);
  expect(axes({}, { unit: ["tokens", "characters"] }).columns).toEqual(["model", "unit", "length"]);
});

it("keeps own factors apart, but for turns and those that the view pools", () => {
  const own = { temperature: ["0", "1"], effort: ["low"], turn: ["1", "2"] };
  expect(axes({}, own).rows).toEqual(["probe", "temperature", "position"]);
  expect(axes({ pool: ["temperature"] }, own).rows).toEqual(["probe", "position"]);
});

it("offers bands only where they would merge something", () => {
  const plain = { ...values, length_band: ["4000-8000"], position_band: ["end"] };
  expect(toggleBands(axes({}), plain)).toBeNull();
  const close = { ...plain, length: ["5000", "6000"] };
  const { toggled } = toggleBands(axes({}), close);
  expect(toggled).toEqual({ rows: ["probe", "position"], columns: ["model", "length_band"] });
  expect(toggleBands(toggled, close)).toEqual({ banded: true, toggled: axes({}) });
});
