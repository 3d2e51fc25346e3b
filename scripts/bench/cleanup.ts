import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { messageOf } from "@/lib/core/errors";

const steps: (() => Promise<unknown>)[] = [];

export function atEnd(step: () => Promise<unknown>): void {
  steps.push(step);
}

/** Undoes all that the run set up, latest first. */
export async function cleanUp(): Promise<void> {
  for (let step = steps.pop(); step; step = steps.pop()) {
    await step().catch((error: unknown) => console.error(`Could not clean up: ${messageOf(error)}`));
  }
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), "rotmap-bench-"));
  atEnd(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
