import { setImmediate as breathe, setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/core/errors";
import { type Budget, callCost, TOKENIZER_MARGIN, worstCost } from "./cost";
import type { PlannedModel } from "./model";
import { createProvider } from "./providers";
import type { Ask, Ending, Provider } from "./providers/types";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;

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

/** What a model is sent, and its length by our count. */
export type Prompt = Omit<Ask, "signal"> & { tokens: number };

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
  ) {
    this.stopping = AbortSignal.any([this.halt.signal, signals.interrupt]);
    for (const [model, provider] of providers)
      this.lines.set(model, { provider, notBefore: 0, margin: TOKENIZER_MARGIN });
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
    const called = await this.attempts(model, prompt);
    if (!called) return null;
    const failure = "failure" in called.ending ? called.ending.failure : null;
    if (failure?.kind === "fatal") this.stop("failed", `${model.name}: ${failure.message}`);
    this.errorsInARow = failure && failure.kind !== "overflow" ? this.errorsInARow + 1 : 0;
    if (failure && this.errorsInARow === MOST_ERRORS_IN_A_ROW)
      this.stop("failed", `${this.errorsInARow} trials in a row failed. The last said: ${failure.message}`);
    return called;
  }

  private async waitUntil(time: number, line: Line): Promise<void> {
    while (Math.max(time, line.notBefore) > Date.now() && !this.stopping.aborted) {
      const wait = Math.min(LONGEST_WAIT_MS, Math.max(time, line.notBefore) - Date.now());
      await sleep(wait, undefined, { signal: this.stopping }).catch(() => undefined);
    }
  }

  private async attempts(model: PlannedModel, { tokens, ...ask }: Prompt): Promise<Called | null> {
    const { budget, stopping } = this;
    const line = this.lines.get(model);
    if (!line) throw new Error(`${model.name} is not connected`);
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
      const usage = "reply" in ending ? ending.reply.usage : null;
      const known = usage && callCost(model, usage);
      // Where the bill is unknown, the budget takes it to be the most that it could be.
      const billUnknown = known === null && ("reply" in ending || ending.failure.maybeBilled);
      const billed = known ?? (billUnknown ? worst : 0);
      if (billUnknown) costKnown = false;
      if (usage) line.margin = Math.max(line.margin, (1.1 * usage.inputTokens) / tokens);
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
