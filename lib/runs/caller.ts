import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/core/errors";
import { type Budget, callCost, TOKENIZER_MARGIN, worstCost } from "./cost";
import type { PlannedModel } from "./model";
import { createProvider } from "./providers";
import { unanswered } from "./providers/failure";
import { type Ask, type Ending, type Provider, usageOf } from "./providers/types";
import type { RunState } from "./run-state";
import { TokenGauge } from "./shortening";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const SHORT_PROMPT = 100;

/** After this many failed calls in a row the endpoint is down, and the rest would only be errors too. */
const MOST_ERRORS_IN_A_ROW = 25;

export interface StopSignals {
  /** Finish the calls in flight, and start no more. */
  interrupt: AbortSignal;
  /** Give up the calls in flight too. */
  abandon: AbortSignal;
}

export interface RunStop {
  why: "budget" | "interrupted" | "failed";
  message?: string;
}

/** What a model is sent, and its length by our count. Prompts of one `kind` are made of the same sort of text. */
export type Prompt = Omit<Ask, "signal"> & { tokens: number; kind?: string };

/** A call that has ended, after any retries. */
export interface Called {
  ending: Ending;
  attempts: number;
  /** Of all its attempts; null where the model was given no price, or where the bill for one of them is unknown. */
  cost: number | null;
  /** What counts against the budget: at list prices if need be, with each unknown bill at the most that it could be. */
  charged: number;
  /** Of its last attempt, in seconds. */
  latency: number;
  finishedAt: Date;
}

/** Checks each model's settings and key, and calls nothing. */
export async function connect(models: PlannedModel[], timeoutSeconds: number): Promise<Map<PlannedModel, Provider>> {
  const timeoutMs = timeoutSeconds * 1000;
  const providers = new Map<PlannedModel, Provider>();
  for (const model of models) providers.set(model, await createProvider({ ...model, timeoutMs }, process.env));
  return providers;
}

/** What has been learnt of one model's server. */
interface Line {
  provider: Provider;
  /** A rate limit holds back all of the model's calls. */
  notBefore: number;
  /** How many of its tokens one of ours may be. */
  margin: number;
  gauge: TokenGauge;
  underWay: Map<Prompt, Promise<unknown>>;
}

/** The calls of one sitting: each with its retries, all inside one budget, and none once there is a reason to stop. */
export class Calls {
  private readonly lines = new Map<PlannedModel, Line>();
  private readonly halt = new AbortController();
  private readonly stopping: AbortSignal;
  private firstStop: RunStop | null = null;
  private errorsInARow = 0;

  constructor(
    providers: Map<PlannedModel, Provider>,
    private readonly budget: Budget,
    private readonly retries: number,
    private readonly signals: StopSignals,
    ratios: RunState["ratios"] = [],
  ) {
    this.stopping = AbortSignal.any([this.halt.signal, signals.interrupt]);
    for (const [model, provider] of providers) {
      const own = ratios.filter((stored) => stored.model === model.name);
      const gauge = new TokenGauge(new Map(own.map(({ kind, ratio }) => [kind, ratio])));
      this.lines.set(model, { provider, notBefore: 0, margin: TOKENIZER_MARGIN, gauge, underWay: new Map() });
    }
  }

  stop(why: RunStop["why"], message?: string): void {
    this.firstStop ??= { why, message };
    this.halt.abort();
  }

  /** Why the sitting ended early, if it did. */
  stopped(): RunStop | null {
    return this.firstStop ?? (this.signals.interrupt.aborted ? { why: "interrupted" } : null);
  }

  /** Hands out the queue in order to so many workers. Whatever one of them throws stops them all. */
  async workThrough<T>(
    queue: IterableIterator<T> | AsyncGenerator<T>,
    workers: number,
    each: (item: T) => Promise<void>,
  ) {
    const work = async () => {
      for await (const item of queue) {
        if (this.stopping.aborted) return;
        await each(item);
        // A simulated model answers with no I/O, and would otherwise starve the saver and Ctrl-C.
        await breathe();
      }
    };
    const fail = (error: unknown) => this.stop("failed", messageOf(error));
    await Promise.all(Array.from({ length: workers }, () => work().catch(fail)));
  }

  /** Null when the sitting stopped before the first attempt. */
  async ask(model: PlannedModel, prompt: Prompt): Promise<Called | null> {
    const line = this.lines.get(model);
    if (!line) throw new Error(`${model.name} is not connected`);
    const calling = this.attempts(model, line, prompt).then(
      (ended) => ended && this.checked(model, line, prompt, ended),
    );
    line.underWay.set(prompt, calling);
    const called = await calling.finally(() => line.underWay.delete(prompt));
    if (!called) return null;
    const failure = "failure" in called.ending ? called.ending.failure : null;
    if (failure?.kind === "fatal") this.stop("failed", `${model.name}: ${failure.message}`);
    this.errorsInARow = failure && !failure.particular ? this.errorsInARow + 1 : 0;
    if (failure && this.errorsInARow === MOST_ERRORS_IN_A_ROW)
      this.stop("failed", `${this.errorsInARow} trials in a row failed. The last said: ${failure.message}`);
    return called;
  }

  /** Turns the answer to a prompt that the server shortened into a failure. Samples are charged to this call. */
  private async checked(model: PlannedModel, line: Line, prompt: Prompt, called: Called): Promise<Called> {
    const usage = "reply" in called.ending ? called.ending.reply.usage : null;
    if (!usage || model.provider === "simulated") return called;
    if (!line.gauge.knows(prompt)) {
      // The count of a shorter prompt is what this one's is held against.
      const shorter = [...line.underWay].filter(
        ([{ kind, tokens }]) => kind === prompt.kind && tokens < 0.9 * prompt.tokens,
      );
      await Promise.allSettled(shorter.map(([, calling]) => calling));
    }
    let { cost, charged } = called;
    const why = await line.gauge.whyShortened(prompt, usage.inputTokens, async (sample) => {
      const sampled = await this.attempts(model, line, sample);
      if (!sampled) return null;
      cost = cost === null || sampled.cost === null ? null : cost + sampled.cost;
      charged += sampled.charged;
      return sampled.ending;
    });
    if (why === null) return { ...called, cost, charged };
    const failure = { ...unanswered("shortened", why).failure, particular: true, usage };
    return { ...called, cost, charged, ending: { failure } };
  }

  private async waitUntil(time: number, line: Line): Promise<void> {
    while (Math.max(time, line.notBefore) > Date.now() && !this.stopping.aborted) {
      const wait = Math.min(LONGEST_WAIT_MS, Math.max(time, line.notBefore) - Date.now());
      await sleep(wait, undefined, { signal: this.stopping }).catch(() => undefined);
    }
  }

  private async attempts(model: PlannedModel, line: Line, ask: Prompt): Promise<Called | null> {
    const { tokens } = ask;
    const { budget, stopping } = this;
    let called: Called | null = null;
    let retryAt = 0;
    let charged = 0;
    // A list price is only an estimate, which the study makes for itself and marks as one.
    let costKnown = model.price !== undefined;
    for (let attempts = 1; attempts <= this.retries + 1; attempts++) {
      await this.waitUntil(retryAt, line);
      const worst = worstCost(model, tokens, line.margin) ?? 0;
      const settle = stopping.aborted ? null : await budget.reserve(worst);
      if (!settle || stopping.aborted) {
        settle?.(0);
        if (!stopping.aborted) this.stop("budget");
        break;
      }
      const askedAt = performance.now();
      const ending = await line.provider({ ...ask, signal: this.signals.abandon }).catch((error: unknown) => {
        settle(worst);
        throw error;
      });
      const latency = Math.round(performance.now() - askedAt) / 1000;
      const usage = usageOf(ending);
      const known = usage && callCost(model, usage);
      // Where the bill is unknown, the budget takes it to be the most that it could be.
      const billUnknown = known === null && ("reply" in ending || ending.failure.maybeBilled);
      const billed = known ?? (billUnknown ? worst : 0);
      if (billUnknown) costKnown = false;
      // In a very short prompt the chat format is most of the count.
      if (usage && tokens > SHORT_PROMPT) line.margin = Math.max(line.margin, (1.1 * usage.inputTokens) / tokens);
      settle(billed);
      charged += billed;
      called = { ending, attempts, cost: costKnown ? charged : null, charged, latency, finishedAt: new Date() };
      if ("reply" in ending || ending.failure.kind !== "transient") break;

      const { retryAfterMs } = ending.failure;
      if (retryAfterMs !== null) line.notBefore = Math.max(line.notBefore, Date.now() + retryAfterMs);
      else
        retryAt = Date.now() + Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (attempts - 1)) * (1 + Math.random() / 2);
    }
    return called;
  }
}
