import { timeGroupBy } from "../baselines";
import type { Client } from "../client";
import type { Bench, Ladder } from "../sites";
import { atMost, compared, count, type Row } from "../table";
import { during, quantile, type Sampler, versus } from "../timing";
import { CELLS } from "./reads";

/** What reads a whole study. Given a server, `rotmap check` prints what this route answers. */
const ANALYSES = {
  "Heatmap page": (client: Client) => client.timePage(),
  "Search route": (client: Client) => client.timeRoute("trials?q=the"),
  Export: (client: Client) => client.timeRoute("export?format=jsonl"),
  "Summary page": (client: Client) => client.timePage("/findings"),
  "Evidence page": (client: Client) => client.timePage("/findings/evidence"),
  "Checks route": (client: Client) => client.timeRoute("checks"),
  "Compare page": (client: Client) => client.timePage("/findings/compare"),
  Report: (client: Client) => client.timeRoute("report"),
  "Runs page": (client: Client) => client.timePage("/runs"),
  "`rotmap check`": (client: Client) => client.timeRoute("check"),
};

export const MOST_GROWTH_BEYOND_SIZE = 1.2;
const PAUSE_MS = 20;

interface Sized {
  size: number;
  client: Client;
}

/**
 * How each analysis grows with the study, and how long it keeps another request waiting. Each follows a new run with a
 * trial in every cell, after which nothing that the server remembers holds.
 */
export async function* growthRows({ smallest, largest }: Ladder<Sized>): AsyncGenerator<Row> {
  const against = `at ${count(smallest.size)}`;
  const limit = (MOST_GROWTH_BEYOND_SIZE * largest.size) / smallest.size;
  for (const [name, analyse] of Object.entries(ANALYSES)) {
    const longestWaits = new Map<Client, number[]>();
    const afresh = (client: Client) => async () => {
      await client.importRun();
      const other = `trials/${await client.firstTrial("")}`;
      const { result, times } = await during(analyse(client), () => client.timeRoute(other), PAUSE_MS);
      longestWaits.set(client, [...(longestWaits.get(client) ?? []), quantile(times, 1)]);
      return result;
    };
    const pair = await versus(afresh(largest.client), afresh(smallest.client));
    const wait = ({ client }: Sized) => quantile(longestWaits.get(client) ?? [], 0.5);
    yield atMost(limit, `${name}, uncached, ${count(largest.size)}`, pair, against);
    yield atMost(2, "The longest wait for one answer meanwhile", [wait(largest), wait(smallest)], against);
  }
}

export async function* findingsRows({ servers }: Bench): AsyncGenerator<Row> {
  const { client, sql, size } = (await servers()).largest;
  const route = (path: string) => () => client.timeRoute(path);
  const subjects: [string, Sampler, string, Sampler][] = [
    ["Findings route", route("findings"), "cells route", route(CELLS)],
    ["Summary page", () => ANALYSES["Summary page"](client), "heatmap page", () => client.timePage()],
  ];
  const changes: [string, () => Promise<unknown>][] = [
    ["importing one trial", () => client.importOne()],
    ["importing a trial into every cell", () => client.importRun()],
    ["an upheld flag", () => client.timeUphold()],
  ];
  const after = (change: () => Promise<unknown>, sample: Sampler) =>
    versus(
      () => change().then(sample),
      () => timeGroupBy(sql),
    );
  for (const [what, findings, against, heatmap] of subjects) {
    for (const [change, make] of changes)
      yield atMost(2, `${what} after ${change}, ${count(size)}`, await after(make, findings), "`GROUP BY`");
    yield atMost(2, `${what}, nothing changed`, await versus(findings, heatmap), against);
  }
  for (const name of ["Heatmap page", "Evidence page", "Compare page", "Report", "Runs page"] as const) {
    const pair = await after(
      () => client.importRun(),
      () => ANALYSES[name](client),
    );
    yield compared(`${name} after importing a trial into every cell, ${count(size)}`, pair, "`GROUP BY`");
  }
}
