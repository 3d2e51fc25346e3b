import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/core/errors";
import type { Outcome } from "@/lib/core/trial";
import { buildContext } from "./context";
import type { Context } from "./context/types";
import { Budget, costOf, TOKENIZER_MARGIN, worstCost } from "./cost";
import { driftWarnings } from "./drift";
import type { Plan, PlannedModel } from "./plan";
import type { Provider } from "./providers/types";
import { type Result, runRecord, type RunRecord } from "./record";
import type { RunState } from "./run-state";
import type { Saver } from "./saver";
import type { Task } from "./schedule";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;

interface CallRules {
  budget: Budget;
  retries: number;
  /** Start nothing more; and give up the calls in flight. */
  stopping: AbortSignal;
  abandon: AbortSignal;
  onOverBudget: () => void;
}

/** Calls one model, with its retries, inside the budget. A rate limit holds back all of that model's calls. */
function callerOf(provider: Provider, { budget, retries, stopping, abandon, onOverBudget }: CallRules) {
  let notBefore = 0;
  let margin = TOKENIZER_MARGIN;

  async function waitUntil(time: number): Promise<void> {
    while (Math.max(time, notBefore) > Date.now() && !stopping.aborted) {
      const wait = Math.min(LONGEST_WAIT_MS, Math.max(time, notBefore) - Date.now());
      await sleep(wait, undefined, { signal: stopping }).catch(() => undefined);
    }
  }

  /** Null when the run stopped before the first attempt. */
  return async function call(task: Task, context: Context): Promise<Result | null> {
    const { model } = task;
    let result: Result | null = null;
    let retryAt = 0;
    let charged = 0;
    let costKnown = model.price !== undefined;
    for (let attempts = 1; attempts <= retries + 1; attempts++) {
      await waitUntil(retryAt);
      const worst = worstCost(model, context.tokens, margin) ?? 0;
      const settle = stopping.aborted ? null : await budget.reserve(worst);
      if (!settle || stopping.aborted) {
        settle?.(0);
        if (!stopping.aborted) onOverBudget();
        break;
      }
      const ask = { system: context.system, prompt: context.prompt, seed: task.samplingSeed, signal: abandon };
      const askedAt = performance.now();
      const ending = await provider(ask).catch((error: unknown) => {
        settle(worst);
        throw error;
      });
      const latency = Math.round(performance.now() - askedAt) / 1000;
      const usage = "reply" in ending ? ending.reply.usage : null;
      // Where the bill is unknown, the budget takes it to be the most that it could be.
      const billUnknown = !usage && ("reply" in ending || ending.failure.maybeBilled);
      const billed = usage ? (costOf(model, usage) ?? 0) : billUnknown ? worst : 0;
      if (billUnknown) costKnown = false;
      if (usage) margin = Math.max(margin, (1.1 * usage.inputTokens) / context.tokens);
      settle(billed);
      charged += billed;
      const cost = costKnown ? charged : null;
      result = { task, context, ending, attempts, cost, charged, latency, finishedAt: new Date() };
      if ("reply" in ending || ending.failure.kind !== "transient") break;

      const { retryAfterMs } = ending.failure;
      if (retryAfterMs !== null) notBefore = Math.max(notBefore, Date.now() + retryAfterMs);
      else
        retryAt = Date.now() + Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (attempts - 1)) * (1 + Math.random() / 2);
    }
    return result;
  };
}

/** After this many failed trials in a row the endpoint is down, and the rest would only be errors too. */
const MOST_ERRORS_IN_A_ROW = 25;

export interface RunProgress {
  /** Of this run's trials, leaving out drift anchors. */
  outcomes: Record<Outcome, number>;
  done: number;
  total: number;
  /** The share of this run's tokens that is done, which tells the time left better than the trials do. */
  share: number;
  /** In dollars, with what was spent on these models in the part of the study that it resumes. */
  spent: number;
}

export interface RunStop {
  why: "budget" | "interrupted" | "failed";
  message?: string;
}

interface Sitting {
  plan: Plan;
  tasks: Task[];
  state: RunState;
  providers: Map<PlannedModel, Provider>;
  saver: Saver;
  /** Asks the run to finish the calls in flight and stop; and to give those up too. */
  interrupt: AbortSignal;
  abandon: AbortSignal;
  onProgress: (progress: RunProgress) => void;
  onWarning: (text: string) => void;
}

function spentBefore({ models }: Plan, { spent }: RunState): number {
  return spent.reduce((sum, [name, cost]) => sum + (models.some((model) => model.name === name) ? cost : 0), 0);
}

/** Gives each warning once. */
function watcher({ state, onWarning }: Sitting) {
  const anchors = [...state.anchors];
  const given = new Set<string>();
  return (record: RunRecord) => {
    if (record.anchor) anchors.push(record);
    const warnings = record.anchor ? driftWarnings(anchors) : new Map<string, string>();
    if (record.measured < record.context_tokens / 2) {
      const counts = `${record.measured} tokens of a context of ${record.context_tokens}`;
      warnings.set(record.model, `${record.model} counted only ${counts}. Its server may be cutting the prompt short.`);
    }
    for (const [key, text] of warnings) {
      if (!given.has(key)) onWarning(text);
      given.add(key);
    }
  };
}

/** Works through the tasks in order, a bounded number at a time, saving each result as it arrives. */
export async function runTasks(run: Sitting): Promise<RunProgress & { stop: RunStop | null }> {
  const { plan, tasks, saver } = run;
  const budget = new Budget(plan.budget ?? Infinity, spentBefore(plan, run.state));
  const halt = new AbortController();
  const stopping = AbortSignal.any([halt.signal, run.interrupt]);
  const stops: RunStop[] = [];
  const stop = (why: RunStop["why"], message?: string) => {
    stops.push({ why, message });
    halt.abort();
  };
  const rules = { budget, retries: plan.retries, stopping, abandon: run.abandon, onOverBudget: () => stop("budget") };
  const callers = new Map([...run.providers].map(([model, provider]) => [model, callerOf(provider, rules)]));
  const watch = watcher(run);

  const tokens = tasks.reduce((sum, { recipe }) => sum + recipe.length, 0);
  const outcomes = { pass: 0, fail: 0, error: 0, unscored: 0 };
  const progress = {
    outcomes,
    done: 0,
    total: tasks.filter((task) => !task.anchor).length,
    share: 0,
    spent: budget.spent,
  };
  let errorsInARow = 0;

  function take(result: Result): void {
    const failure = "failure" in result.ending ? result.ending.failure : null;
    if (failure?.kind === "fatal") {
      stop("failed", `${result.task.model.name}: ${failure.message}`);
      // A wrong key says nothing of the model, so it is stored only if earlier attempts cost money.
      if (result.charged === 0) return;
    }
    const record = runRecord(result);
    saver.add(record);
    watch(record);
    errorsInARow = failure && failure.kind !== "overflow" ? errorsInARow + 1 : 0;
    if (errorsInARow === MOST_ERRORS_IN_A_ROW)
      stop("failed", `${errorsInARow} trials in a row failed. The last said: ${failure?.message ?? ""}`);
    if (!record.anchor) {
      outcomes[record.outcome]++;
      progress.done++;
    }
    progress.share += result.task.recipe.length / tokens;
    run.onProgress({ ...progress, spent: budget.spent });
  }

  const queue = tasks.values();
  async function work(): Promise<void> {
    for (const task of queue) {
      if (saver.failure !== null) stop("failed", `Results could not be stored: ${messageOf(saver.failure)}`);
      if (stopping.aborted) return;
      const result = await callers.get(task.model)?.(task, await buildContext(task.recipe));
      if (result) take(result);
      // A simulated model answers with no I/O, and would otherwise starve the saver and Ctrl-C.
      await breathe();
    }
  }
  await Promise.all(
    Array.from({ length: plan.concurrency }, () => work().catch((error: unknown) => stop("failed", messageOf(error)))),
  );
  await saver.finish();
  if (saver.failure !== null) stop("failed", `Results could not be stored: ${messageOf(saver.failure)}`);
  if (run.interrupt.aborted) stop("interrupted");
  return { ...progress, spent: budget.spent, stop: stops[0] ?? null };
}
