import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { asc, eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { runs } from "@/db/schema/studies";
import { VERDICTS } from "@/lib/core/trial";
import { memoryFile } from "@/lib/import/sources";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { changeStudyGrading } from "@/lib/studies/grading.service";
import { useDatabase } from "@/test/database";
import { describeShared, sharedPath } from "@/test/shared";
import { testStudy, viewOf } from "@/test/studies";
import { exportTrials } from "./export.service";

const database = useDatabase();

async function exported(study, format) {
  let text = "";
  for await (const chunk of await exportTrials(study.db, await study.study(), viewOf(), format)) text += chunk;
  return text;
}

async function importText(study, text, format, options = {}) {
  const name = format === "jsonl" ? "export.jsonl" : "export.csv";
  return (await study.importing([memoryFile(name, Buffer.from(text))], options)).files[0];
}

/** All that a study shows of its cells, factors and runs. */
async function shown(study) {
  const { id, factors } = await study.study();
  const { label, at, commit, note } = runs;
  const modes = "mode=present&mode=absent";
  const queries = [...VERDICTS.map((verdict) => `verdict=${verdict}&${modes}`), "by=run,item"];
  return {
    factors: factors.map(({ name }) => name),
    runs: await study.db
      .select({ label, at, commit, note })
      .from(runs)
      .where(eq(runs.studyId, id))
      .orderBy(asc(at), asc(runs.id)),
    cells: await Promise.all(queries.map((query) => study.cells(query))),
    flagged: (await study.list("only=flagged")).total,
  };
}

const ROWS = [
  { model: "gpt-4o", probe: "B2", answer: "3", gold: "2", item: "upheld", input_tokens: 900, output_tokens: 9 },
  { model: "gpt-4o", probe: "B2", answer: "2", gold: "2", item: "open", outcome: "fail", scorer: "count", cost: 1e-7 },
  { model: "ours", score: 7, score_min: 1, score_max: 10, latency: 1.234, input_tokens: 50, output_tokens: 5 },
  { model: "ours", probe: "f", score: -2.5, score_min: -5, score_max: 5, gold: ["a", "b"] },
  { model: "=m", answer: "=HYPERLINK(1)\n\0", outcome: "pass", lang: "@x", position: 37.5 },
  { model: "e", answer: "", outcome: "fail", mode: "absent" },
  { model: "e", error: "429, slow down", lang: -1 },
  { model: "e", probe: "C", answer: null },
].map((row) => ({ length: 1000, lang: "en", ...row }));

async function fullStudy() {
  const study = testStudy(database());
  const options = { format: "native", factors: ["lang"], set: { team: "a" } };
  for (const run of ["z", "none", "a"]) {
    const described = { run, runAt: "2026-03-25", commit: `c-${run}`, note: `+${run}, "noted"\nhere` };
    expect((await study.importRows(ROWS, { ...options, ...described })).added).toBe(ROWS.length);
  }
  await study.importRows([{ ...ROWS[2], run_label: "named", collected_at: "2026-01-01" }], options, "named.jsonl");
  const settings = {
    passMarks: { "1-10": 7, "-5-5": -3 },
    emptyAsError: true,
    prices: { ours: { input: 1, output: 2 } },
  };
  await changeStudyGrading(database(), await study.study(), settings, "Ada");
  for (const item of ["upheld", "open"]) {
    const [{ id }] = (await study.list(`item=${item}`)).trials;
    const flag = await raiseFlag(study.db, await study.study(), id, {
      proposed: item === "open" ? "fail" : "pass",
      reason: "why",
      author: "Ada",
    });
    if (item === "upheld")
      await actOnFlag(study.db, await study.study(), flag.id, { type: "uphold", author: "Bo", note: "" });
  }
  return study;
}

describe.each(["flat-csv", "jsonl"])("an export as %s", (format) => {
  it("gives a new study the same cells, factors and runs", async () => {
    const source = await fullStudy();
    const text = await exported(source, format);
    const copy = testStudy(database());
    expect(await importText(copy, text, format)).toMatchObject({ reason: null, added: 25 });
    expect(await shown(copy)).toEqual(await shown(source));
    expect(await exported(copy, format)).toBe(text);
  });

  it("changes nothing in its own study, even under another run's label", async () => {
    const source = await fullStudy();
    const whole = await exported(source, "jsonl");
    const report = await importText(source, await exported(source, format), format, { run: "later" });
    expect(report).toMatchObject({ status: "imported", added: 0, remapped: 0, existing: 25, notes: [] });
    expect(await exported(source, "jsonl")).toBe(whole);
  });
});

it("writes a row a trial, with factors, run and usage as columns, and no formula", async () => {
  const rows = parse(await exported(await fullStudy(), "flat-csv"), { columns: true });
  expect(rows).toHaveLength(25);
  expect(rows.flatMap(Object.values).filter((cell) => /^[=+@]|^-\D|\0/.test(cell))).toEqual([]);
  expect(rows.find(({ flag }) => flag === "upheld")).toMatchObject({
    lang: "en",
    team: "a",
    run_at: "2026-03-25T00:00:00.000Z",
    passed: "1",
    rescored: "fail",
    cost: "0.00234",
    cost_estimated: "TRUE",
    latency: "",
  });
});

it("refuses a flat row whose outcome was edited, and says how to read it", async () => {
  const source = testStudy(database());
  await source.importRows([{ model: "m", outcome: "fail" }]);
  const [row] = parse(await exported(source, "flat-csv"), { columns: true });
  const edited = stringify([{ ...row, outcome: "pass" }], { header: true });
  const copy = testStudy(database());
  expect((await importText(copy, edited, "flat-csv")).reason).toContain("add --format native");
  await importText(copy, edited, "flat-csv", { format: "native" });
  expect(await copy.cells()).toMatchObject([{ n: 1, passed: 1 }]);
});

it("reads JSON Lines as the first release wrote them", async () => {
  const source = testStudy(database());
  await source.importRows([{ model: "m", outcome: "fail" }]);
  const row = JSON.parse(await exported(source, "jsonl"));
  for (const added of ["run", "factors", "study_factors", "cost", "latency", "input_tokens", "output_tokens"])
    Reflect.deleteProperty(row, added);
  const copy = testStudy(database());
  expect(await copy.importRows([row])).toMatchObject({ added: 1, runs: [expect.any(String)] });
  expect(await copy.cells()).toEqual(await source.cells());
});

describeShared("a flat export of the paper's logs", () => {
  it("gives the same cells, and knows the logs themselves when they follow", async () => {
    const paths = [sharedPath("data/rot-tax/rot_raw__gpt-5_4.jsonl")];
    const source = testStudy(database());
    await source.importPaths(paths);
    const copy = testStudy(database());
    await importText(copy, await exported(source, "flat-csv"), "flat-csv");
    expect(await shown(copy)).toEqual(await shown(source));
    expect(await copy.importPaths(paths)).toMatchObject({ added: 0 });
    expect(await shown(copy)).toEqual(await shown(source));
  });
});
