import type { Client } from "../client";
import { oversizedStudies } from "../oversized";
import { addOversized, heaviestPage } from "../page-sizes";
import { addStudy, openSite, type Bench } from "../sites";
import { AWKWARD, CELL, USUAL } from "../studies";
import { compared, count, type Row } from "../table";
import { versus } from "../timing";
import { CELLS } from "./reads";

const TRIALS = 50_000;
/** Every shape has this probe, whatever its models and positions. */
const PROBE = new URLSearchParams(CELL).get("probe") ?? "";

const READS: Record<string, (client: Client) => Promise<number>> = {
  "heatmap page": (client) => client.timePage(),
  "cells route": (client) => client.timeRoute(CELLS),
  "a probe's answers": (client) => client.timeRoute(`trials?probe=${PROBE}`),
  "findings after an import": (client) => client.importOne().then(() => client.timeRoute("findings")),
};

export async function* shapeRows({ cluster, sizes }: Bench): AsyncGenerator<Row> {
  const size = Math.min(TRIALS, Math.max(...sizes));
  const site = await openSite((await (await cluster()).newDatabase()).url);
  const [usual, studies] = await Promise.all([
    addStudy(site, "usual", USUAL, size),
    Promise.all(
      AWKWARD.map(async (shape, at) => ({ ...shape, client: await addStudy(site, `shape-${at}`, shape, size) })),
    ),
  ]);
  for (const { name, client } of studies) {
    const undrawn = (await client.read(client.page)).includes(">This view is too large to draw<");
    for (const [what, sample] of Object.entries(READS)) {
      const note = undrawn && what === "heatmap page" ? " (says it is too large to draw)" : "";
      const pair = await versus(
        () => sample(client),
        () => sample(usual),
      );
      yield compared(`${name}, ${count(size)}: ${what}${note}`, pair, "usual grid");
    }
    yield await heaviestPage(name, client);
  }
  for (const [at, study] of oversizedStudies(size === TRIALS).entries())
    yield await heaviestPage(study.name, await addOversized(site, `oversized-${at}`, study));
}
