import { expect, it } from "vitest";
import { fileOf, readAll } from "../testing";
import { timeOf } from "./times";

it.each(
  [
    [
      "2026-03-11",
      "2026/3/11",
      "11.03.2026",
      "11.3.26",
      "11/03/2026",
      "11-03-26",
      "20260311",
      "46092",
      46092,
      "11 Mar 2026",
      "11-Mar-26",
      "March 11th, 2026",
      "Wednesday, March 11, 2026",
    ].map((value) => [value, "2026-03-11T00:00Z"]),
    [
      "2026-03-11 18:00",
      "11/03/2026 6:00:00 PM",
      "46092.75",
      "46092,75",
      "Wed, 11 Mar 2026 18:00:00 GMT",
      "2026-03-11T20:00:00.000000+0200",
      "2026-03-11 13:00:00-05",
      1773252000,
      1773252000000,
    ].map((value) => [value, "2026-03-11T18:00Z"]),
    [["11 Mar 2026 12:30 am", "2026-03-11T00:30Z"]],
  ].flat(),
)("reads %s", (value, iso) => {
  expect(timeOf(value, "day-first")).toBe(Date.parse(String(iso)));
});

it.each(["30 Feb 2026", "11 Foo 2026", "2026-03-11 25:00", "March 2026", "soon", "-5"])(
  "finds no time in %s",
  (text) => {
    expect(timeOf(text, "day-first")).toBeNull();
  },
);

const read = (header, dates, set = {}) =>
  readAll(fileOf([header, ...dates.map((date) => `m,pass,${date}`)].join("\n"), { path: "a.csv" }), { set });
const days = ({ trials }) =>
  trials.map(({ collectedAt }) => collectedAt && new Date(collectedAt).toJSON().slice(5, 10));

it.each(["model,outcome,collected_at", "llm,verdict,collected_at"])(
  "settles day and month by the whole of %s, or asks",
  async (header) => {
    const doubtful = Array.from({ length: 150 }, () => "3/4/2026");
    expect(days(await read(header, [...doubtful, "3/17/2026"]))[0]).toBe("03-04");
    expect(days(await read(header, [...doubtful, "17/3/2026"]))[0]).toBe("04-03");
    expect(days(await read(header, ["4/4/2026"]))).toEqual(["04-04"]);
    expect((await read(header, doubtful)).question).toContain("--set date_order=day-first");
    expect((await read(header, ["3/4/2026", "3/17/2026", "17/3/2026"])).question).toContain("date_order");
    expect(days(await read(header, ["3/4/2026"], { date_order: "day-first" }))).toEqual(["04-03"]);
  },
);

it("is not held up by a column that only seems to hold times", async () => {
  const doubtful = await read("llm,verdict,timestamp", ["3/4/2026"]);
  expect(days(doubtful)).toEqual([null]);
  expect(doubtful.notes.join()).toContain("--set date_order=month-first");
  expect(days(await read("llm,verdict,ts", ["46092"]))).toEqual([null]);
});
