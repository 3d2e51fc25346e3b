import { expect, it } from "vitest";
import { importFiles } from "@/lib/import/import.service";
import { saveMapping } from "@/lib/import/mappings.service";
import { importOptionsSchema } from "@/lib/import/report";
import { exportTrials } from "@/lib/sharing/export.service";
import { useDatabase } from "@/test/database";
import { logFile, testStudy, viewOf } from "@/test/studies";
import { regrade } from "./grading.service";

const database = useDatabase();
const GRADED = [1, 5, 7, 10].map((score) => ({ model: "m", score, score_min: 1, score_max: 10 }));
const EMPTY = [
  { model: "e", answer: "", outcome: "fail" },
  { model: "e", answer: "no", outcome: "fail" },
];

it("passes only full marks until told otherwise, and follows the mark with no new import", async () => {
  const study = testStudy(database());
  await study.importRows(GRADED);
  expect(await study.cells()).toMatchObject([{ n: 4, passed: 1, meanScore: expect.closeTo(5.75, 4), scoreMax: 10 }]);
  await regrade(study.db, (await study.study()).id, { passMarks: { "1-10": 7 } }, "a");
  expect(await study.cells("verdict=logged")).toMatchObject([{ passed: 2 }]);
  await study.importRows([{ ...GRADED[2], item: "later" }], {}, "later.jsonl");
  expect(await study.cells()).toMatchObject([{ n: 5, passed: 3 }]);
});

it("takes --pass-mark for a new file or one that it has, and refuses a mark off the scale", async () => {
  const study = testStudy(database());
  expect((await study.importRows(GRADED, { passMark: 70 })).files[0]).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("1 to 10"),
  });
  await study.importRows(GRADED, { passMark: 5 });
  expect(await study.cells()).toMatchObject([{ passed: 3 }]);
  expect((await study.importRows(GRADED, { passMark: 7 })).notes).toEqual([expect.stringContaining("is 7")]);
  expect(await study.cells()).toMatchObject([{ passed: 2 }]);
});

it("counts empty answers as errors, and as failures again", async () => {
  const study = testStudy(database());
  await study.importRows(EMPTY, { emptyAsError: true });
  expect(await study.cells()).toMatchObject([{ n: 1, errors: 1 }]);
  await regrade(study.db, (await study.study()).id, { emptyAsError: false }, "a");
  expect(await study.cells()).toMatchObject([{ n: 2, errors: 0 }]);
});

it("previews the cells that the import then gives, and an export carries the settings", async () => {
  const study = testStudy(database());
  const files = [
    logFile("a.jsonl", GRADED),
    logFile("copy.jsonl", GRADED),
    logFile("bad.jsonl", [...EMPTY, "{"]),
    logFile("b.jsonl", EMPTY),
  ];
  const options = { passMark: 7, emptyAsError: true };
  const { preview, files: reports } = await study.importing(files, { ...options, dryRun: true });
  expect(reports[0].sample.map(({ outcome }) => outcome)).toEqual(["fail", "fail", "pass", "pass"]);
  await study.importing(files, options);
  const cells = await study.cells();
  expect(cells).toMatchObject(preview.cells.map(({ at, n, passed, errors }) => ({ ...at, n, passed, errors })));

  const lines = [];
  for await (const chunk of await exportTrials(study.db, await study.study(), viewOf(), "jsonl"))
    lines.push(chunk.trimEnd());
  const copy = testStudy(database());
  await copy.importRows(lines);
  expect(await copy.cells()).toEqual(cells);
});

it("starts from a saved mapping, which a flag overrides", async () => {
  const study = testStudy(database());
  await saveMapping(study.db, "judge", {
    map: { score: "grade" },
    set: { model: "old", score_max: "10" },
    passMark: 6,
    emptyAsError: false,
  });
  await study.importRows([{ grade: 7 }, { grade: 2 }], { mapping: "judge", set: { model: "new" } });
  expect(await study.cells()).toMatchObject([{ model: "new", n: 2, passed: 1 }]);
});

it("lets an importer set a new study's pass mark and repeat it, but not change it", async () => {
  const study = testStudy(database());
  const add = (score, passMark) => {
    const files = [
      logFile(`${score}.jsonl`, [
        { model: "m", score },
        { model: "m", score: 1 },
      ]),
    ];
    return importFiles(database(), {
      slug: study.slug,
      files,
      options: importOptionsSchema.parse({ passMark }),
      addsOnly: true,
    });
  };
  await add(0.6, 0.5);
  await add(0.7, 0.5);
  expect((await add(0.8, 0.9)).files).toMatchObject([
    { status: "failed", reason: expect.stringContaining("would regrade") },
  ]);
  await expect(add(0.7, 0.9)).rejects.toThrow("would regrade");
  expect(await study.cells("by=")).toMatchObject([{ n: 4, passed: 4 }]);
});
