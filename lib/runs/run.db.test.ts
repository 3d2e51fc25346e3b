import { afterEach, describe, expect, it } from "vitest";
import { findingsOf } from "@/lib/findings/findings.service";
import { useDatabase } from "@/test/database";
import { startModelServer } from "@/test/model-server";
import { testStudy, viewOf } from "@/test/studies";
import { solveContext } from "./context/solve";
import { planSchema } from "./plan";
import { createProvider } from "./providers";
import { resumedBudget, runTasks } from "./run.service";
import { editRun } from "./runs.service";
import { Saver } from "./saver";
import { plannedTasks, planUnder, remainingTasks } from "./schedule";
import { storedRunState } from "./state.service";

const database = useDatabase();
const KEY = "sk-test-not-a-real-key";
let server;
afterEach(() => server?.close());

const solve = ({ system, prompt }) => solveContext(system, prompt).answer;

async function run(
  study,
  provider,
  { label, ...more } = {},
  store = (records) => study.importRows(records, { run: label }),
) {
  const model = {
    name: "m",
    provider,
    baseUrl: server.url,
    apiKeyEnv: "KEY",
    maxOutputTokens: 100,
    price: { input: 100, output: 100 },
  };
  const grid = { probes: ["A"], lengths: [2000], positions: ["front", "end"], items: 3 };
  const plan = planUnder(
    planSchema.parse({ models: [model], grid, anchorEvery: 0, retries: 1, timeoutSeconds: 20, ...more }),
    label,
  );
  const state = await storedRunState(study.db, study.slug, label);
  const providers = new Map();
  for (const planned of plan.models)
    providers.set(planned, await createProvider({ ...planned, timeoutMs: plan.timeoutSeconds * 1000 }, { KEY }));
  const never = new AbortController().signal;
  const warnings = [];
  const saver = new Saver(store, [1]);
  const tasks = remainingTasks(plan, plannedTasks(plan), state);
  const listeners = { onProgress: () => undefined, onWarning: (text) => warnings.push(text) };
  return {
    ...(await runTasks({
      plan,
      tasks,
      anchors: state.anchors,
      ratios: state.ratios,
      budget: resumedBudget(plan, state),
      providers,
      saver,
      interrupt: never,
      abandon: never,
      ...listeners,
    })),
    warnings,
    saver,
  };
}

describe.each(["openai", "anthropic", "compatible"])("through the %s protocol", (provider) => {
  it("waits out a 429, stores a time-out as an error, and retries only that next time", async () => {
    const study = testStudy(database());
    let stuck;
    server = await startModelServer((request, index) => {
      if (index === 0) return { status: 429, headers: { "retry-after-ms": "20" } };
      stuck ??= request.prompt;
      return request.prompt === stuck ? { hang: true } : solve(request);
    });
    expect(await run(study, provider, { timeoutSeconds: 1.5, concurrency: 1 })).toMatchObject({
      stop: null,
      outcomes: { pass: 5, error: 1 },
    });
    expect(await study.cells("by=")).toMatchObject([{ n: 5, errors: 1 }]);
    const [failed] = await study.listAll("outcome=error");

    stuck = "none";
    const asked = server.requests.length;
    await run(study, provider);
    expect(server.requests).toHaveLength(asked + 1);
    expect(await study.cells("by=")).toMatchObject([{ n: 6, passed: 6, errors: 0 }]);
    expect(await study.trial(failed.id)).toMatchObject({ excluded: "superseded" });
    expect(JSON.stringify(await study.trial(failed.id))).not.toContain(KEY);
  });
});

it("never passes the budget, with calls in flight or across runs", async () => {
  const study = testStudy(database());
  server = await startModelServer((request) => ({
    answer: solve(request),
    delayMs: 50,
    usage: { inputTokens: 2900, outputTokens: 100 },
  }));
  // Each call costs $0.30, so three fit and a fourth does not.
  expect(await run(study, "openai", { budget: 1.1, concurrency: 6 })).toMatchObject({
    stop: { why: "budget" },
    done: 3,
  });
  expect(await run(study, "openai", { budget: 1.1 })).toMatchObject({ stop: { why: "budget" }, done: 0 });
  expect(server.requests).toHaveLength(3);
  expect(await run(study, "openai", { budget: 5 })).toMatchObject({ stop: null, done: 3, spent: expect.closeTo(1.8) });
});

it("keeps to its concurrency, tops up, and leaves anchors out of the counts", async () => {
  const study = testStudy(database());
  const calls = { open: 0, most: 0 };
  server = await startModelServer(async (request, index) => {
    calls.most = Math.max(calls.most, ++calls.open);
    await new Promise((resolve) => setTimeout(resolve, 100));
    calls.open--;
    return { answer: solve(request), usage: { inputTokens: index < 8 ? 2000 : 2400, outputTokens: 5 } };
  });
  expect((await run(study, "openai", { concurrency: 2, anchorEvery: 3 })).warnings).toEqual([]);
  const { warnings } = await run(study, "openai", { concurrency: 2, anchorEvery: 3, repeats: 2 });
  expect([calls.most, server.requests.length]).toEqual([2, 16]);
  expect(await study.cells("by=")).toMatchObject([{ n: 12 }]);
  expect(warnings).toEqual([expect.stringMatching(/drift anchor of m has moved.*2000 and as 2400/)]);
});

it("stops at a wrong key and stores no trial", async () => {
  const study = testStudy(database());
  server = await startModelServer(() => ({ status: 401 }));
  expect(await run(study, "openai", { concurrency: 1 })).toMatchObject({ stop: { why: "failed" }, done: 0 });
  expect(server.requests).toHaveLength(1);
  await expect(study.study()).rejects.toThrow(/no study/);
});

it("hands back what it could not store", async () => {
  server = await startModelServer(solve);
  const { stop, saver, done } = await run(testStudy(database()), "openai", {}, () =>
    Promise.reject(new Error("disk full")),
  );
  expect(stop.message).toContain("disk full");
  expect([saver.unsaved.length, done]).toEqual([server.requests.length, server.requests.length]);
});

it("asks afresh under a new label, with its own budget, and resumes under the same one or none", async () => {
  const study = testStudy(database());
  server = await startModelServer((request, index) =>
    index === 6 ? { status: 500 } : { answer: solve(request), usage: { inputTokens: 2900, outputTokens: 100 } },
  );
  const under = (label) => run(study, "openai", { label, retries: 0, budget: 2.5, concurrency: 1 });
  expect(await under("one")).toMatchObject({ stop: null, done: 6 });
  expect(await under("two")).toMatchObject({ stop: null, outcomes: { pass: 5, error: 1 } });
  expect(await under("two")).toMatchObject({ done: 1 });
  expect(await under(undefined)).toMatchObject({ done: 0 });
  expect(await study.cells("by=run")).toMatchObject(["one", "two"].map((label) => ({ run: label, n: 6, errors: 0 })));

  await editRun(database(), await study.study(), 1, { label: "first" }, null);
  expect(await under("first")).toMatchObject({ done: 0 });
  expect(await under("one")).toMatchObject({ done: 6 });
  expect(await study.cells("by=")).toMatchObject([{ n: 18 }]);
});

it("records latency, tokens and cost, and no cost where the bill is unknown", async () => {
  const study = testStudy(database());
  server = await startModelServer((request, index) =>
    index === 0
      ? { hang: true }
      : { answer: solve(request), delayMs: 30, usage: { inputTokens: 2900, outputTokens: 100 } },
  );
  const { spent } = await run(study, "openai", { retries: 0, timeoutSeconds: 1.5, concurrency: 1 });
  const recordOf = async (query) => (await study.trial((await study.listAll(query))[0].id)).record;
  const answered = await recordOf("outcome=pass");
  expect(answered).toMatchObject({ cost: 0.3, input_tokens: 2900, output_tokens: 100 });
  expect(answered.latency).toBeGreaterThan(0.02);
  expect(await recordOf("outcome=error")).toMatchObject({ cost: null, latency: null, input_tokens: null });
  expect(spent).toBeGreaterThan(1.7);
  expect((await storedRunState(study.db, study.slug)).spent).toEqual([["m", expect.closeTo(spent)]]);
});

const LOST = "I cannot find it.";
const refusal = (status, message) => () => ({ status, body: { error: { message } } });
const counted = (inputTokens) => ({ inputTokens: Math.round(inputTokens), outputTokens: 5 });
/** What each server does to a long prompt, given the right answer. */
const TROUBLES = {
  recitation: () => ({ answer: "It is", reason: "content_filter: RECITATION" }),
  resources: () => ({ answer: "It is", reason: "insufficient_system_resource" }),
  "model-length": () => ({ answer: "It is", reason: "model_length" }),
  shortened: () => ({ answer: LOST, usage: counted(2500) }),
  reasoning: (right) => ({ answer: `Okay, it may be ${right}, but wait`, cut: true }),
  "broken-off": () => ({ answer: "It is", edit: (events) => events.slice(0, 2) }),
  "output-limit": refusal(400, "Could not finish the message because max_tokens or model output limit was reached."),
  "no-room": refusal(400, "max_tokens must be at least 1, got -1904."),
  flagged: refusal(403, 'm requires moderation on OpenAI. Your input was flagged for "violence".'),
  "too-long": refusal(400, "Input is too long for requested model."),
};
const OVERFLOWS = ["no-room", "too-long"];
const isLong = ({ prompt }) => prompt.length > 10_000;

it("never reports a model that answers everything right as getting worse, whatever its server does", async () => {
  const study = testStudy(database());
  let troubled = true;
  server = await startModelServer((request) => {
    const right = solveContext(request.system, request.prompt)?.answer ?? "OK";
    if (troubled && isLong(request)) return TROUBLES[request.model]?.(right) ?? LOST;
    return right;
  });
  // The last really does fail, which shows that this many trials are enough for a finding.
  const models = [...Object.keys(TROUBLES), "rotting"].map((name) => ({ name, baseUrl: server.url }));
  const grid = { probes: ["A"], lengths: [2000, 4000], positions: ["end"], items: 8 };
  const cells = async (length) =>
    (await study.cells(`by=model&length=${length}`)).filter(({ model }) => model !== "rotting");
  const each = (expected) =>
    Object.keys(TROUBLES)
      .sort()
      .map((model) => ({ model, ...expected(model) }));

  const { stop, warnings, errors } = await run(study, "compatible", { models, grid, retries: 0 });
  expect(errors.toSorted((a, b) => (a.model < b.model ? -1 : 1))).toMatchObject(each(() => ({ trials: 8 })));
  expect(stop).toBeNull();
  expect(warnings).toEqual([expect.stringContaining("the prompt was shortened")]);
  expect(await cells(2000)).toMatchObject(each(() => ({ n: 8, passed: 8, errors: 0 })));
  expect(await cells(4000)).toMatchObject(each(() => ({ n: 0, errors: 8 })));
  const findings = await findingsOf(study.db, await study.study(), viewOf());
  const worse = findings.filter(({ finding }) => ["rot", "declines", "dip"].includes(finding));
  expect(worse.map(({ at }) => at.model)).toEqual(["rotting"]);

  troubled = false;
  await run(study, "compatible", { models, grid });
  expect(await cells(4000)).toMatchObject(
    each((model) => (OVERFLOWS.includes(model) ? { n: 0, errors: 8 } : { n: 8, passed: 8, errors: 0 })),
  );
});

it.each([
  [{}, 100, { errors: [{ kind: "cut", message: expect.stringContaining("raise maxOutputTokens") }], warnings: [] }],
  [{}, 30, { errors: [{ kind: "cut", message: expect.stringContaining("server's own window") }], warnings: [] }],
  [{ thinks: false }, 100, { errors: [], warnings: [expect.stringContaining("accuracy may be too high")] }],
])("says why a reply that runs on is not counted (%j, %i tokens)", async (settings, outputTokens, told) => {
  const usage = { inputTokens: 2400, outputTokens };
  server = await startModelServer(() => ({ answer: "Not shown.\n\nAssistant: Let me read", cut: true, usage }));
  const models = [{ name: "m", baseUrl: server.url, maxOutputTokens: 100, ...settings }];
  const grid = { probes: ["A"], lengths: [2000], positions: ["end"], items: 2 };
  const result = await run(testStudy(database()), "compatible", { models, grid }, () => Promise.resolve());
  expect(result).toMatchObject({ outcomes: { pass: 0, fail: 0 }, ...told });
});

it("holds a long prompt against the ratio of the short ones, whichever is due or answered first, and on resuming", async () => {
  const study = testStudy(database());
  // Cut to 4,500 tokens, a long prompt still has more than our count of it.
  server = await startModelServer(({ system, prompt }) => {
    const tokens = (system + prompt).length / 2.5;
    const answer = tokens > 4500 ? LOST : (solveContext(system, prompt)?.answer ?? "OK");
    return { answer, usage: counted(Math.min(tokens, 4500)), delayMs: tokens > 4500 ? 0 : 100 };
  });
  const grid = { probes: ["A"], lengths: [2000, 4000], positions: ["end"], items: 4 };
  expect((await run(study, "compatible", { grid })).outcomes).toMatchObject({ pass: 4, fail: 0, error: 4 });
  expect((await run(study, "compatible", { grid })).outcomes).toMatchObject({ pass: 0, fail: 0, error: 4 });
});
