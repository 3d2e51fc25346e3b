import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { z } from "zod";
import { packagePath } from "@/db/package-path";
import { sharedPath, sharedSkipReason } from "@/test/shared-path";
import { scratchFolder } from "../cleanup";
import { CLI, runBuild, type Usage } from "../processes";
import { USUAL, writeStudy } from "../studies";
import { atMost, compared, count, megabytes, type Row } from "../table";
import { rate } from "./import";

const FILES = 2_000;
const ROWS_A_FILE = [1, 10];
const PROMPTFOO_ROWS = 35_500;
/** The first release, whose import of promptfoo's results is the baseline. */
const RELEASE = "59c2bb7";

const run = promisify(execFile);

/** Into an embedded database that exists already, since making one takes longer than a small import. */
async function timeImport(cli: string, input: string): Promise<Usage> {
  const storage = { DATABASE_URL: "", ROTMAP_DATA_DIR: await scratchFolder() };
  const first = path.join(await scratchFolder(), "first.jsonl");
  await writeStudy(first, USUAL, 1);
  await runBuild(cli, storage, "import", first, "--study", "first");
  return runBuild(cli, storage, "import", input, "--study", "files");
}

export async function* smallFileRows(): AsyncGenerator<Row> {
  for (const rows of ROWS_A_FILE) {
    const whole = path.join(await scratchFolder(), "whole.jsonl");
    await writeStudy(whole, USUAL, FILES * rows);
    const lines = (await readFile(whole, "utf8")).split("\n");
    const folder = await scratchFolder();
    for (let file = 0; file < FILES; file++)
      await writeFile(path.join(folder, `${file}.jsonl`), lines.slice(file * rows, (file + 1) * rows).join("\n"));
    const [many, one] = [await timeImport(CLI, folder), await timeImport(CLI, whole)];
    yield atMost(3, `Embedded: ${count(FILES * rows)} rows in ${count(FILES)} files`, [many.ms, one.ms], "in one file");
  }
}

/** The release's CLI, built with its own packages. Null in a checkout that lacks its commit. */
async function buildRelease(): Promise<string | null> {
  const folder = path.join(await scratchFolder(), "release");
  const archive = `${folder}.tar`;
  const archived = await run("git", ["archive", "--output", archive, RELEASE], { cwd: packagePath(".") }).catch(
    () => null,
  );
  if (!archived) return null;
  await mkdir(folder);
  await run("tar", ["-xf", archive], { cwd: folder });
  await run("npm", ["ci", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder });
  const build = 'await (await import("./scripts/setup/builds.js")).cli.make()';
  await run(process.execPath, ["--input-type=module", "--eval", build], { cwd: folder });
  return path.join(folder, "dist/cli.js");
}

const resultsSchema = z.looseObject({ results: z.looseObject({ results: z.array(z.looseObject({})) }) });

/** A real file of results, with its rows repeated under new ids. */
async function writeResults(file: string, length: number): Promise<void> {
  const document = resultsSchema.parse(JSON.parse(await readFile(sharedPath("data/promptfoo/results.json"), "utf8")));
  const real = document.results.results;
  const results = Array.from({ length }, (_, at) => ({ ...real[at % real.length], id: randomUUID(), testIdx: at }));
  await writeFile(file, JSON.stringify({ ...document, results: { ...document.results, results } }, null, 2));
}

export async function* promptfooRows(mostRows: number): AsyncGenerator<Row> {
  const rows = Math.min(mostRows, PROMPTFOO_ROWS);
  const what = `Embedded: ${count(rows)} of promptfoo's results`;
  const missing = sharedSkipReason();
  const release = missing ? null : await buildRelease();
  if (!release) {
    yield { what, figure: `Not run. ${missing ?? `Git does not have commit ${RELEASE}.`}` };
    return;
  }
  const file = path.join(await scratchFolder(), "results.json");
  await writeResults(file, rows);
  const [now, then] = [await timeImport(CLI, file), await timeImport(release, file)];
  const rates = compared(what, [(1000 * rows) / now.ms, (1000 * rows) / then.ms], `at ${RELEASE}`, rate);
  yield { ...rates, target: "at least 3×", met: then.ms >= 3 * now.ms };
  const peaks = compared("Its peak memory", [now.peakMb, then.peakMb], `at ${RELEASE}`, megabytes);
  yield { ...peaks, target: "under 1 GB", met: now.peakMb < 1024 };
}
