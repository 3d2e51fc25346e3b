import type { Thread, ThreadEvent } from "@/lib/transcripts/types";
import { type Random, seeded } from "./random";

// Made-up agent work with the traps of real logs: long tasks are harder, late calls run more commands, and a failure
// tends to be followed by another. Only `rot` makes the context itself matter.

export interface Work {
  id: string;
  model: string;
  project: string;
  startedAt: number;
  /** What each doubling of the context multiplies the odds of a failure by. At 1 there is no rot. */
  rot: number;
  /** By default, from 15 for the easiest task to about 400 for the hardest. */
  calls?: number;
}

const WINDOW = 200_000;
const COMPACTED_AT = 165_000;
const USUAL_CONTEXT = 60_000;
const CALL_MS = 20_000;
const FAILS_AGAIN = 0.5;
/** Each tool's odds of failing, against the task's own. */
const RISK = { bash: 2, edit: 1, read: 0.2 };
/** Dollars for a token that is new, cached or output. */
const PRICE = { fresh: 3e-6, cached: 0.3e-6, output: 15e-6 };
const TASKS = ["Fix the flaky test in", "Add paging to", "Speed up", "Upgrade the parser of", "Remove dead code from"];
const PARTS = ["checkout", "search", "the importer", "sign-in", "the scheduler", "invoices"];

function nextTool(random: Random, progress: number): keyof typeof RISK {
  if (random.chance(0.15 + 0.45 * progress)) return "bash";
  return random.chance(0.35) ? "edit" : "read";
}

export function simulatedThread({ id, model, project, startedAt, rot, ...work }: Work): Thread {
  const random = seeded("transcript", id);
  const difficulty = random.next();
  const calls = work.calls ?? Math.round(15 + 400 * difficulty ** 3);
  const first = 12_000 + random.below(16_000);
  const events: ThreadEvent[] = [];
  const stamp = (call: number) => ({ key: `${id}-${events.length}`, at: startedAt + call * CALL_MS });
  let context = first;
  let cached = 0;
  let failing: keyof typeof RISK | null = null;
  for (let call = 0; call < calls; call++) {
    const manual = context > 80_000 && random.chance(0.006);
    if (manual || context > COMPACTED_AT) {
      events.push({ type: "compaction", ...stamp(call), trigger: manual ? "manual" : "auto", stated: null });
      context = first + 6000 + random.below(8000);
      cached = first;
    }
    if (call % 25 === 0) events.push({ type: "message", ...stamp(call) });
    const output = 80 + random.below(500);
    const cost = (context - cached) * PRICE.fresh + cached * PRICE.cached + output * PRICE.output;
    events.push({ type: "call", ...stamp(call), model, context, cacheRead: cached, cacheWrite: 0, output, cost });

    const name: keyof typeof RISK = failing ?? nextTool(random, call / calls);
    const odds = (0.01 + 0.08 * difficulty) * RISK[name] * rot ** Math.log2(context / USUAL_CONTEXT);
    const failed = random.chance(failing ? FAILS_AGAIN : odds / (1 + odds));
    const size = name === "read" && random.chance(0.06) ? 20_000 + random.below(40_000) : 200 + random.below(5000);
    const outcome = failed ? (name === "bash" ? "exit" : "error") : "ok";
    events.push({ type: "tool", ...stamp(call), name, outcome, size });
    if (failed && failing && random.chance(0.04)) events.push({ type: "rollback", ...stamp(call) });
    failing = failed ? name : null;
    cached = context;
    context += output + Math.round(size / 4);
  }
  return {
    id,
    agent: "sim-agent",
    parent: null,
    forkedFrom: null,
    title: `${random.pick(TASKS)} ${random.pick(PARTS)}`,
    project,
    window: WINDOW,
    createdAt: startedAt,
    simulated: true,
    events,
  };
}

const DEMO_START = Date.UTC(2026, 0, 5, 9);
const DEMO_GAP_MS = 19 * 60 * 60 * 1000;

/** Most of the work is by the model that rots in the demo's trials, and its tool calls rot too. */
export function demoThreads(): Thread[] {
  return Array.from({ length: 60 }, (_, index) => {
    const random = seeded("demo transcript", index);
    const work = {
      id: `sim-${index + 1}`,
      project: random.pick(["storefront", "billing", "mobile-app"]),
      startedAt: DEMO_START + index * DEMO_GAP_MS,
      ...(index % 3 === 0 ? { model: "sim-steady", rot: 1 } : { model: "sim-rotting", rot: 1.9 }),
    };
    const main = simulatedThread(work);
    const calls = main.events.filter(({ type }) => type === "call").length;
    const subagents = Array.from({ length: Math.floor(calls / 130) }, (_, helper) => ({
      ...simulatedThread({
        ...work,
        id: `${work.id}-${helper + 1}`,
        startedAt: work.startedAt + random.below(calls - 40) * CALL_MS,
        calls: 15 + random.below(25),
      }),
      parent: work.id,
      title: `Explore ${random.pick(PARTS)}`,
    }));
    return [main, ...subagents];
  }).flat();
}
