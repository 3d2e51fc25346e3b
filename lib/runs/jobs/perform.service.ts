import { connect, type RunStop, type StopSignals } from "../caller";
import { Budget, type Spending } from "../cost";
import type { Play } from "../episodes/schedule";
import type { Plan } from "../plan";
import type { RunRecord } from "../record";
import type { RunState } from "../run-state";
import { runTasks } from "../run.service";
import type { Task } from "../schedule";

/** How work reports to its job. Each of these can be called from another thread. */
export interface JobLog {
  /** Resolves once the spending is stored, or the sitting has been told to stop. */
  record: (spending: Spending) => Promise<void>;
  /** Stores a result, as JSON, until it is published. */
  keep: (result: unknown) => void;
  /** One more trial has been dealt with. */
  count: (error: string | null) => void;
  warn: (text: string) => void;
}

/** The part of a job that builds contexts. It is plain data and needs no database, so a thread can take it. */
export interface Order {
  plan: Plan;
  tasks: Task[];
  plays: Play[];
  anchors: RunState["anchors"];
  ratios: RunState["ratios"];
  limit: number;
  spent: number;
}

export type Perform = (order: Order, log: JobLog, signals: StopSignals) => Promise<RunStop | null>;

export const perform: Perform = async ({ plan, limit, spent, ...work }, log, { interrupt, abandon }) => {
  function add(record: RunRecord): void {
    // A call that we gave up says nothing of the model. An episode's turn may hold earlier calls that were paid for.
    if (abandon.aborted && record.outcome === "error" && record.play === undefined) return;
    log.keep(record);
    if (!record.anchor) log.count(record.error);
  }
  const { stop } = await runTasks({
    plan,
    ...work,
    interrupt,
    abandon,
    budget: new Budget(limit, spent, log.record),
    providers: await connect(plan.models, plan.timeoutSeconds),
    saver: { add, finish: () => Promise.resolve(), failure: null },
    onProgress: () => undefined,
    onWarning: log.warn,
  });
  return stop;
};
