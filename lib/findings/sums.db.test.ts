import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { and, eq, isNull } from "drizzle-orm";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { listDigests, readDigests } from "@/db/ledger/digests";
import { digests } from "@/db/schema/states";
import { restoreBackup, writeBackup } from "@/lib/backup/backup.service";
import { VERDICTS } from "@/lib/core/trial";
import { actOnImports } from "@/lib/import/uploads.service";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { seeded } from "@/lib/runs/simulated/random";
import { regrade } from "@/lib/studies/grading.service";
import { useDatabase } from "@/test/database";
import { expectKeptSums } from "@/test/recount";
import { testStudy, viewOf } from "@/test/studies";
import { findingsOf } from "./findings.service";
import { trustOf } from "./trust/trust.service";

const database = useDatabase();
// So that some digests are read together, and others in pieces.
beforeAll(() => void Object.assign(database().db, { stepTrials: 12 }));

const random = seeded("digests");
const rows = (count) =>
  Array.from({ length: count }, () => ({
    id: random.hex(32),
    model: `m${random.below(2)}`,
    length: 1000 * (1 + random.below(2)),
    position: random.chance(0.5) ? "end" : "mid",
    mode: random.chance(0.1) ? "absent" : "present",
    prompt: `p${random.below(2)}`,
    seed: random.below(3),
    ...(random.chance(0.9) && { item: random.below(15) }),
    ...(random.chance(0.9) && { context_hash: `${random.below(30)}`, measured: random.below(2000) }),
    ...(random.chance(0.9) && { collected_at: new Date(Date.UTC(2026, 0, 1, 0, random.below(200))).toISOString() }),
    ...(random.chance(0.1) ? { outcome: "error" } : { score: 1 + random.below(10), score_min: 1, score_max: 10 }),
  }));

const emptyIn = ({ id }) => database().db.$count(digests, and(eq(digests.studyId, id), isNull(digests.packed)));

async function overturn(made) {
  const { trials } = await made.list("outcome=pass");
  const { id } = trials[random.below(trials.length)];
  const flag = await raiseFlag(made.db, await made.study(), id, { proposed: "fail", reason: "r", author: "a" });
  await actOnFlag(made.db, await made.study(), flag.id, { type: "uphold", note: "", author: "a" });
}

it("keeps sums equal to a recount through imports, flags, pass marks, removals and a restore", async () => {
  const folder = await mkdtemp(path.join(os.tmpdir(), "rotmap-sums-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const backup = path.join(folder, "backup");
  const made = testStudy(database());
  const mark = (study, at) => regrade(made.db, study.id, { passMarks: { "1-10": at } }, "a");
  const steps = {
    "an import into the same run": () => made.importRows(rows(20), { run: "first" }, "more.jsonl"),
    "another run": () => made.importRows(rows(40), { run: "second" }, "second.jsonl"),
    "a pass mark": (study) => mark(study, 6),
    "a flag": () => overturn(made),
    "a backup": () => writeBackup(database(), backup),
    "a withdrawal": (study) => actOnImports(database(), study, { upload: 1 }, "withdraw"),
    "a pass mark while trials are withdrawn": (study) => mark(study, 3),
    "their return": (study) => actOnImports(database(), study, { upload: 1 }, "restore"),
    "a new factor": () => made.importRows(rows(5), { factors: ["prompt"] }, "factor.jsonl"),
    "a restore": () => restoreBackup(database(), backup, true),
    "a flag after the restore": () => overturn(made),
  };
  await made.importRows(rows(80), { run: "first" });
  expect(await emptyIn(await made.study())).toBe(0);
  for (const [index, [name, take]] of Object.entries(steps).entries()) {
    await take(await made.study());
    const study = await made.study();
    for (const verdict of new Set(["reviewed", VERDICTS[index % 3]])) await expectKeptSums(made.db, study, verdict);
    expect(await emptyIn(study), name).toBe(0);
  }
});

it("stores no digest that a change has overtaken", async () => {
  const made = testStudy(database());
  await made.importRows(rows(30));
  const { id } = await made.study();
  const listed = await listDigests(made.db, id);
  await regrade(made.db, id, { passMarks: { "1-10": 2 } }, "a");
  await readDigests(made.db, id, listed, {});
  expect(await emptyIn({ id })).toBe(listed.length);
});

it("finds under a filter on run, item or seed what a study of those trials alone shows", async () => {
  const made = testStudy(database());
  const all = rows(60).map((row, index) => ({ ...row, run_label: `r${index % 2}` }));
  await made.importRows(all);
  const read = async ({ db, study }, query) => {
    const { spreads, contexts } = await trustOf(db, await study(), viewOf(query));
    const findings = await findingsOf(db, await study(), viewOf(query));
    return { spreads, contexts, lengths: findings.map(({ lengths }) => lengths) };
  };
  const filters = {
    "run=r1": (row) => row.run_label === "r1",
    "seed=1": (row) => row.seed === 1,
    "item=3": (row) => row.item === 3,
  };
  for (const [query, keeps] of Object.entries(filters)) {
    const alone = testStudy(database());
    await alone.importRows(all.filter(keeps));
    expect(await read(made, query), query).toEqual(await read(alone, ""));
  }
  await expectKeptSums(made.db, await made.study());
});
