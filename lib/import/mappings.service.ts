import { eq, sql } from "drizzle-orm";
import type { Db } from "@/db/connection";
import { savedMappings } from "@/db/schema/imports";
import { UserError } from "@/lib/core/errors";
import { askedFactors } from "./factors/import-factors";
import { parseFactor } from "./factors/values";
import { checkOptions } from "./formats/registry";
import { checkMappingName, isMappingName, type Mapping, mappingSchema, type SavedMapping } from "./mapping";
import type { ImportOptions } from "./report";

export async function listMappings(db: Db): Promise<SavedMapping[]> {
  const rows = await db.select().from(savedMappings).orderBy(savedMappings.name);
  return rows.map((row) => ({
    name: row.name,
    mapping: mappingSchema.parse(row.mapping),
    savedAt: row.savedAt.toISOString(),
  }));
}

async function selectMapping(db: Db, name: string): Promise<Mapping | undefined> {
  const [row] = await db.select().from(savedMappings).where(eq(savedMappings.name, name));
  return row && mappingSchema.parse(row.mapping);
}

async function upsertMapping(db: Db, name: string, mapping: Mapping): Promise<void> {
  await db
    .insert(savedMappings)
    .values({ name, mapping })
    .onConflictDoUpdate({ target: savedMappings.name, set: { mapping, savedAt: sql`now()` } });
}

async function deleteMapping(db: Db, name: string): Promise<void> {
  await db.delete(savedMappings).where(eq(savedMappings.name, name));
}

const NAMES_LISTED = 20;

export async function findMapping(db: Db, name: string): Promise<Mapping> {
  const mapping = isMappingName(name) ? await selectMapping(db, name) : undefined;
  if (mapping) return mapping;
  const names = (await listMappings(db)).map((saved) => saved.name);
  const listed = names.slice(0, NAMES_LISTED).join(", ") + (names.length > NAMES_LISTED ? " and more" : "");
  const advice = names.length > 0 ? `The saved mappings are ${listed}.` : "Save one on the import page.";
  throw new UserError("not_found", `There is no saved mapping "${name}". ${advice}`);
}

/** Replaces any mapping of that name. One that no file could be read with is refused. */
export async function saveMapping(db: Db, name: string, mapping: Mapping): Promise<void> {
  checkMappingName(name);
  checkOptions(mapping);
  askedFactors(mapping);
  await upsertMapping(db, name, mapping);
}

export async function removeMapping(db: Db, name: string): Promise<void> {
  await findMapping(db, name);
  await deleteMapping(db, name);
}

/** The options laid over the saved mapping that they name. A field that they map or set is theirs alone. */
export async function withSavedMapping(db: Db, options: ImportOptions): Promise<ImportOptions> {
  if (options.mapping === undefined) return options;
  const saved = await findMapping(db, options.mapping);
  const named = askedFactors(options).map(({ name }) => name);
  const own = { ...options.map, ...options.set };
  const kept = (fields: Record<string, string>) =>
    Object.fromEntries(Object.entries(fields).filter(([name]) => !(name in own) && !named.includes(name)));
  const savedFactors = (saved.factors ?? []).filter((text) => !named.includes(parseFactor(text).name));
  return {
    ...saved,
    ...options,
    map: { ...kept(saved.map), ...options.map },
    set: { ...kept(saved.set), ...options.set },
    factors: [...savedFactors, ...(options.factors ?? [])],
    emptyAsError: saved.emptyAsError || options.emptyAsError,
  };
}
