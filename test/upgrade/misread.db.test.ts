import path from "node:path";
import { beforeAll, expect, it } from "vitest";
import { restoreBackup } from "@/lib/backup/backup.service";
import { memoryFile } from "@/lib/import/sources";
import { useDatabase } from "../database";
import { testStudy } from "../studies";
import { MISREAD } from "./misread-inputs";

const database = useDatabase();
beforeAll(() => restoreBackup(database(), path.join(import.meta.dirname, "misread.jsonl.gz"), false));

const file = (name) => memoryFile(name, Buffer.from(MISREAD[name]));

it("keeps runs that were merged as they are, until each file comes again and adds the rows that it lost", async () => {
  const study = testStudy(database(), "nights");
  const ids = (await study.listAll()).map(({ id }) => id);
  expect(await study.cells()).toMatchObject([{ passed: 10, n: 15 }]);
  for (const round of [
    [8, 0, 7],
    [0, 0, 0],
  ]) {
    for (const [at, night] of [3, 1, 2].entries()) {
      const files = [file(`nights/${night}.jsonl`)];
      expect(await study.importing(files, { dryRun: true })).toMatchObject({ added: round[at] });
      expect(await study.importing(files)).toMatchObject({ added: round[at] });
    }
  }
  expect(await study.cells("by=run")).toMatchObject([
    { passed: 9, n: 10 },
    { passed: 8, n: 10 },
    { passed: 7, n: 10 },
  ]);
  expect((await study.listAll()).map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
});

it("corrects what was taken from a path, and keeps the ids", async () => {
  const study = testStudy(database(), "window");
  const ids = (await study.listAll()).map(({ id }) => id);
  expect(await study.cells("by=model,length")).toMatchObject([{ model: "gpt4", length: 32000, n: 3 }]);
  expect(await study.importing([file("window/gpt4-32k/quiz.jsonl")])).toMatchObject({ added: 0 });
  expect(await study.cells("by=model,length")).toMatchObject([{ model: "gpt4-32k", length: null, n: 3 }]);
  expect((await study.listAll()).map(({ id }) => id)).toEqual(ids);
});

it("puts the trials in the place of the means that were taken for them", async () => {
  const study = testStudy(database(), "means");
  expect(await study.cells("by=model")).toMatchObject([{ passed: 1, n: 3 }]);
  for (const added of [12, 0]) expect(await study.importing([file("means/results.json")])).toMatchObject({ added });
  expect(await study.cells("by=model")).toMatchObject([{ passed: 7, n: 12 }]);
});
