import { messageOf } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import type { Outcome } from "@/lib/core/trial";
import { Calls, type RunStop, type StopSignals } from "./caller";
import { buildContext } from "./context";
import { loadTokenizer } from "./context/tokenizer";
import { Budget } from "./cost";
import { conduct } from "./episodes/referee";
import type { Play } from "./episodes/schedule";
import { modelTitle, type PlannedModel } from "./model";
import type { Plan } from "./plan";
import type { Provider } from "./providers/types";
import { recorder, type Result, type RunRecord } from "./record";
import { kindOfText, type RunState } from "./run-state";
import type { Saver } from "./saver";
import type { Task } from "./schedule";
import { type ErrorGroup, Troubles } from "./troubles";
import { trialsOfWork } from "./workload";

export interface RunProgress {
  /** Of this run's trials, leaving out drift anchors. */
  outcomes: Record<Outcome, number>;
  done: number;
  total: number;
  /** The share of this run's tokens that is done, which tells the time left better than the trials do. */
  share: number;
  /** In dollars, with what the budget began with. */
  spent: number;
}

interface Sitting extends StopSignals {
  plan: Plan;
  tasks: Task[];
  plays?: Play[];
  /** The drift anchors that the run has asked before. */
  anchors: RunState["anchors"];
  ratios?: RunState["ratios"];
  budget: Budget;
  providers: Map<PlannedModel, Provider>;
  saver: Pick<Saver, "add" | "finish" | "failure">;
  onProgress: (progress: RunProgress) => void;
  onWarning: (text: string) => void;
}

/** The plan's budget, less what was spent on its models in the part of the study that it resumes. */
export function resumedBudget({ models, budget }: Plan, state: RunState): Budget {
  const own = state.spent.filter(([name]) => models.some((model) => model.name === name));
  return new Budget(
    budget ?? Infinity,
    own.reduce((sum, [, cost]) => sum + cost, 0),
  );
}

const kindOf = ({ recipe }: Task) =>
  kindOfText(recipe.probe, recipe.material === undefined ? recipe.composition : null);

/** A remote model gets a shortest prompt of each kind first, so that there is a count to hold the longer ones against. */
function shortestFirst(tasks: Task[]): Set<Task> {
  const remote = tasks.filter(({ model }) => model.provider !== "simulated");
  const shortest = [...groupBy(remote, (task) => `${modelTitle(task.model)}\n${kindOf(task)}`).values()].map((own) =>
    own.reduce((best, task) => (task.recipe.length < best.recipe.length ? task : best)),
  );
  return new Set([...shortest, ...tasks]);
}

/** Works through the tasks or plays in order, a bounded number at a time, saving each result as it arrives. */
export async function runTasks(run: Sitting): Promise<RunProgress & { errors: ErrorGroup[]; stop: RunStop | null }> {
  const { plan, tasks, plays = [], saver, budget } = run;
  const calls = new Calls(run.providers, budget, plan.retries, run, run.ratios);
  const troubles = new Troubles(run.anchors, run.onWarning);
  const recordOf = recorder();

  const allTokens = tasks.reduce((sum, { recipe }) => sum + recipe.length, 0);
  const outcomes = { pass: 0, fail: 0, error: 0, unscored: 0 };
  const progress = {
    outcomes,
    done: 0,
    total: trialsOfWork({ tasks, plays }),
    share: 0,
    spent: budget.spent,
  };

  function save(record: RunRecord, share: number): void {
    saver.add(record);
    troubles.watch(record);
    if (!record.anchor) {
      outcomes[record.outcome]++;
      progress.done++;
    }
    progress.share += share;
    run.onProgress({ ...progress, spent: budget.spent });
  }

  function take(result: Result): void {
    // A wrong key says nothing of the model, so it is stored only if earlier attempts cost money.
    if ("failure" in result.ending && result.ending.failure.kind === "fatal" && result.charged === 0) return;
    save(recordOf(result), result.task.recipe.length / allTokens);
  }

  function checkSaver(): void {
    if (saver.failure !== null) calls.stop("failed", `Results could not be stored: ${messageOf(saver.failure)}`);
  }

  await calls.workThrough(shortestFirst(tasks).values(), plan.concurrency, async (task) => {
    const context = await buildContext(task.recipe, () => plan.own?.texts);
    const { system, prompt, tokens } = context;
    checkSaver();
    const called = await calls.ask(task.model, { system, prompt, tokens, kind: kindOf(task), seed: task.samplingSeed });
    if (called) take({ task, context, ...called });
  });
  await calls.workThrough(plays.values(), plan.concurrency, async (play) => {
    const count = await loadTokenizer(play.recipe.tokenizer);
    const prompts = conduct(play, count, (record) => save(record, 1 / progress.total));
    for (let next = prompts.next(); !next.done;) {
      checkSaver();
      next = prompts.next(await calls.ask(play.model, next.value));
    }
  });
  await saver.finish();
  checkSaver();
  return { ...progress, spent: budget.spent, errors: troubles.errors, stop: calls.stopped() };
}
