// "What it would take": a run of just the trials that one model on one probe lacks at each length.
import { and, count, eq, ne, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "@/db/connection";
import { inScope, stateCondition, visible } from "@/db/ledger/scope";
import { imports } from "@/db/schema/imports";
import { trialStates } from "@/db/schema/states";
import { conditions } from "@/db/schema/trials";
import type { Cell } from "@/lib/core/cell";
import { MISSING, ownEntries } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { DEFAULT_VIEW, type Filters } from "@/lib/core/view";
import { currentCells } from "@/lib/heatmap/cells.service";
import { countedSetups } from "@/lib/import/factors/factors.queries";
import { type Configuration, configuredModel, configuredPlan, planNames, readConfiguration } from "../config";
import { COMPOSITIONS, EVIDENCE, isBuiltIn, versionOf } from "../context/recipe";
import { modelTitle } from "../model";
import { completePlan } from "../plan-file";
import { variantOf } from "../record";
import { topUpRequestSchema } from "./jobs";
import type { JobKind } from "./kind.service";
import { proposeRun, runJob } from "./run-job.service";

const POSITIONS = ["front", "mid", "end"];

/** The first content seed after all that these trials have used, and how many of those `alike` rotmap did not ask itself. */
async function pastOf(db: Db, studyId: number, filters: Filters, alike: Filters) {
  const imported = and(ne(imports.format, "rotmap-run"), visible(studyId), inScope(studyId, alike));
  const [past] = await db
    .select({
      nextSeed: sql<number>`coalesce(max(substring(${trialStates.seed} from '^[0-9]{1,8}$')::int), 0) + 1`,
      foreign: count(sql`case when ${imported} then 1 end`),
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

/** The version that an own probe's wording and files have now. */
async function materialOf(config: Configuration, plan: string, model: string, probe: string): Promise<string> {
  if (isBuiltIn(probe)) return MISSING;
  const { written, origin } = await configuredPlan(config, plan);
  const alone = { ...written, models: [configuredModel(config, model)], grid: { ...written.grid, probes: [probe] } };
  const loaded = (await completePlan(alone, origin)).own?.probes.get(probe);
  return loaded ? versionOf(loaded.material) : MISSING;
}

/** Keeps the trials that new ones are pooled with: those on the same material, with no other factor or logged setting. */
async function likeNewOnes(db: Db, studyId: number, material: string): Promise<Filters> {
  const names = (await countedSetups(db, studyId)).flatMap(({ at }) => ownEntries(at).map(([name]) => name));
  return { ...Object.fromEntries(names.map((name) => [name, [MISSING]])), material: [material] };
}

const trialsIn = (cells: Cell[]) => cells.reduce((sum, { n }) => sum + n, 0);

export const topUpJob: JobKind = {
  ...runJob,
  async propose(db, study, request) {
    const { model: name, probe, variant, perLength, material: wanted } = topUpRequestSchema.parse(request);
    const config = await readConfiguration();
    const { model, evidence } = sourceOf(config, name, variant);
    const plan = await planAsking(config, probe);
    const material = await materialOf(config, plan, model, probe);
    if (wanted !== undefined && wanted !== material)
      throw new UserError(
        "conflict",
        `Probe ${probe} or the files of its haystack have changed since these trials were asked, so no more can be added to them.`,
      );
    const filters = { model: [name], probe: [probe], variant: [variant], unit: ["tokens"], mode: ["present"] };
    const { verdict, level } = DEFAULT_VIEW;
    const cellsIn = (scope: Filters) =>
      currentCells(db, study, { by: ["length", "position", "composition"], filters: scope, verdict }, level);
    const alike = await likeNewOnes(db, study.id, material);
    const all = await cellsIn(filters);
    const pooled = await cellsIn({ ...filters, ...alike });
    // With none to be pooled with, the new trials start afresh at the same lengths.
    const cells = pooled.length > 0 ? pooled : all.map((cell) => ({ ...cell, n: 0 }));
    const trials = [...groupBy(cells, ({ at }) => Number(at.length))]
      .map(([length, own]): [number, number] => [length, perLength - trialsIn(own)])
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
    const { nextSeed, foreign } = await pastOf(db, study.id, { model: [name], probe: [probe] }, alike);
    const terms = { plan, models: [model], part: { grid, contentSeed: nextSeed, trials } };
    const title = `${probe} on ${model}, up to ${formatCount(perLength)} trials a length`;
    const proposal = await proposeRun(db, study, terms, title);
    if (foreign > 0 && !proposal.estimate.simulated) {
      proposal.estimate.notes.push(
        `${formatCount(foreign)} of the trials so far were imported. rotmap words its contexts in its own way, and the findings will pool the two.`,
      );
    }
    const apart = trialsIn(all) - trialsIn(pooled);
    if (apart > 0) {
      proposal.estimate.notes.push(
        `This does not count ${plural(apart, "trial")} with other material or settings, which the findings keep apart from the new ones.`,
      );
    }
    return proposal;
  },
};
