import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "drizzle-orm";
import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { useDatabase } from "@/test/database";
import { EMAIL, furnish, readAll, STUDY, succeeding } from "@/test/furnish";
import { routeCaller } from "@/test/routes";
import { testStudy } from "@/test/studies";
import { restoreBackup, writeBackup } from "./backup.service";
import { dumpDatabase } from "./dump.queries";
import { KEPT_TABLES, PASSING_TABLES } from "./tables.queries";

const database = useDatabase();
const folder = mkdtempSync(path.join(os.tmpdir(), "rotmap-backup-"));
afterAll(() => rmSync(folder, { recursive: true }));

const call = (...request) => succeeding(routeCaller(database()))(...request);
const file = path.join(folder, "good");
let addresses, lines;
const state = async () =>
  JSON.stringify(await readAll(call, addresses), (name, value) => (name === "sequence" ? 0 : value));

beforeAll(async () => {
  ({ addresses } = await furnish(call));
  await writeBackup(database(), file);
  lines = gunzipSync(readFileSync(file)).toString().trimEnd().split("\n");
});

const packed = (changed) => gzipSync(`${changed.join("\n")}\n`);
const withHeader = (fields) => packed(lines.with(0, JSON.stringify({ ...JSON.parse(lines[0]), ...fields })));
function restoring(bytes, into = database()) {
  writeFileSync(path.join(folder, "other"), bytes);
  return restoreBackup(into, path.join(folder, "other"), true);
}

it("knows every table", async () => {
  const tables = await database().db.execute(sql`select tablename from pg_tables where schemaname = 'public'`);
  const dropped = ["confirmations"];
  expect(
    tables
      .map(({ tablename }) => tablename)
      .concat(dropped)
      .sort(),
  ).toEqual([...KEPT_TABLES, ...PASSING_TABLES].sort());
});

it.each([
  ["an empty file", () => "", "not a file that `rotmap backup` made"],
  ["a log", () => gzipSync('{"model": "m"}\n'), "not a file that `rotmap backup` made"],
  ["a cut file", () => readFileSync(file).subarray(0, -500), "damaged"],
  ["a wrong checksum", () => readFileSync(file).fill(0, readFileSync(file).length - 8), "damaged"],
  ["no trailer", () => packed(lines.slice(0, -1)), "cut short"],
  ["a lost row", () => packed(lines.toSpliced(5, 1)), "and should have"],
  ["a row that breaks a key", () => packed(lines.with(5, lines[4])), "could not be restored"],
  [
    "another's table",
    () => packed(lines.with(1, '{"table":"pg_authid","columns":["rolname"]}')),
    "no column pg_authid",
  ],
  ["a later format", () => withHeader({ version: 2, rotmap: "9.0.0" }), "newer rotmap (9.0.0)"],
  ["a later schema", () => withHeader({ migration: 9e12, rotmap: "9.0.0" }), "newer rotmap (9.0.0)"],
])("changes nothing for %s", async (_, bytes, message) => {
  const before = await state();
  await expect(restoring(bytes())).rejects.toThrow(message);
  expect(await state()).toBe(before);
});

it("holds one moment, whatever is written meanwhile", async ({ skip }) => {
  if (database().kind !== "server") return skip();
  const seen = [];
  await dumpDatabase(database().db, async (parts) => {
    for await (const part of parts) {
      if (part.heading?.table === "changes") await call("POST", `${STUDY}/pins`, { query: "", note: "meanwhile" });
      seen.push(...(part.rows ?? []));
    }
  });
  expect(seen.sort()).toEqual(lines.filter((line) => line.startsWith("[")).sort());
});

it("replaces only when asked, and leaves no cache or other table the worse", async () => {
  await restoreBackup(database(), file, true);
  const before = await state();
  await database().db.execute(sql`create table theirs as select 1 as n`);
  await call("POST", `${STUDY}/imports?name=later.jsonl`, '{"model": "later", "outcome": "pass"}');
  const { sequence } = await call("GET", STUDY);
  expect(await state()).not.toBe(before);
  await expect(restoreBackup(database(), file, false)).rejects.toThrow(/holds 1 study.*--replace/);
  await restoreBackup(database(), file, true);
  expect(await state()).toBe(before);
  expect((await call("GET", STUDY)).sequence).toBeGreaterThan(sequence);
  expect(await database().db.execute(sql`select n from theirs`)).toHaveLength(1);
});

it("leaves the accounts as they are now, and adds those that only the backup has", async () => {
  const other = await call("POST", "/api/v1/tokens", { name: "in the backup" });
  const later = path.join(folder, "later");
  await writeBackup(database(), later);
  await call("DELETE", `/api/v1/tokens/${other.id}`);
  await call("POST", "/api/v1/people", { email: "new@example.test", name: "new", role: "viewer" });
  const accounts = () => readAll(call, ["/api/v1/people", "/api/v1/tokens"]);
  const before = await accounts();
  await restoreBackup(database(), later, true);
  expect(await accounts()).toEqual(before);

  await database().db.execute(sql`delete from people`);
  await call("POST", "/api/v1/people", { email: EMAIL, name: "gone", role: "admin" });
  await restoreBackup(database(), later, true);
  const { "/api/v1/people": people, "/api/v1/tokens": tokens } = await accounts();
  expect(people.people.map(({ name }) => name)).toEqual(["gone", "gone (gone@example.test)"]);
  expect(tokens.tokens).toContainEqual(expect.objectContaining({ id: other.id, owner: EMAIL, status: "active" }));
});

it("changes nothing once it is called off", async () => {
  await call("POST", `${STUDY}/pins`, { query: "", note: "after the backup" });
  const before = await state();
  await expect(restoreBackup(database(), file, true, AbortSignal.abort())).rejects.toThrow("called off");
  expect(await state()).toBe(before);
});

it("waits for a reader who holds one table and wants another, and fails neither", async ({ skip }) => {
  if (database().kind !== "server") return skip();
  let restored;
  await database().db.transaction(async (tx) => {
    await tx.execute(sql`select from pins`);
    restored = restoreBackup(database(), file, true);
    await vi.waitUntil(
      async () =>
        (await tx.execute(sql`select from pg_locks where not granted and relation = 'pins'::regclass`)).length,
      30_000,
    );
    await tx.execute(sql`select from studies`);
  });
  expect(await restored).toMatchObject({ studies: 1 });
});

it("is read aside, as of one moment, while others write, and in batches bounded by bytes", async () => {
  const heavy = testStudy(database());
  await heavy.importRows(
    [1, 2, 3, 4, 5].map((item) => ({ model: "m", item, outcome: "pass", notes: "x".repeat(3e6) })),
  );
  const sizes = [];
  let table;
  let trials = 0;
  const before = await database().db.$count(sql`trials`);
  await database().aside((db) =>
    dumpDatabase(db, async (parts) => {
      for await (const { header, heading, rows = [] } of parts) {
        if (header) await heavy.importRows([{ model: "later", outcome: "pass" }], {}, "later.jsonl");
        table = heading?.table ?? table;
        if (table === "trials") trials += rows.length;
        sizes.push(rows.join("").length);
      }
    }),
  );
  expect(trials).toBe(before);
  expect(Math.max(...sizes)).toBeLessThan(7e6);
});

it("takes an older backup through the migrations since", async () => {
  const later = {
    folderMillis: 9e12,
    sql: [
      "alter table pins rename note to old_note",
      "alter table pins add note text",
      "update pins set note = upper(old_note)",
    ],
  };
  await restoring(readFileSync(file), { ...database(), migrations: [...database().migrations, later] });
  expect((await call("GET", `${STUDY}/pins`)).pins).toMatchObject([{ note: "BEFORE REVIEW" }]);
});
