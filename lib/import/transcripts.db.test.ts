import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { afterAll, expect, it } from "vitest";
import { restoreBackup, writeBackup } from "@/lib/backup/backup.service";
import { importThrough } from "@/lib/cli/send-logs";
import { checkReply } from "@/lib/core/reply";
import { deleteStudy, purgeDeletedStudies } from "@/lib/studies/studies.service";
import { claudeTurn, jsonLines, opencodeDatabaseAt, opencodeTurn } from "@/lib/transcripts/formats/testing";
import { useDatabase } from "@/test/database";
import { routeCaller } from "@/test/routes";
import { logFile, testStudy } from "@/test/studies";
import { importOptionsSchema, transcriptsIn } from "./report";
import { findFiles, memoryFile } from "./sources";
import { actOnImports, listUploads } from "./uploads.service";

const database = useDatabase();
const scratch = mkdtempSync(path.join(os.tmpdir(), "rotmap-logs-"));
afterAll(() => rmSync(scratch, { recursive: true }));

function folderOf(files) {
  const folder = mkdtempSync(path.join(scratch, "someone-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

const TABLES = ["imports", "changes", "thread_copies", "import_threads", "thread_anchors", "transcripts", "trials"];
const rowsOf = (table, id) => database().db.execute(sql`select * from ${sql.identifier(table)} where study_id = ${id}`);
async function stored({ study }) {
  const { id } = await study();
  const rows = [];
  for (const table of TABLES) rows.push(...(await rowsOf(table, id)));
  return JSON.stringify(rows);
}
async function shown({ study }) {
  const rows = await rowsOf("transcripts", (await study()).id);
  return Object.fromEntries(rows.map(({ id, transcript }) => [id, JSON.parse(transcript)]));
}
const calls = async (study) =>
  Object.fromEntries(Object.entries(await shown(study)).map(([id, each]) => [id, each.calls.length]));

const turns = (session, ...numbers) => numbers.flatMap((n) => claudeTurn(session, n));
const young = logFile("z.jsonl", turns("z", 1).slice(0, 2));
const origin = logFile("z.jsonl", turns("z", 1, 2, 3));
const fork = logFile("a.jsonl", [...turns("a", 1, 2), ...claudeTurn("a", 4, {}, "fork")]);
const failure = claudeTurn("f", 7, { is_error: true, content: "SECRET-ERROR" }, "failure");
const RESULTS = "model,length,outcome\nm,1000,pass\nm,2000,fail\n";

it("counts the same whatever the order of the imports, and with several at once", async () => {
  const [together, apart, reversed, racing] = [1, 2, 3, 4].map(() => testStudy(database()));
  await together.importing([young, origin, fork, origin]);
  for (const file of [young, origin, fork]) await apart.importing([file]);
  for (const file of [fork, origin, young]) await reversed.importing([file]);
  const reports = await Promise.all(
    [
      [origin, fork],
      [fork, origin],
    ].map((files) => racing.importing(files)),
  );

  expect(await calls(together)).toEqual({ z: 3, a: 1 });
  for (const other of [apart, reversed, racing]) expect(await shown(other)).toEqual(await shown(together));
  expect(reports.map(({ files }) => transcriptsIn(files).added).sort()).toEqual([0, 2]);
});

it("gives a fork what it repeats while its origin is withdrawn", async () => {
  const study = testStudy(database());
  for (const file of [young, origin, fork]) await study.importing([file]);
  const act = async (id, action) => actOnImports(database(), await study.study(), { import: id }, action);

  await act(2, "withdraw");
  expect(await calls(study)).toEqual({ z: 1, a: 2 });
  expect(await act(1, "withdraw")).toMatchObject({ trials: 0, transcripts: -1 });
  expect(await calls(study)).toEqual({ a: 3 });
  await act(2, "restore");
  expect(await calls(study)).toEqual({ z: 3, a: 1 });
});

it("previews a mixed folder as it imports it, stores no text, and then adds only what is new", async () => {
  const folder = folderOf({
    "results.csv": RESULTS,
    "p/z.jsonl": jsonLines(turns("z", 1)),
    "p/f.jsonl.gz": gzipSync(jsonLines(failure)),
    "p/z/tool-results/1.txt": RESULTS.replaceAll("m,", "SECRET,"),
    "cut.json": '{"info":{"id":"ses_a"},"messages":[{',
  });
  const { add } = opencodeDatabaseAt(path.join(folder, "opencode.db"));
  add("ses_a", opencodeTurn("ses_a", 10, 900));
  const study = testStudy(database());
  const gist = ({ files }) =>
    files.map(({ file, status, added, transcripts }) => [
      file,
      status.replace("previewed", "imported"),
      added,
      transcripts,
    ]);

  const preview = await study.importPaths([folder], { dryRun: true });
  await expect(study.study()).rejects.toThrow("no study");
  const report = await study.importPaths([folder]);
  expect(gist(preview)).toEqual(gist(report));
  expect([report.added, await calls(study)]).toEqual([2, { z: 1, f: 1, ses_a: 1 }]);
  expect(report.files.filter(({ status }) => status === "failed")).toMatchObject([{ file: `${folder}/cut.json` }]);
  expect((await listUploads(study.db, (await study.study()).id, 1)).uploads).toMatchObject([
    { files: 4, rows: 2, transcripts: 3 },
  ]);
  expect(await stored(study)).not.toMatch(/SECRET|home\/someone|\/p\//);

  appendFileSync(path.join(folder, "p/z.jsonl"), jsonLines(turns("z", 2)));
  add("ses_b", opencodeTurn("ses_b", 20, 900));
  expect(transcriptsIn((await study.importPaths([folder])).files)).toEqual({ added: 1, updated: 1, subagents: 0 });
  expect(await calls(study)).toEqual({ z: 2, f: 1, ses_a: 1, ses_b: 1 });

  const unread = (await findFiles([path.join(folder, "p")])).map((file) => ({
    ...file,
    open: file.path.endsWith("z.jsonl") ? null : file.open,
  }));
  expect((await study.importing(unread)).files.map(({ status }) => status)).toEqual([
    "duplicate",
    "duplicate",
    "skipped",
  ]);
  await study.importPaths([folder], { keepText: true });
  expect((await shown(study)).f.toolCalls).toMatchObject([{ text: { error: "SECRET-ERROR" } }]);
});

it("sends a server only what it stores", async () => {
  const folder = folderOf({
    "results.csv": RESULTS,
    "p/f.jsonl": jsonLines([...failure, { type: "novelty" }]),
    "notes.md": "SECRET",
    "history.jsonl": jsonLines([{ model: "m", answer: "SECRET" }]),
    "agent/trajectory.json": '{"schema_version":"ATIF-v9.0","steps":[{"message":"SECRET"}]}',
    "agent/claude-code.txt": jsonLines([{ message: { model: "m", content: "SECRET" } }]),
  });
  const [remote, local] = [testStudy(database()), testStudy(database())];
  let sent = "";
  async function request(address, { method, body, headers }) {
    if (body) sent += await new Response(body).text();
    const { status, bytes } = await routeCaller(database())(method, address, body, headers);
    return checkReply(new Response(bytes, { status }));
  }
  const send = async () =>
    importThrough(
      { url: "", request },
      { slug: remote.slug, files: await findFiles([folder]), options: importOptionsSchema.parse({}) },
    );
  const gist = ({ files }) =>
    files.map(({ file, status, format, notes, transcripts }) => [file, status, format, notes, transcripts]).sort();

  expect(gist(await send())).toEqual(gist(await local.importPaths([folder])));
  expect(await shown(remote)).toEqual(await shown(local));
  expect(sent).toMatch(/"context":7000/);
  expect(sent).not.toMatch(/SECRET|home\/someone|\/p\//);
  sent = "";
  await send();
  expect(sent).not.toMatch(/rotmap_transcript/);
});

it("exports transcripts with the trials, and refuses whole a file with anything more in a thread", async () => {
  const [study, copy] = [testStudy(database()), testStudy(database())];
  await study.importing([fork, young, origin, logFile("f.jsonl", failure), logFile("r.csv", [RESULTS])], {
    keepText: true,
  });
  const { bytes } = await routeCaller(database())("GET", `/api/v1/studies/${study.slug}/export?format=jsonl`);

  const smuggled = bytes.toString().replace('"id":"z"', '"id":"z","prompt":"SECRET"');
  const refused = await copy.importing([memoryFile("x.jsonl", Buffer.from(smuggled))]);
  expect(refused.files).toMatchObject([
    { status: "failed", reason: expect.stringContaining("Line 3 is not a transcript") },
  ]);
  await expect(copy.study()).rejects.toThrow("no study");

  expect((await copy.importing([memoryFile("x.jsonl", bytes)])).added).toBe(2);
  expect(await shown(copy)).toEqual(await shown(study));
});

it("leaves nothing of a large file that fails near its end", async () => {
  const study = testStudy(database());
  await study.importing([origin]);
  const before = await rowsOf("thread_copies", (await study.study()).id);
  const events = Array.from({ length: 10_000 }, (_, n) => ({
    type: "tool",
    key: `k${n}`,
    at: null,
    name: "t",
    outcome: "ok",
    size: 0,
  }));
  const thread = { ...JSON.parse(before[0].thread), id: "large", events };
  const { files } = await study.importing([logFile("x.jsonl", [{ rotmap_transcript: 1, thread }, "{"])]);
  expect(files).toMatchObject([{ status: "failed" }]);
  expect([...(await rowsOf("thread_copies", (await study.study()).id))]).toEqual([...before]);
});

it("comes back from a backup after its study is deleted", async () => {
  const study = testStudy(database());
  await study.importing([origin, fork]);
  const before = await shown(study);
  const { id } = await study.study();
  await writeBackup(database(), path.join(scratch, "backup"));
  await deleteStudy(database(), await study.study(), study.slug);
  await purgeDeletedStudies(database());
  for (const table of TABLES) expect(await rowsOf(table, id)).toHaveLength(0);

  await restoreBackup(database(), path.join(scratch, "backup"), true);
  expect(await shown(study)).toEqual(before);
  await actOnImports(database(), await study.study(), { import: 1 }, "withdraw");
  expect(await calls(study)).toEqual({ a: 3 });
});
