import type { Database, Db } from "@/db/connection";
import { gradingOf } from "@/db/ledger/grading";
import { recordLongChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { ownPrice, type PricedModel } from "@/lib/core/cost";
import { UserError } from "@/lib/core/errors";
import {
  changeGrading,
  type GradingChange,
  gradingChanges,
  type GradingOverview,
  repricedModels,
} from "@/lib/core/grading";
import { PriceList } from "@/lib/core/price-list";
import type { Study } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { appendGrading, gradingOverview, hasTokens, trialsToRegrade, uncostedModels } from "./grading.queries";
import { importLock } from "./studies.service";

/** Changes a study's settings, and says in words what changed. Call with its import lock held. */
export async function regrade(
  db: Db,
  studyId: number,
  wanted: GradingChange,
  author: string | null,
): Promise<string[]> {
  const before = await gradingOf(db, studyId);
  const after = changeGrading(before, wanted);
  const changes = gradingChanges(before, after);
  if (changes.length === 0) return changes;
  const remarked = JSON.stringify(before.passMarks) !== JSON.stringify(after.passMarks);
  return recordLongChange(
    db,
    studyId,
    await trialsToRegrade(db, studyId, remarked, repricedModels(before, after)),
    (step, ids) => restate(step, ids, after),
    async (change) => {
      await appendGrading(change, after);
      return { note: { kind: "setting", summary: `Set that ${changes.join(", and ")}`, author }, result: changes };
    },
  );
}

export function studyGrading(db: Db, study: Study): Promise<GradingOverview> {
  return gradingOverview(db, study.id);
}

/** The models for which a price bears on a cost, or has been set. */
export async function studyPrices(db: Db, study: Study): Promise<PricedModel[]> {
  const { prices } = await gradingOf(db, study.id);
  const models = [];
  for (const found of await uncostedModels(db, study.id)) {
    const { model, estimated } = found;
    if (estimated > 0 || ownPrice(prices, model) || (await hasTokens(db, study.id, model))) models.push(found);
  }
  if (models.length === 0) return [];
  const list = await PriceList.load();
  return models.map(({ model, estimated, unknown }) => ({
    model,
    estimated,
    unknown,
    listed: list.priceOf(model, 1, null),
    own: ownPrice(prices, model),
  }));
}

/** A price for a mistyped name would be kept, and change nothing. */
async function checkPricedModels(db: Db, study: Study, { prices = {} }: GradingChange): Promise<void> {
  const priced = Object.keys(prices).filter((model) => prices[model] !== null);
  if (priced.length === 0) return;
  const known = new Set((await uncostedModels(db, study.id)).map(({ model }) => model));
  const stranger = priced.find((model) => !known.has(model));
  if (stranger === undefined) return;
  throw new UserError("invalid", `The study has no real model "${displayLine(stranger)}" whose log leaves a cost out.`);
}

/** Waits for any import, which reads the settings once as it begins. */
export async function changeStudyGrading(
  database: Database,
  study: Study,
  wanted: GradingChange,
  author: string | null,
): Promise<GradingOverview> {
  await checkPricedModels(database.db, study, wanted);
  await database.exclusive(importLock(study.slug), () => regrade(database.db, study.id, wanted, author));
  return studyGrading(database.db, study);
}
