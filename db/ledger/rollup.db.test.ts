import { eq } from "drizzle-orm";
import fc from "fast-check";
import { expect, it } from "vitest";
import { DOLLAR } from "@/lib/core/cost";
import { isUserError } from "@/lib/core/errors";
import { OUTCOMES, VERDICTS } from "@/lib/core/trial";
import { actOnImports, listUploads } from "@/lib/import/uploads.service";
import { applyBatch, undoBatch } from "@/lib/review/batches.service";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { findScorer } from "@/lib/scoring/registry";
import { rescoreStudy } from "@/lib/scoring/rescore.service";
import { useDatabase } from "@/test/database";
import { testStudy } from "@/test/studies";
import { rollup, runRollup } from "../schema/states";

const database = useDatabase();

/** Files draw on one pool of rows, so that they overlap. Each has a time, which makes it one trial in all of them. */
const POOL = Array.from({ length: 12 }, (_, id) => ({
  id,
  timestamp: `2026-03-11T10:00:${10 + id}Z`,
  prompt: `p${id % 3}`,
  ...(id % 4 > 0 && { cost: id / 8 }),
  ...(id > 8 && { run_label: `named ${id % 2}` }),
  model: `m${id % 2}`,
  answer: String(id % 3),
  gold: "1",
  outcome: OUTCOMES[id % 4],
  other: OUTCOMES[id % 3],
  ...(id % 5 > 0 && { scorer: "count" }),
}));

const pick = (list, index) => list[index % list.length];
const outcome = fc.constantFrom(...OUTCOMES);
const step = fc.oneof(
  fc.record({
    kind: fc.constant("import"),
    rows: fc.subarray(POOL, { minLength: 1 }),
    remap: fc.boolean(),
    broken: fc.boolean(),
    factor: fc.boolean(),
  }),
  fc.record({ kind: fc.constant("rescore"), says: fc.constantFrom("pass", "fail", "unscored") }),
  fc.record({ kind: fc.constant("flag"), at: fc.nat(3), proposed: outcome }),
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant("event"),
      at: fc.nat(),
      type: fc.constantFrom("uphold", "uphold", "reject", "reopen"),
    }),
  },
  fc.record({
    kind: fc.constant("batch"),
    at: fc.nat(),
    action: fc.constantFrom("flag", "uphold", "reject"),
    proposed: outcome,
  }),
  fc.record({ kind: fc.constant("undo"), at: fc.nat() }),
  { weight: 3, arbitrary: fc.record({ kind: fc.constantFrom("withdraw", "restore"), at: fc.nat() }) },
);

async function take(tested, history, action) {
  const { db } = tested;
  const study = await tested.study();
  const ids = (await tested.listAll()).map(({ id }) => id).sort();
  const signed = { reason: "r", note: "", author: "a" };
  switch (action.kind) {
    case "import": {
      const report = await tested.importRows([...action.rows, ...(action.broken ? ["{"] : [])], {
        map: action.remap ? { outcome: "other" } : {},
        factors: action.factor ? ["prompt"] : [],
      });
      if (report.files[0].status !== "imported") return;
      const { uploads } = await listUploads(db, study.id, 1);
      return history.published.push({ ...action, upload: uploads[0].id });
    }
    case "withdraw":
    case "restore": {
      const lists = [history.published, history.withdrawn];
      const [from, to] = action.kind === "withdraw" ? lists : lists.reverse();
      const [moved] = from.splice(action.at % from.length, 1);
      if (!moved) return;
      to.push(moved);
      return actOnImports(database(), study, { upload: moved.upload }, action.kind);
    }
    case "rescore": {
      const judgement = { outcome: action.says, rule: "r", reason: "r", spans: [], unsure: true, partial: false };
      const scorers = [{ ...findScorer("count"), version: ++history.version, score: () => judgement }];
      return rescoreStudy(database(), study, { dryRun: false, author: "a", scorers });
    }
    case "flag":
      return history.flags.push(
        (await raiseFlag(db, study, pick(ids, action.at) ?? "none", { ...signed, ...action })).id,
      );
    case "event":
      return actOnFlag(db, study, pick(history.flags, action.at) ?? "none", { ...signed, ...action });
    case "batch":
      return history.batches.push(
        (await applyBatch(db, study, { ...signed, ...action, trials: ids.slice(action.at % ids.length) })).id,
      );
    default:
      return undoBatch(db, study, String(pick(history.batches, action.at)), "a");
  }
}

/** From each trial's record, decisions and threads: none of the stored states or the rollup goes into it. */
function recount(trials, verdict, factor, valueOf) {
  const outcomeOf = ({ outcomes: { logged }, decisions, flags }) => {
    const decided = decisions.at(-1)?.outcome ?? "unscored";
    const rescored = logged === "error" || decided === "unscored" ? logged : decided;
    const upheld = flags.filter(({ events }) => events.findLast(({ type }) => type !== "comment")?.type === "uphold");
    const latest = Math.max(...upheld.map((flag) => flag.changedAt));
    return { logged, rescored, reviewed: upheld.find((flag) => flag.changedAt === latest)?.proposed ?? rescored }[
      verdict
    ];
  };
  return [...new Set(trials.map(valueOf))].sort().map((value) => {
    const outcomes = trials.filter((trial) => valueOf(trial) === value).map(outcomeOf);
    const count = (...wanted) => outcomes.filter((each) => wanted.includes(each)).length;
    return {
      [factor]: value,
      n: count("pass", "fail"),
      passed: count("pass"),
      errors: count("error"),
      unscored: count("unscored"),
    };
  });
}

it("keeps the rollup equal to a recount through random imports, withdrawals, rescorings and review events", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 12, maxLength: 24 }), async (steps) => {
    const tested = testStudy(database());
    await tested.importRows(POOL.slice(0, 3));
    const history = {
      version: 1,
      flags: [],
      batches: [],
      published: [{ upload: 1, rows: POOL.slice(0, 3) }],
      withdrawn: [],
    };
    for (const action of steps)
      await take(tested, history, action).catch((error) => expect(isUserError(error), error).toBe(true));

    // Of the published files that hold a row, the one imported or restored last says how it is read.
    const logged = new Map(
      history.published.flatMap(({ rows, remap }) => rows.map((row) => [row.id, remap ? row.other : row.outcome])),
    );
    const trials = await Promise.all((await tested.listAll()).map(({ id }) => tested.trial(id)));
    expect(trials).toHaveLength(logged.size);
    expect(new Map(trials.map(({ record, outcomes }) => [record.id, outcomes.logged]))).toEqual(logged);
    const study = await tested.study();
    const factors = {
      model: ({ record }) => record.model,
      run: ({ record, run }) => record.run_label ?? run,
      ...(study.factors.length > 0 && { prompt: ({ record }) => record.prompt }),
    };
    for (const [factor, valueOf] of Object.entries(factors)) {
      for (const verdict of VERDICTS) {
        const cells = await tested.cells(`by=${factor}&verdict=${verdict}`);
        const inOrder = cells.toSorted((a, b) => (a[factor] < b[factor] ? -1 : 1));
        expect(inOrder).toMatchObject(recount(trials, verdict, factor, valueOf));
      }
    }
    const spent = trials.reduce((sum, { record }) => sum + (record.cost ?? 0) * DOLLAR, 0);
    for (const table of [rollup, runRollup]) {
      const buckets = await tested.db.select().from(table).where(eq(table.studyId, study.id));
      expect(buckets.reduce((sum, { cost }) => sum + cost, 0)).toBe(spent);
    }
    const flagged = trials.filter(({ flags }) => flags.some(({ state }) => state !== "rejected"));
    expect((await tested.list("only=flagged")).total).toBe(flagged.length);
    expect((await tested.list("only=unsure")).total).toBe(
      trials.filter(({ decisions }) => decisions.at(-1)?.unsure).length,
    );
  });
  await fc.assert(property, { seed: 3, numRuns: 15 });
}, 180_000);
