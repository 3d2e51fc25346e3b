import { expect, it } from "vitest";
import { isCut, listedValues, NO_VALUES } from "./study";

const many = Array.from({ length: 1000 }, (_, at) => `v${at}`);

it("lists for a page the first values, the latest runs, and those that are named and exist", () => {
  const listed = listedValues({ ...NO_VALUES, model: ["m"], probe: many, run: many }, () => ["v500", "stranger"]);
  expect(listed.model).toEqual(["m"]);
  expect(listed.probe).toEqual([...many.slice(0, 301), "v500"]);
  expect(listed.run).toEqual(["v500", ...many.slice(-301)]);
  expect([isCut(listed.probe), isCut(many.slice(0, 300))]).toEqual([true, false]);
});
