import { WINDOW_FULL } from "@/lib/core/episode";
import type { StoredCall } from "@/lib/core/run-record";
import { formatCount } from "@/lib/core/format";
import { sha256, textHash } from "@/lib/core/ids";
import type { Called, Prompt } from "../caller";
import type { CountTokens } from "../context/tokenizer";
import { whyNoAnswer } from "../providers/reasoning";
import { usageOf } from "../providers/types";
import { type Request, sizeOf, textOf } from "./conversation";
import { play } from "./player";
import { CLAIMED, outcomesOf, type TurnRecord, turnRecords, type Unanswered } from "./record";
import { writtenIn } from "./replay";
import type { Play } from "./schedule";
import { buildTask, type Task } from "./task";

const STOPPED: Unanswered = {
  kind: "stopped",
  message: "the run stopped in the middle of this turn; resume it to go on",
};

function promptOf(request: Request, seed: number): Prompt {
  const messages = request.messages.map(({ role, content }) => ({ role, content }));
  const prompt = messages.pop()?.content ?? "";
  return { system: request.system.text, earlier: messages, prompt, tokens: sizeOf(request), kind: "episode", seed };
}

/** Why a call gave nothing to go on from. */
function faultOf({ ending }: Called, { model }: Play): Unanswered | null {
  if ("failure" in ending) return { kind: ending.failure.kind, message: ending.failure.message };
  const message = whyNoAnswer(ending.reply, model.maxOutputTokens);
  return message === null ? null : { kind: "rejected", message };
}

/** Holds the key, answers the player's calls from the study or the model, and writes the trials. */
class Referee {
  private readonly task: Task;
  /** The turn whose trials come next. */
  private turn = 1;
  private calls: StoredCall[] = [];
  /** The calls of it that this sitting has made. */
  private fresh: Called[] = [];
  private tokens = 0;
  /** Replies so far. Each call has a seed of its own, or one that is rolled back would get the same reply. */
  private replies = 0;

  constructor(
    private readonly planned: Play,
    private readonly count: CountTokens,
    private readonly take: (record: TurnRecord) => void,
  ) {
    this.task = buildTask(planned.recipe, count);
  }

  private get stored() {
    return this.planned.stored.find(({ turn }) => turn === this.turn);
  }

  /** The stored reply to this very prompt, if there is one. Failed calls before it are kept for their cost. */
  private replayed(hash: string): StoredCall | undefined {
    const tape = this.fresh.length > 0 ? [] : (this.stored?.calls ?? []);
    for (const call of tape.slice(this.calls.length)) {
      if (call.reply !== null && call.hash !== hash) break;
      this.calls.push(call);
      if (call.reply !== null) return call;
    }
    return undefined;
  }

  private keep(request: Request, hash: string, called: Called): StoredCall {
    const { purpose, turn } = request;
    const { ending, cost, charged } = called;
    const reply = "reply" in ending ? ending.reply : null;
    const tokens = sizeOf(request);
    const usage = usageOf(ending);
    const scored = reply && (purpose === "answer" || purpose === "retry");
    const outcomes = scored ? outcomesOf(this.task.keyAt(turn), reply.answer, reply.cut) : undefined;
    const call = {
      purpose,
      turn,
      hash,
      tokens,
      reply: reply && !faultOf(called, this.planned) ? reply.answer : null,
      cut: reply?.cut ? true : undefined,
      wrong: outcomes?.filter(({ outcome }) => outcome !== "pass").map(({ label }) => label),
      input: usage?.inputTokens ?? (reply ? tokens : 0),
      output: usage?.outputTokens ?? this.count(reply?.answer ?? ""),
      cost,
      charged: cost === null && charged > 0 ? charged : undefined,
    };
    this.calls.push(call);
    this.fresh.push(called);
    return call;
  }

  /** Writes those of the turn's trials that the study lacks, and goes on to the next. */
  private close(unanswered: Unanswered | null): void {
    const { turn, calls, fresh, tokens, stored } = this;
    const charged = fresh.reduce((sum, called) => sum + called.charged, 0);
    const result = {
      turn,
      rank: (stored?.rank ?? 0) + 1,
      calls,
      charged,
      called: fresh.at(-1) ?? null,
      tokens,
      unanswered,
    };
    for (const record of turnRecords(this.planned, this.task.keyAt(turn), result))
      if (fresh.length > 0 || !stored?.settled.includes(record.probe ?? "")) this.take(record);
    this.turn++;
    this.calls = [];
    this.fresh = [];
  }

  private end(why: Unanswered): void {
    while (this.turn <= this.planned.recipe.turns) this.close(why);
  }

  /** A full window ends the play. Any other fault leaves it to be resumed, and keeps what the turn has cost so far. */
  private halt(fault: Unanswered): void {
    if (fault.kind === "overflow") {
      this.end({ ...fault, message: `${WINDOW_FULL} at turn ${this.turn}: ${fault.message}` });
      return;
    }
    const gained = this.fresh.some(({ charged, ending }) => charged > 0 || "reply" in ending);
    // A wrong key says nothing of the model.
    if (gained || (fault !== STOPPED && fault.kind !== "fatal")) this.close(fault);
  }

  /** Gives the fault that stopped it, if one did. */
  private *playOn(): Generator<Prompt, Unanswered | null, Called | null> {
    const { id, model, recipe, samplingSeed } = this.planned;
    const steps = play(recipe, this.task.work, this.count);
    let step = steps.next();
    while (!step.done) {
      const request = step.value;
      const hash = textHash(textOf(request));
      this.tokens = sizeOf(request);
      let call = this.replayed(hash);
      if (!call) {
        if (this.tokens > (model.window ?? Infinity)) {
          const message = `${formatCount(this.tokens)} tokens do not fit in ${formatCount(model.window ?? 0)}`;
          return { kind: "overflow", message };
        }
        const called = yield promptOf(request, sha256(`${samplingSeed} ${id} ${this.replies}`).readUInt32BE() >>> 1);
        if (!called) return STOPPED;
        call = this.keep(request, hash, called);
        const fault = faultOf(called, this.planned);
        if (fault) return fault;
      }
      this.replies++;
      if (request.purpose === "answer") this.close(null);
      step = steps.next(writtenIn(call, this.count));
    }
    if (step.value.claimedBefore !== null) this.end(CLAIMED);
    return null;
  }

  *conduct(): Generator<Prompt, void, Called | null> {
    const fault = yield* this.playOn();
    if (fault) this.halt(fault);
  }
}

/**
 * Plays an episode, replaying what the study has of it. It yields each prompt that must be sent, and takes how the call
 * ended, or null once the sitting has stopped. Each turn's trials go to `take` as soon as its first attempt is scored.
 */
export function conduct(planned: Play, count: CountTokens, take: (record: TurnRecord) => void) {
  return new Referee(planned, count, take).conduct();
}
