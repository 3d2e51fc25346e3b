// "What it would take": a run of just the trials that one model on one probe lacks at each length.
import { and, count, eq, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { inScope, stateCondition, visible } from "@/db/ledger/scope";
import { imports } from "@/db/schema/imports";
import { trialStates } from "@/db/schema/states";
import { conditions } from "@/db/schema/trials";
import { UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { DEFAULT_VIEW, type Filters } from "@/lib/core/view";
import { currentCells } from "@/lib/heatmap/cells.service";
import { type Configuration, configuredPlan, planNames, readConfiguration } from "../config";
import { COMPOSITIONS, EVIDENCE, isBuiltIn } from "../context/recipe";
import { modelTitle } from "../model";
import { variantOf } from "../record";
import { topUpRequestSchema } from "./jobs";
import type { JobKind } from "./kind.service";
import { proposeRun, runJob } from "./run-job.service";

const POSITIONS = ["front", "mid", "end"];

/** The first content seed after all that these trials have used, and how many of them rotmap did not ask itself. */
async function pastOf(db: Db, studyId: number, filters: Filters) {
  const [past] = await db
    .select({
      nextSeed: sql<number>`coalesce(max(substring(${trialStates.seed} from '^[0-9]{1,8}$')::int), 0) + 1`,
      foreign: count(sql`case when ${imports.format} <> 'rotmap-run' and ${visible(studyId)} then 1 end`),
    })
    .from(trialStates)
    .innerJoin(conditions, stateCondition)
    .innerJoin(imports, and(eq(imports.studyId, studyId), eq(imports.id, trialStates.importId)))
    .where(and(eq(trialStates.studyId, studyId), inScope(studyId, filters)));
  return past ?? { nextSeed: 0, foreign: 0 };
}

/** The configured model, and the layout of evidence, whose trials bear this name and variant. */
function sourceOf({ models }: Configuration, name: string, variant: string) {
  for (const model of models.filter((each) => each.name === name)) {
    const evidence = EVIDENCE.find((each) => (variantOf(model, each) ?? "") === variant);
    if (evidence) return { model: modelTitle(model), evidence };
  }
  const title = modelTitle({ name, variant: variant || undefined });
  throw new UserError(
    "invalid",
    `This server cannot ask ${title}. Its operator can add that model to the configuration (ROTMAP_CONFIG).`,
  );
}

const listsProbes = z.object({ grid: z.object({ probes: z.array(z.string()) }) });

/** The first of the operator's plans that asks the probe. Any preset can be made to ask a built-in one. */
async function planAsking(config: Configuration, probe: string): Promise<string> {
  for (const name of planNames(config)) {
    const { written } = await configuredPlan(config, name);
    if (listsProbes.safeParse(written).data?.grid.probes.includes(probe)) return name;
  }
  if (isBuiltIn(probe)) return "quick";
  throw new UserError("invalid", `The probe "${probe}" is not built in, and no plan in the configuration asks it.`);
}

export const topUpJob: JobKind = {
  ...runJob,
  async propose(db, study, request) {
    const { model: name, probe, variant, perLength } = topUpRequestSchema.parse(request);
    const config = await readConfiguration();
    const { model, evidence } = sourceOf(config, name, variant);
    const plan = await planAsking(config, probe);
    const filters = { model: [name], probe: [probe], variant: [variant], unit: ["tokens"], mode: ["present"] };
    const { verdict, level } = DEFAULT_VIEW;
    const cells = await currentCells(db, study, { by: ["length", "position", "composition"], filters, verdict }, level);
    const trials = [...groupBy(cells, ({ at }) => Number(at.length))]
      .map(([length, own]): [number, number] => [length, own.reduce((left, { n }) => left - n, perLength)])
      .filter(([, missing]) => missing > 0);
    if (trials.length === 0)
      throw new UserError(
        "conflict",
        `No length of ${model} on ${probe} has fewer than ${formatCount(perLength)} trials.`,
      );

    /** Those of a factor's values that the trials have, so that the new ones are like them. */
    function used(factor: "position" | "composition", values: readonly string[]) {
      const found = values.filter((value) => cells.some(({ at }) => at[factor] === value));
      return found.length > 0 ? found : undefined;
    }
    const grid = {
      probes: [probe],
      lengths: trials.map(([length]) => length),
      positions: used("position", POSITIONS),
      compositions: used("composition", COMPOSITIONS),
      modes: ["present"],
      evidence: [evidence],
    };
    const { nextSeed, foreign } = await pastOf(db, study.id, { model: [name], probe: [probe] });
    const terms = { plan, models: [model], part: { grid, contentSeed: nextSeed, trials } };
    const title = `${probe} on ${model}, up to ${formatCount(perLength)} trials a length`;
    const proposal = await proposeRun(db, study, terms, title);
    if (foreign > 0 && !proposal.estimate.simulated) {
      proposal.estimate.notes.push(
        `${formatCount(foreign)} of the trials so far were imported. rotmap words its contexts in its own way, and the findings will pool the two.`,
      );
    }
    return proposal;
  },
};
