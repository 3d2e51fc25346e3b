import { z } from "zod";
import type { Database, Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import type { Dimension } from "@/lib/core/condition";
import { UserError } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import { holdsText, type Namer } from "@/lib/core/labels";
import {
  checkSlug,
  type FactorValues,
  isSlug,
  listedValues,
  MAX_DESCRIPTION_LENGTH,
  MAX_TITLE_LENGTH,
  NO_VALUES,
  type Study,
  type StudySummary,
  valuesIn,
} from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { namedIn, type View } from "@/lib/core/view";
import { perSequence, perStudy } from "./cache.service";
import { factorValues, knownAmong, lastRun, valuesHolding } from "./factors.queries";
import {
  allStudies,
  deletedStudies,
  describeStudy,
  findStudy,
  hideStudy,
  moveStudy,
  purgeStudy,
  renamedSlugs,
  slugHolder,
  summariseStudy,
} from "./studies.queries";

export async function lookUpStudy(db: Db, slug: string): Promise<Study | undefined> {
  return isSlug(slug) ? findStudy(db, slug) : undefined;
}

export async function requireStudy(db: Db, slug: string): Promise<Study> {
  const study = await lookUpStudy(db, slug);
  if (study) return study;
  throw new UserError("not_found", `There is no study "${slug}".`);
}

export const shownStudies = async (db: Db) => (await allStudies(db)).filter((study) => study.sequence > 0);

export async function listStudies(db: Db): Promise<StudySummary[]> {
  return Promise.all((await shownStudies(db)).map((study) => summariseStudy(db, study)));
}

export const lastRunOf = perStudy((db, study) => lastRun(db, study.id));

// Nearly every request needs these, and each reads the study's whole rollup.

export const studyValues = perSequence((db, study) => factorValues(db, study));

export const studySummary = perStudy(summariseStudy);

const trialValuesHolding = perSequence((db, study, name: "item" | "seed", text: string) =>
  valuesHolding(db, study.id, name, text),
);

/** The values that hold `text`, or whose `label` does, as many as `listedValues` gives. */
export async function findValues(db: Db, study: Study, name: Dimension, text: string, label: Namer["label"]) {
  if (name === "item" || name === "seed") return trialValuesHolding(db, study, name, text);
  const found = valuesIn(await studyValues(db, study), name).filter((value) => holdsText(label, name, value, text));
  return valuesIn(listedValues({ ...NO_VALUES, [name]: found }), name);
}

const knownValues = perSequence((db, study, name: "item" | "seed", asked: string[]) =>
  knownAmong(db, study.id, name, asked),
);

/** The study's values, with those of the view's items and seeds that it has. */
export async function viewValues(db: Db, study: Study, view: Pick<View, "filters" | "cell">): Promise<FactorValues> {
  const values = { ...(await studyValues(db, study)) };
  for (const name of ["item", "seed"] as const) {
    const asked = namedIn(view, name).filter((value) => !values[name].includes(value));
    if (asked.length > 0) values[name] = [...values[name], ...(await knownValues(db, study, name, asked))];
  }
  return values;
}

/** As many of `viewValues` as a page can carry. */
export async function pageValues(db: Db, study: Study, view: Pick<View, "filters" | "cell">): Promise<FactorValues> {
  return listedValues(await viewValues(db, study, view), (dimension) => namedIn(view, dimension));
}

/** Held by whatever rewrites many of a study's trials, so that one such job runs at a time. */
export const importLock = (slug: string) => `import:${slug}`;

const words = (most: number) =>
  z
    .string()
    .max(most)
    .nullable()
    .transform((text) => displayLine(text ?? "") || null)
    .optional();

export const studyEditSchema = z
  .strictObject({
    slug: z.string().optional(),
    title: words(MAX_TITLE_LENGTH),
    description: words(MAX_DESCRIPTION_LENGTH),
  })
  .refine((edit) => Object.keys(edit).length > 0, "give a slug, a title or a description");

export const deletionSchema = z.object({ confirm: z.string() });

/** Runs `work` with the study's import lock held, and that of a slug that it is about to take. */
export function holdingStudy<T>(database: Database, study: Study, work: () => Promise<T>, nextSlug = study.slug) {
  async function checked(): Promise<T> {
    const holder = await slugHolder(database.db, study.slug);
    if (holder?.id === study.id && holder.slug === study.slug) return work();
    throw new UserError("conflict", "The study has just been renamed or deleted. Reload, and try again.");
  }
  // Always in the same order, so that two renames cannot wait for each other.
  const [first = study.slug, second] = [...new Set([study.slug, nextSlug])].sort();
  return database.exclusive(importLock(first), () =>
    second === undefined ? checked() : database.exclusive(importLock(second), checked),
  );
}

export async function editStudy(
  database: Database,
  study: Study,
  edit: z.infer<typeof studyEditSchema>,
  author: string | null = null,
) {
  const { db } = database;
  const { slug = study.slug, ...described } = edit;
  checkSlug(slug);
  const moving = slug !== study.slug;
  const write = () =>
    recordChange(db, study.id, async ({ tx }) => {
      const holder = await slugHolder(tx, slug);
      if (holder && holder.id !== study.id) {
        const cause = holder.slug === slug ? "is another study's slug" : `still leads to the study "${holder.slug}"`;
        throw new UserError("conflict", `"${slug}" ${cause}. Choose another.`);
      }
      if (moving) await moveStudy(tx, study, slug);
      if (Object.keys(described).length > 0) await describeStudy(tx, study.id, described);
      const summary = moving ? `Renamed the study from ${study.slug} to ${slug}` : "Described the study";
      return { note: { kind: "setting", summary, author }, result: undefined };
    });
  await (moving ? holdingStudy(database, study, write, slug) : write());
  return requireStudy(db, slug);
}

/** Hides a study and frees its slugs. `purgeDeletedStudies` then removes its rows. */
export async function deleteStudy(database: Database, study: Study, confirm: string): Promise<void> {
  if (confirm !== study.slug)
    throw new UserError("invalid", `To delete this study, confirm with its slug, "${study.slug}".`);
  await holdingStudy(database, study, () =>
    recordChange(database.db, study.id, async ({ tx }) => {
      await hideStudy(tx, study.id);
      return { note: { kind: "setting", summary: "Deleted the study", author: null }, result: undefined };
    }),
  );
}

export async function purgeDeletedStudies(database: Database): Promise<void> {
  for (const { id } of await deletedStudies(database.db))
    await database.tryExclusive(`purge:${id}`, () => purgeStudy(database.db, id).then(database.reclaim));
}

/** The studies that an import can add to, each with every slug that leads to it. */
export async function importTargets(db: Db) {
  const renamed = groupBy(await renamedSlugs(db), ({ slug }) => slug);
  return (await listStudies(db)).map(({ slug, trials }) => ({
    slug,
    trials,
    formerSlugs: renamed.get(slug)?.map(({ former }) => former) ?? [],
  }));
}
