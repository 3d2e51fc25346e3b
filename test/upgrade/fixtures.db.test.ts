import { parse } from "csv-parse/sync";
import postgres from "postgres";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { openDatabase } from "@/db/open";
import { openSessions } from "@/lib/access/better-auth.service";
import { identify } from "@/lib/access/identify.service";
import { restoreBackup } from "@/lib/backup/backup.service";
import { agreedOutcomes, labelsOn } from "@/lib/review/labels.queries";
import { requireStudy, shownStudies } from "@/lib/studies/studies.service";
import { createStorage, useDatabase } from "../database";
import { EMAIL, STUDY, succeeding } from "../furnish";
import { expectKeptSums } from "../recount";
import { routeCaller } from "../routes";
import {
  afterReimport,
  describedRoutes,
  importGrown,
  importInputs,
  readFixtures,
  trialsAddress,
  writeFiles,
} from "./fixture";

const fixtures = readFixtures();

/** A later release may add fields to a reply, checks to the list of them, and notices. */
async function expectReplies(call, replies, addresses = Object.keys(replies)) {
  for (const address of addresses) {
    const released = replies[address];
    const reply = await call("GET", address);
    if (released.checks)
      reply.checks = released.checks.map(({ check }) => reply.checks.find((each) => each.check === check));
    if (released.notices) reply.notices = reply.notices.filter((text) => released.notices.includes(text));
    expect(reply, address).toMatchObject(released);
  }
}

/** A CSV file's rows, with the JSON in its cells read, and without an export's version. */
function csvRows(text) {
  const cast = (cell) => (/^(\{"|\[\{)/.test(cell) ? JSON.parse(cell) : cell);
  return parse(text, { columns: true, cast }).map(({ rotmap_export, ...row }) => row);
}

/** Each released column keeps its place. */
async function expectDownloads(database, downloads = {}) {
  for (const [address, released] of Object.entries(downloads)) {
    const text = String((await routeCaller(database)("GET", address)).bytes);
    const [header] = released.split(/\r?\n/);
    expect(text.slice(0, header.length), address).toBe(header);
    expect(csvRows(text), address).toMatchObject(csvRows(released));
  }
}

/** What a file itself says of each trial, by id. Review and the scorers' present rules are left out. */
function asLogged(trials) {
  const logged = ({ outcomes, flag, unsure, ...trial }) => [trial.id, { ...trial, logged: outcomes.logged }];
  return Object.fromEntries(trials.map(logged));
}

describe.each(fixtures)("what rotmap $name stored", ({ expected, backup, serverDump, dataFolder }) => {
  const empty = useDatabase();

  async function expectWhole(database) {
    const call = succeeding(routeCaller(database));
    const kept = await requireStudy(database.db, "kept");
    const confirmed = await agreedOutcomes(database.db, kept.id);
    expect([...(await labelsOn(database.db, kept.id, [...confirmed.keys()])).values()]).toMatchObject([
      expect.arrayContaining([expect.objectContaining({ author: "two", outcome: "pass", withdrawnAt: null })]),
    ]);
    await expectReplies(call, expected.replies);
    await expectDownloads(database, expected.downloads);
    for (const study of await shownStudies(database.db)) await expectKeptSums(database.db, study);
    const sessions = await openSessions(database.db, "http://localhost", {
      secret: "another secret, and long enough for it",
    });
    expect(await sessions.signIn(EMAIL, expected.password)).toHaveLength(1);
    const bearer = new Headers({ authorization: `Bearer ${expected.token}` });
    expect(await identify(database.db, { sessions }, bearer)).toMatchObject({ person: { email: EMAIL } });
    for (const study of [STUDY, "/api/v1/studies/new"])
      expect(await call("POST", `${study}/imports?name=new.jsonl`, '{"model": "m"}')).toMatchObject({ added: 1 });
  }

  it("went through migrations that have not been edited since", () => {
    const now = empty().migrations.map(({ hash }) => hash);
    expect(now.slice(0, expected.migrations.length)).toEqual(expected.migrations);
  });

  it("opens where it lies", async () => {
    const { settings, remove } = await createStorage();
    onTestFinished(remove);
    if (settings.kind === "server") {
      const sql = postgres(settings.url, { max: 1 });
      await sql.unsafe(serverDump()).finally(() => sql.end());
    } else {
      writeFiles(settings.dataDir, dataFolder());
    }
    const database = await openDatabase(settings);
    await expectWhole(database).finally(database.close);
  });

  it("is restored from its backup", async () => {
    await restoreBackup(empty(), backup, false);
    await expectWhole(empty());
  });
});

describe.each(fixtures.filter(({ inputs }) => inputs))("the files that rotmap $name imported", (fixture) => {
  const { expected, inputs } = fixture;
  const database = useDatabase();
  const call = (...request) => succeeding(routeCaller(database()))(...request);
  const idsIn = async (study) => (await call("GET", trialsAddress(study))).trials.map(({ id }) => id);
  /** Tuesday's rows are all among Monday's, so they are the same trials. Version 0.1.0 counted them again. */
  const isFromPart = async (study, { id, model }) =>
    model === "twice" &&
    (await call("GET", `/api/v1/studies/${study}/trials/${id}`)).sources.every(({ file }) => file.includes("tuesday"));
  beforeAll(() => restoreBackup(database(), fixture.backup, false));

  it("add nothing, and change no count, id, flag or pin, when they are imported again", async () => {
    for (const command of expected.imports)
      expect(await importInputs(call, inputs, command), command.paths.join()).toMatchObject({ added: 0, invalid: 0 });
    await expectReplies(call, afterReimport(expected.replies), expected.steady);
  });

  it("give a new study the same trials, under the same ids", async () => {
    for (const command of expected.imports)
      await importInputs(call, inputs, { ...command, study: `new-${command.study}` });
    for (const study of new Set(expected.imports.map((command) => command.study))) {
      const { trials } = await call("GET", trialsAddress(`new-${study}`));
      const all = expected.replies[trialsAddress(study)].trials;
      const parts = await Promise.all(all.map((trial) => isFromPart(study, trial)));
      const released = all.filter((_, index) => !parts[index]);
      expect(asLogged(trials), study).toMatchObject(asLogged(released));
      expect(trials, study).toHaveLength(released.length);
    }
  });

  it("add only the new row when they have grown", async () => {
    for (const command of expected.grown) {
      const before = await idsIn(command.study);
      expect(await importGrown(call, inputs, command), command.paths.join()).toMatchObject({ added: 1 });
      const after = await idsIn(command.study);
      expect(after).toHaveLength(before.length + 1);
      expect(after).toEqual(expect.arrayContaining(before));
    }
  });

  it("came through routes that are still described, with every parameter", () => {
    const kept = Object.entries(expected.routes).map(([route, names]) => [route, expect.arrayContaining(names)]);
    expect(describedRoutes()).toMatchObject(Object.fromEntries(kept));
  });
});
