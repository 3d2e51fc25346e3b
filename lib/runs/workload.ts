import { estimateTasks } from "./cost";
import { estimatePlays } from "./episodes/estimate";
import { episodeNotes, plannedPlays, type Play, remainingPlays, trialsLeft } from "./episodes/schedule";
import type { Plan } from "./plan";
import type { RunState } from "./run-state";
import { plannedTasks, remainingTasks, type Task, windowNotes } from "./schedule";

/** What a plan asks for: single questions, or episodes to play. */
export interface Workload {
  tasks: Task[];
  plays: Play[];
}

export const plannedWork = (plan: Plan): Workload => ({ tasks: plannedTasks(plan), plays: plannedPlays(plan) });

export function remainingWork(plan: Plan, { tasks, plays }: Workload, state: RunState): Workload {
  return { tasks: remainingTasks(plan, tasks, state), plays: remainingPlays(plays, state) };
}

/** Drift anchors are not counted. */
export const trialsOfWork = ({ tasks, plays }: Workload) =>
  tasks.filter((task) => !task.anchor).length + trialsLeft(plays);

/** Those of the planned trials that are stored as too long for their model. */
export function tooLongAmong({ tasks, plays }: Workload, state: RunState): number {
  const byPlay = new Map(state.plays.map(({ play, tooLong }) => [play, tooLong]));
  const turns = plays.reduce((sum, { id }) => sum + (byPlay.get(id) ?? 0), 0);
  return turns + tasks.filter(({ slot }) => state.slots[slot]?.tooLong).length;
}

export const estimateWork = async ({ tasks, plays }: Workload) => [
  ...estimateTasks(tasks),
  ...(await estimatePlays(plays)),
];

export const planNotes = (plan: Plan) => [...windowNotes(plan), ...episodeNotes(plan)];
