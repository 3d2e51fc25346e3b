import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { findFiles } from "@/lib/import/sources";
import { describeShared, sharedPath } from "@/test/shared";
import { countsOf } from "../transcript";
import { findLogs } from "./registry";
import { readLogs } from "./testing";

describeShared("the agents' real logs", () => {
  const entries = JSON.parse(readFileSync(sharedPath("expected/transcripts.json"), "utf8"));

  it.each(entries.map((entry) => [entry.paths[0], entry]))("have their reference counts: %s", async (_, expected) => {
    const files = await findFiles(expected.paths.map((path) => sharedPath(`data/transcripts/${path}`)));
    const { transcripts, notes } = await readLogs(files);
    const main = transcripts.filter(({ parent }) => parent === null);
    const calls = main.flatMap((each) => each.calls);
    const outcomes = main.flatMap((each) => each.toolCalls).map(({ outcome }) => outcome);
    const count = (...kinds) => outcomes.filter((outcome) => kinds.includes(outcome)).length;

    expect(expected).toMatchObject({
      transcripts: main.length,
      calls: calls.length,
      first: calls[0]?.context ?? null,
      peak: calls.length > 0 ? Math.max(...calls.map(({ context }) => context)) : null,
      toolCalls: outcomes.length,
      toolErrors: count("error", "exit"),
      ofWhichNonZeroExit: count("exit"),
      toolStopped: count("stopped"),
      messages: main.reduce((sum, { messages }) => sum + messages, 0),
      rollbacks: main.flatMap((each) => each.rollbacks).length,
      models: [...new Set(calls.map(({ model }) => model))],
      window: main[0].window,
      compactionDetail: main
        .flatMap((each) => each.compactions)
        .map(({ trigger, before, after, callsBefore, messagesBefore }) => ({
          trigger,
          before,
          nextCall: after,
          callsBefore,
          messagesBefore,
        })),
    });

    const subagents = transcripts.filter(({ parent }) => parent !== null);
    const figures = (all) =>
      all
        .map(({ calls, first, peak, compactions, toolCalls, toolErrors }) => [
          calls,
          first,
          peak,
          compactions,
          toolCalls,
          toolErrors,
        ])
        .sort();
    expect(figures(subagents.map(countsOf))).toEqual(figures(expected.subagents));
    expect(subagents.filter(({ parent }) => parent !== main[0].id)).toEqual([]);
    expect(notes.filter((note) => note.startsWith("Left out"))).toEqual([]);
  });

  it("are the only files that are taken for logs", async () => {
    const logs = await findLogs(await findFiles([sharedPath("data")]));
    const paths = logs.flatMap(({ files }) => files.map(({ path }) => path.replace(/.*\/data\/transcripts\//, "")));
    expect(paths.sort()).toEqual(entries.flatMap((entry) => entry.paths).sort());
  }, 60_000);
});
