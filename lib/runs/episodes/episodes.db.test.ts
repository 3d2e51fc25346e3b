import { afterEach, expect, it } from "vitest";
import { DEPENDENT_TURNS } from "@/lib/core/notices";
import { summaryOf } from "@/lib/findings/summary/summary.service";
import { cellsReply } from "@/lib/heatmap/cells.service";
import { viewNumbers, viewSvg } from "@/lib/sharing/figures.service";
import { markdownLine } from "@/lib/sharing/markdown";
import { writeReport } from "@/lib/sharing/report/report.service";
import { reportRequest } from "@/lib/sharing/report/request";
import { studyNamer } from "@/lib/studies/names.service";
import { useDatabase } from "@/test/database";
import { startModelServer } from "@/test/model-server";
import { testStudy, viewOf } from "@/test/studies";
import { connect } from "../caller";
import { planSchema } from "../plan";
import { resumedBudget, runTasks } from "../run.service";
import { Saver } from "../saver";
import { storedRunState } from "../state.service";
import { storedContext } from "../viewer/context.service";
import { estimateWork, plannedWork, remainingWork } from "../workload";
import { findPlay } from "./plays.service";
import { playKey } from "./state";
import { simulated } from "./testing";

const database = useDatabase();
let server;
afterEach(() => server?.close());

const textOf = ({ body }) => body.messages.map(({ role, content }) => `[${role}]\n${content}`).join("\n\n");

/** A model that keeps poor notes, and counts at most `window` tokens. */
function agent(window = Infinity) {
  return (request) => {
    const [{ content: system }, ...earlier] = request.body.messages;
    const { content: prompt } = earlier.pop();
    const tokens = Math.ceil(textOf(request).length / 3.5);
    const answer = simulated("sim-poor-notes")({ system, earlier, prompt, tokens, seed: request.body.seed });
    return { answer: answer || "OK", usage: { inputTokens: Math.min(window, tokens), outputTokens: 50 } };
  };
}

async function run(study, episodes, { label, budget } = {}) {
  const price = { input: 100, output: 100 };
  const model = { name: "m", provider: "compatible", baseUrl: server.url, maxOutputTokens: 200, price };
  const plan = planSchema.parse({ models: [model], episodes: { count: 1, ...episodes }, budget, concurrency: 1 });
  const state = await storedRunState(study.db, study.slug, label);
  const work = remainingWork(plan, plannedWork(plan), state);
  const { signal } = new AbortController();
  const result = await runTasks({
    plan,
    ...work,
    anchors: [],
    budget: resumedBudget(plan, state),
    providers: await connect(plan.models, 20),
    saver: new Saver((records) => study.importRows(records, { run: label }), [1]),
    interrupt: signal,
    abandon: signal,
    onProgress: () => undefined,
    onWarning: () => undefined,
  });
  return { ...result, estimate: (await estimateWork(work))[0] };
}

it("stops at the budget in mid-episode, resumes, and rebuilds exactly what each turn was sent", async () => {
  const study = testStudy(database());
  server = await startModelServer(agent());
  const episodes = { turns: 6, turnTokens: 100, strategies: ["reset:2", "continuous"] };
  const first = await run(study, episodes, { label: "one", budget: 0.35 });
  expect(first).toMatchObject({ stop: { why: "budget" }, estimate: { trials: 36 } });
  expect(first.spent).toBeLessThan(0.35);
  const second = await run(study, episodes, { label: "one" });
  expect(second).toMatchObject({ stop: null, estimate: { trials: 36 - first.outcomes.pass - first.outcomes.fail } });
  expect(second.estimate.trials).toBeGreaterThan(18);
  expect(server.requests).toHaveLength(14);
  expect(second.spent).toBeLessThan(first.estimate.costAtMost);
  expect(first.estimate.cost / second.spent).toBeCloseTo(1, 0);
  expect(await study.cells("by=strategy")).toMatchObject(Array(2).fill({ n: 18, errors: 0 }));

  const read = async (reply) => reply(study.db, await study.study(), viewOf());
  expect((await read(cellsReply)).notices).toEqual([DEPENDENT_TURNS]);
  expect(await read(viewSvg)).toContain(DEPENDENT_TURNS);
  const site = { origin: "", study: study.slug, namer: await read(studyNamer) };
  expect(markdownLine(site, viewOf(), await read(viewNumbers))).toContain(DEPENDENT_TURNS);
  for (const format of ["html", "json"]) {
    const request = reportRequest(new URLSearchParams({ format }), await study.study());
    expect((await writeReport(study.db, await study.study(), request)).text).toContain(DEPENDENT_TURNS);
  }
  expect(await read(summaryOf)).toMatchObject({ rows: [], sentence: expect.stringContaining("only episodes") });

  const [failed] = await study.listAll("outcome=fail");
  const trial = await study.trial(failed.id);
  const context = await storedContext(study.db, await study.study(), trial);
  expect(context).toMatchObject({
    status: "verified",
    fate: { kept: false, lostIn: expect.stringMatching(/^To keep/) },
  });
  expect(server.requests.map(textOf)).toContain(context.text);

  const play = await findPlay(study.db, await study.study(), playKey(trial.record), "reviewed");
  const sizes = ({ points }) => points.map(({ y }, index) => y > (points[index - 1]?.y ?? 0));
  expect([play.lane, ...play.beside].map(sizes)).toEqual([[true, true, false, true, false, true], Array(6).fill(true)]);
  expect(await findPlay(study.db, await study.study(), trial.record.play, "reviewed")).toBeUndefined();
});

it("stores a turn that the server shortened as an error, and asks no later one", async () => {
  const study = testStudy(database());
  server = await startModelServer(agent(2048));
  await run(study, { turns: 5, turnTokens: 500, strategies: ["continuous"] });
  const cells = await study.cells("by=turn");
  expect(cells.map(({ passed, errors }) => [passed, errors])).toEqual([
    [3, 0],
    [3, 0],
    [0, 3],
  ]);
});
