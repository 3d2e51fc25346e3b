import fc from "fast-check";
import { expect, test } from "vitest";
import { isFactorName, settingName } from "./factors";
import { VIEW_PARAMETERS } from "./url";

test.each([
  ["temperature", "temperature"],
  ["topP", "top_p"],
  ["reasoning.effort", "reasoning_effort"],
  ["Prompt Style", "prompt_style"],
  ["limit", "setting_limit"],
  ["constructor", "setting_constructor"],
  ["5-shot", "setting_5_shot"],
])("the setting %s is named %s", (key, name) => {
  expect(settingName(key)).toBe(name);
});

test("any key gives a name that a factor may have", () => {
  const keys = fc.oneof(fc.string({ unit: "binary", maxLength: 80 }), fc.string({ maxLength: 80, size: "max" }));
  fc.assert(
    fc.property(keys, (key) => isFactorName(settingName(key))),
    { seed: 1, numRuns: 500 },
  );
});

test("long keys that differ only at their end get different names", () => {
  expect(settingName(`${"x".repeat(60)}1`)).not.toBe(settingName(`${"x".repeat(60)}2`));
});

test("no parameter of a view can name a factor", () => {
  expect(VIEW_PARAMETERS.map(({ name }) => name).filter(isFactorName)).toEqual([]);
});
