import { MAX_PAGE_SIZE } from "@/lib/core/view";
import { timeGroupBy } from "../baselines";
import type { Client } from "../client";
import type { Bench, Ladder, Loaded } from "../sites";
import { CELL } from "../studies";
import { atMost, count, faster, type Row } from "../table";
import { type Sampler, versus } from "../timing";

export const CELLS = "cells?by=model,probe,length,position";
/** A real cursor is had only by walking the list, which takes too long to do for a million rows. */
const DEEPEST_ROW = 50_000;

async function deepPage(client: Client): Promise<string> {
  let page = await client.list(`limit=${MAX_PAGE_SIZE}`);
  const after = () => {
    if (page.next === null) throw new Error("The list ended before its total.");
    return `cursor=${encodeURIComponent(page.next)}`;
  };
  const depth = Math.min(DEEPEST_ROW, 0.9 * page.total);
  for (let row = 2 * MAX_PAGE_SIZE; row <= depth; row += MAX_PAGE_SIZE) {
    page = await client.list(`limit=${MAX_PAGE_SIZE}&${after()}`);
  }
  return `trials?${after()}`;
}

const route = (client: Client, path: string) => () => client.timeRoute(path);

const READS: [what: string, limit: number, prepare: (client: Client) => Sampler | Promise<Sampler>][] = [
  ["Heatmap page", 1.5, (client) => () => client.timePage()],
  ["Cells route", 1.5, (client) => route(client, CELLS)],
  ["A cell's answers", 2, (client) => route(client, `trials?${CELL}`)],
  ["A cell's failures", 2, (client) => route(client, `trials?${CELL}&outcome=fail`)],
  ["A deep page", 2, async (client) => route(client, await deepPage(client))],
  ["One answer", 2, async (client) => route(client, `trials/${await client.firstTrial(`${CELL}&outcome=fail`)}`)],
  ["A flag upheld", 2, (client) => () => client.timeUphold()],
];

export async function* scalingRows({ smallest, largest }: Ladder<Loaded>): AsyncGenerator<Row> {
  for (const [what, limit, prepare] of READS) {
    const pair = await versus(await prepare(largest.client), await prepare(smallest.client));
    yield atMost(limit, `${what}, ${count(largest.size)}`, pair, `at ${count(smallest.size)}`);
  }
}

export async function* readRows({ servers }: Bench): AsyncGenerator<Row> {
  const ladder = await servers();
  yield* scalingRows(ladder);
  const { client, sql, size } = ladder.largest;
  const pair = await versus(route(client, CELLS), () => timeGroupBy(sql));
  const row = faster(`Cells route, ${count(size)}`, pair, "`GROUP BY`");
  yield { ...row, target: "at least 20× faster", met: 20 * pair[0] <= pair[1] };
}
