// Building and counting a long context takes the processor for up to seconds, which no request should wait for. So a
// server has it done by a thread, which runs this same program.
import { once } from "node:events";
import { type MessagePort, Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import type { RunStop } from "@/lib/runs/caller";
import { type JobLog, type Order, perform, type Perform } from "@/lib/runs/jobs/perform.service";

interface Thread {
  perform: (order: Order) => Promise<RunStop | null>;
  interrupt: () => void;
  abandon: () => void;
}

/** Messages arrive in order, so a thread hears that it must stop before it hears that its spending is stored. */
const channel = (port: MessagePort | Worker) => ({
  post: (message: unknown) => port.postMessage(message),
  on: (listener: (message: unknown) => void) => port.on("message", listener),
  timeout: -1,
});

export const performInThread: Perform = async (order, log, signals) => {
  const worker = new Worker(new URL(import.meta.url));
  const thread = createBirpc<Thread, JobLog>(log, { ...channel(worker), eventNames: ["interrupt", "abandon"] });
  for (const name of ["interrupt", "abandon"] as const) {
    if (signals[name].aborted) void thread[name]();
    else signals[name].addEventListener("abort", () => void thread[name]());
  }
  const died = once(worker, "exit").then(() => Promise.reject(new Error("The job's thread ended early.")));
  try {
    return await Promise.race([thread.perform(order), died]);
  } finally {
    await worker.terminate();
  }
};

export function serveAsThread(port: MessagePort): void {
  const interrupt = new AbortController();
  const abandon = new AbortController();
  const thread: Thread = {
    perform: (order) => perform(order, log, { interrupt: interrupt.signal, abandon: abandon.signal }),
    interrupt: () => interrupt.abort(),
    abandon: () => abandon.abort(),
  };
  const log: JobLog = createBirpc<JobLog, Thread>(thread, { ...channel(port), eventNames: ["keep", "count", "warn"] });
}
