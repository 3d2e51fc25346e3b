import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { expect, it } from "vitest";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy } from "@/test/studies";

const database = useDatabase();

/** These are about findings and scorers. */
const NOT_ABOUT_IMPORT = ["near-equal-lengths", "reasoning-text", "key-echo"];

function commandOf(args) {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      map: { type: "string", multiple: true },
      set: { type: "string", multiple: true },
      "pass-mark": { type: "string" },
      "empty-as-error": { type: "boolean" },
    },
  });
  const fields = (pairs: string[] = []) => Object.fromEntries(pairs.map((pair) => pair.split("=")));
  const passMark = values["pass-mark"] === undefined ? undefined : Number(values["pass-mark"]);
  return {
    path: positionals[0],
    options: { map: fields(values.map), set: fields(values.set), passMark, emptyAsError: values["empty-as-error"] },
  };
}

async function resultOf({ name, imports, has = {} }) {
  const study = testStudy(database());
  let said = "";
  for (const { path, options } of imports.map(commandOf)) {
    const { files, notes } = await study.importPaths([sharedPath(`cases/${name}/${path}`)], options);
    expect(files.filter(({ status }) => status === "failed").map(({ reason }) => reason)).toEqual([]);
    said += [...notes, ...files.flatMap((file) => file.notes)].join("\n");
  }
  const cells = await study.cells();
  const trials = await study.listAll();
  const sum = (count) => cells.reduce((total, cell) => total + cell[count], 0);
  const valuesOf = (factor) => [...new Set(trials.map(({ condition }) => condition[factor]))].sort();
  return {
    cells: cells
      .filter(({ n }) => n > 0)
      .map(({ passed, n }) => `${passed}/${n}`)
      .sort(),
    total: `${sum("passed")}/${sum("n")}`,
    trials: trials.length,
    uncounted: sum("errors") + sum("unscored"),
    has: Object.fromEntries(Object.keys(has).map((factor) => [factor, valuesOf(factor)])),
    says: said,
  };
}

function expectedOf({ cells, total, trials, uncounted, has, says }) {
  const values = Object.entries<unknown[]>(has ?? {}).map(([factor, own]) => [
    factor,
    own.map((value) => String(value ?? "")).sort(),
  ]);
  const all = {
    cells: cells?.toSorted(),
    total,
    trials,
    uncounted,
    has: Object.fromEntries(values),
    says: says && expect.stringContaining(says),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

describeShared("the shared cases", () => {
  const cases = JSON.parse(readFileSync(sharedPath("cases/cases.json"), "utf8"));
  for (const each of cases.filter(({ name }) => !NOT_ABOUT_IMPORT.includes(name))) {
    it(each.name, async () => {
      expect(await resultOf(each)).toMatchObject(expectedOf(each));
    });
  }
});
