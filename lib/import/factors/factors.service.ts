import type { Database, Db } from "@/db/connection";
import { analyzeCounts } from "@/db/ledger/analyze";
import { recordChange } from "@/db/ledger/record-change";
import { compareValues } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { MAX_FACTOR_VALUES, type OwnFactor } from "@/lib/core/factors";
import type { Study } from "@/lib/core/study";
import { holdingStudy, requireStudy } from "@/lib/studies/studies.service";
import { quoted } from "../formats/problem";
import type { SourceFile } from "../formats/types";
import { sweepImports } from "../imports.queries";
import type { ImportOptions } from "../report";
import { varyingColumns } from "../splits/splits.service";
import { countedSetups, listedFactors, listFactors } from "./factors.queries";
import { askedFactors, checkColumns, ImportFactors } from "./import-factors";
import type { FactorsOverview } from "./overview";
import { planRereading, publishRereading, type Rereading, stageRereading } from "./reread.queries";
import { valuesByName } from "./settings";
import {
  type ColumnFactor,
  factorFor,
  FEWER_VALUES,
  hasColumn,
  parseFactor,
  tooManyValues,
  ValueCount,
  valueIn,
  valuesIn,
  withFactors,
} from "./values";

const names = (factors: OwnFactor[]) => factors.map(({ name }) => name);

/** One change that gives the study these factors, and its trials the readings that go with them. */
async function commit(
  db: Db,
  study: Study,
  factors: OwnFactor[],
  plan: Rereading | null,
  summary: string,
  author: string | null,
) {
  if (plan) await stageRereading(db, study.id, plan);
  await recordChange(db, study.id, async (change) => {
    if (plan) await publishRereading(change, plan);
    await listFactors(change, factors);
    return { note: { kind: "setting", summary, author }, result: undefined };
  });
  if (plan) await analyzeCounts(db);
}

/**
 * Reads factors from the study's stored records, and returns those that any record has a value for. The study is left
 * as it was if there are none. Call with its import lock held.
 */
async function readStoredFactors(db: Db, study: Study, asked: ColumnFactor[], author: string | null) {
  const listed = await listedFactors(db, study.id);
  withFactors(listed, asked);
  const count = new ValueCount(
    names(asked).map((name) => [name, []]),
    () => FEWER_VALUES,
  );
  const seen = new Set<string>();
  const plan = await planRereading(db, study.id, ({ trial, fixed }) => {
    const values = valuesIn(
      trial.record,
      asked.filter(({ name }) => !fixed.has(name)),
    );
    for (const name of Object.keys(values)) seen.add(name);
    const condition = { ...trial.condition, ...values };
    count.add(condition);
    return condition;
  });
  const found = asked.filter(({ name }) => seen.has(name));
  const summary = `Made ${names(found).join(", ")} ${found.length > 1 ? "factors" : "a factor"}`;
  if (found.length > 0) await commit(db, study, withFactors(listed, found), plan, summary, author);
  return found;
}

/** A study's own factors, each with its values; and the columns and logged settings that could be added to them. */
export async function studyFactors(db: Db, study: Study): Promise<FactorsOverview> {
  const listed = study.factors;
  const columns = (await varyingColumns(db, study)).map((column) => factorFor(column, names(listed)));
  const setups = await countedSetups(db, study.id);
  const values = valuesByName(setups);
  const sorted = (name: string) => (values.get(name) ?? []).toSorted((a, b) => compareValues(name, a, b));
  const settings = [...values.keys()].filter(
    (name) => !names(listed).includes(name) && new Set(setups.map(({ at }) => at[name])).size > 1,
  );
  return {
    factors: listed.map((factor) => ({ ...factor, values: sorted(factor.name) })),
    candidates: [...new Set([...columns, ...settings])].sort(),
  };
}

/** Makes a factor of a column of the stored records, or of a logged setting. `wanted` is `COLUMN` or `NAME=COLUMN`. */
export async function addFactor(database: Database, study: Study, wanted: string, author: string | null = null) {
  const { db } = database;
  const factor = parseFactor(wanted);
  const { name, column } = factor;
  await holdingStudy(database, study, async () => {
    const listed = await listedFactors(db, study.id);
    const own = listed.find((each) => each.name === name);
    if (own?.column === column) return;
    if (own?.column)
      throw new UserError(
        "conflict",
        `The study reads ${name} from ${quoted(own.column)}. Remove that factor, or give this one another name with NAME=COLUMN.`,
      );
    await sweepImports(db, study.id);
    if ((await readStoredFactors(db, study, [factor], author)).length > 0) return;
    const logged = column === name ? valuesByName(await countedSetups(db, study.id)).get(name) : undefined;
    if (!logged)
      throw new UserError("not_found", `No record in the study has a value in the column ${quoted(column)}.`);
    if (logged.length > MAX_FACTOR_VALUES) throw tooManyValues(name, FEWER_VALUES);
    if (!own)
      await commit(db, study, withFactors(listed, [{ name, column: null }]), null, `Made ${name} a factor`, author);
  });
  return studyFactors(db, await requireStudy(db, study.slug));
}

/** Pools a factor's values again. What a tool logged or `--set` gave stays with the trials, so it can be added back. */
export async function removeFactor(database: Database, study: Study, name: string, author: string | null = null) {
  const { db } = database;
  await holdingStudy(database, study, async () => {
    const listed = await listedFactors(db, study.id);
    const factor = listed.find((each) => each.name === name);
    if (!factor) {
      const has = listed.length > 0 ? `Its own are ${names(listed).join(", ")}.` : "It has none of its own.";
      throw new UserError("not_found", `The study has no factor ${quoted(name)} that can be removed. ${has}`);
    }
    await sweepImports(db, study.id);
    const plan = hasColumn(factor)
      ? await planRereading(db, study.id, ({ trial: { condition, record }, fixed }) =>
          fixed.has(name) || valueIn(record, factor.column) === undefined
            ? condition
            : { ...condition, [name]: undefined },
        )
      : null;
    await commit(
      db,
      study,
      listed.filter((each) => each !== factor),
      plan,
      `Removed the factor ${name}`,
      author,
    );
  });
  return studyFactors(db, await requireStudy(db, study.slug));
}

/**
 * The own factors of an import. The study's stored trials get the new ones first, in a change of their own, so that
 * they agree with the files whether or not those go in. Unless it is a preview, call with the import lock held.
 */
export async function beginFactors(
  db: Db,
  study: Study | null,
  files: SourceFile[],
  options: ImportOptions,
  author: string | null,
) {
  const asked = askedFactors(options);
  await checkColumns(files, options, asked.filter(hasColumn));
  if (!study) return new ImportFactors([], asked, [], options.dryRun);
  const before = await listedFactors(db, study.id);
  withFactors(before, asked);
  const fresh = asked.filter(hasColumn).filter(({ name }) => !before.some((own) => own.name === name && own.column));
  const read = fresh.length > 0 && !options.dryRun ? await readStoredFactors(db, study, fresh, author) : [];
  const factors = new ImportFactors(
    withFactors(before, read),
    asked,
    await countedSetups(db, study.id),
    options.dryRun,
  );
  factors.notes.push(
    ...read.map(({ name }) => `The trials that the study had got the factor ${name} from their stored records.`),
  );
  return factors;
}
