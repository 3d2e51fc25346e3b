import fc from "fast-check";
import { expect, it } from "vitest";
import { transcriptRollup, transcripts } from "@/db/schema/transcripts";
import { PriceList } from "@/lib/core/price-list";
import { storeThreads } from "@/lib/import/threads.service";
import { actOnImports } from "@/lib/import/uploads.service";
import { simulatedThread } from "@/lib/runs/simulated/transcripts";
import { requireStudy, studySummary } from "@/lib/studies/studies.service";
import { useDatabase } from "@/test/database";
import { routeCaller } from "@/test/routes";
import { testStudy } from "@/test/studies";
import { figuresOf } from "./figures";
import { transcriptsReply } from "./figures.service";
import { PLAIN_VIEW } from "./params";
import { addSums, sumsOf } from "./sums";

const database = useDatabase();
const prices = await PriceList.load();

const DAY = 86_400_000;
const START = Date.UTC(2026, 0, 1);
const dateOf = (time) => new Date(time).toISOString().slice(0, 10);

/** The first `share` of thread `n`. Some change model half way, so that growing moves them to another bucket. */
function threadOf(n, share = 1) {
  const work = {
    id: `t${n}`,
    model: `m${n % 2}`,
    project: `p${n % 3}`,
    startedAt: START + n * 23 * DAY,
    rot: 2,
    calls: 120,
  };
  const { events, ...thread } = simulatedThread(work);
  const changed = events.map((event, place) => ({
    ...event,
    ...(event.type === "call" && n % 3 === 0 && place > 130 && { model: "m2" }),
    ...(n === 7 && { at: null }),
  }));
  return {
    ...thread,
    agent: `a${n % 4 === 0 ? 0 : 1}`,
    parent: n === 5 ? "t0" : null,
    ...(n === 7 && { project: null, createdAt: null }),
    events: changed.slice(0, Math.ceil(events.length * share)),
  };
}

const maybe = (...values) => fc.option(fc.constantFrom(...values), { freq: 2 });
const date = fc.option(
  fc.integer({ min: -5, max: 200 }).map((day) => dateOf(START + day * DAY)),
  { freq: 2 },
);
const filters = fc.record({
  agent: maybe("a0", "a1"),
  model: maybe("m0", "m2"),
  project: maybe("p0", "p1"),
  from: date,
  to: date,
});
const files = fc.array(
  fc.uniqueArray(fc.tuple(fc.nat(7), fc.constantFrom(0.4, 1)), { minLength: 2, maxLength: 6, selector: ([n]) => n }),
  { minLength: 3, maxLength: 3 },
);

const kept =
  ({ agent, model, project, from, to }) =>
  (transcript) =>
    [null, transcript.agent].includes(agent) &&
    [null, transcript.project].includes(project) &&
    (model === null || transcript.calls.some((call) => call.model === model)) &&
    (from === null || (transcript.startedAt !== null && dateOf(transcript.startedAt) >= from)) &&
    (to === null || (transcript.startedAt !== null && dateOf(transcript.startedAt) <= to));

it("keeps a rollup that equals a recount under any filter, through imports, growth, withdrawal and restoring", async () => {
  const { db } = database();
  let runs = 0;
  const property = fc.asyncProperty(files, fc.array(filters, { minLength: 6, maxLength: 6 }), async (logs, views) => {
    const slug = `grown-${runs++}`;
    async function check() {
      const study = await requireStudy(db, slug);
      const rows = (await db.select().from(transcripts)).filter(({ studyId }) => studyId === study.id);
      for (const view of [{}, ...views].map((filter) => ({ ...PLAIN_VIEW, ...filter, beyond: 40_000 }))) {
        const counted = rows.map(({ transcript }) => transcript).filter(kept(view));
        const recount = counted.reduce((all, each) => addSums(all, sumsOf(each, prices)), {});
        const reply = await transcriptsReply(db, study, view, null);
        expect(reply).toMatchObject(figuresOf(recount, view, null));
        expect(reply.transcripts.map(({ id }) => id).sort()).toEqual(counted.map(({ id }) => id).sort());
      }
      expect((await studySummary(db, study)).threads.all).toBe(rows.length);
    }
    for (const [place, log] of logs.entries()) {
      await storeThreads(
        database(),
        slug,
        `file-${place}`,
        log.map(([n, share]) => threadOf(n, share)),
      );
      await check();
    }
    for (const [action, id] of [
      ["withdraw", 2],
      ["withdraw", 1],
      ["restore", 2],
      ["withdraw", 3],
      ["withdraw", 2],
    ]) {
      await actOnImports(database(), await requireStudy(db, slug), { import: id }, action);
      await check();
    }
    expect(await db.$count(transcriptRollup)).toBe(0);
  });
  await fc.assert(property, { seed: 15, numRuns: 3, endOnFailure: true });
}, 120_000);

it("answers on its route with the safe length of another study", async () => {
  const trials = [20_000, 50_000].flatMap((length) =>
    Array.from({ length: 60 }, (_, item) => ({
      model: "m1",
      probe: "p",
      length,
      item,
      outcome: length > 20_000 && item % 2 ? "fail" : "pass",
    })),
  );
  await testStudy(database(), "measured").importRows(trials);
  const threads = [0, 1, 5].map((n) => threadOf(n));
  await storeThreads(database(), "team", "logs", threads);
  const get = (query) => routeCaller(database())("GET", `/api/v1/studies/team/transcripts?${query}`);

  const { json, spec } = await get("against=measured");
  expect(spec.reply.safeParse(json).error).toBeUndefined();
  const calls = threads.flatMap(({ events }) => events.filter(({ model }) => model === "m1"));
  expect(json.beyond).toMatchObject({
    calls: calls.filter(({ context }) => context > 20_000).length,
    of: { calls: calls.length },
    unmeasured: ["m0", "m2"],
  });
  expect(json.transcripts.map(({ id, parent }) => [id, parent])).toEqual([
    ["t5", "t0"],
    ["t1", null],
    ["t0", null],
  ]);
  expect(json.simulated).toBe(true);
  expect((await get("project=none")).json).toMatchObject({
    transcripts: [],
    finding: "none",
    notices: [expect.stringContaining('"none"')],
  });
  expect([(await get("against=none")).status, (await get("from=March")).status]).toEqual([404, 400]);
});
