import { type Coordinates, MISSING, ownEntries } from "@/lib/core/condition";
import { EPISODE_FACTORS, isEpisodeProbe } from "@/lib/core/episode";
import { isFactorName, MAX_FACTOR_VALUES, MAX_OWN_FACTORS, type OwnFactor } from "@/lib/core/factors";
import { groupBy } from "@/lib/core/group";

// A tool logs many settings, and most are the same throughout a study. Those that differ become its factors, so that
// unlike trials are never pooled; but only as many as it takes, as settings often change together.

/** Some counted trials' set-up: their model, probe and variant, own factors and logged settings. */
export interface Setup {
  at: Coordinates;
  /** No trial was counted under it before. Only a new set-up adds a factor, so one that was removed stays removed. */
  fresh: boolean;
}

const SERIES = ["model", "probe", "variant"];

const setupOf = (condition: Coordinates): Coordinates =>
  Object.fromEntries([
    ...SERIES.map((name): [string, string] => [name, condition[name] ?? MISSING]),
    ...ownEntries(condition),
  ]);

export const setupKey = (condition: Coordinates) => JSON.stringify(setupOf(condition));

const partsBy = (setups: Setup[], names: string[]) => [
  ...groupBy(setups, ({ at }) => JSON.stringify(names.map((name) => at[name]))).values(),
];

/** The version of an own probe and its files. It changes what is asked, so it matters between models too. */
const MATERIAL = "material";

const hasNewMaterial = (setups: Setup[]) =>
  partsBy(
    setups.filter(({ at }) => MATERIAL in at),
    ["probe"],
  ).some((part) => part.some(({ fresh }) => fresh) && partsBy(part, [MATERIAL]).length > 1);

/** The settings to add to `listed`; and those that still differ within a cell, as the study's limits leave no room. */
function tellingSettings(setups: Setup[], listed: string[]): { added: string[]; pooled: string[] } {
  const isMixed = (part: Setup[]) => part.length > 1 && part.some(({ fresh }) => fresh);
  const fits = (name: string) => new Set(setups.flatMap(({ at }) => at[name] ?? [])).size <= MAX_FACTOR_VALUES;
  const hasRoom = !listed.includes(MATERIAL) && listed.length < MAX_OWN_FACTORS && fits(MATERIAL);
  const added = hasRoom && hasNewMaterial(setups) ? [MATERIAL] : [];
  let mixed = partsBy(setups, [...SERIES, ...listed, ...added]).filter(isMixed);
  for (;;) {
    const all = mixed.flat();
    const differing = [...new Set(all.flatMap(({ at }) => ownEntries(at).map(([name]) => name)))]
      .sort()
      .map((name) => ({
        name,
        parts: mixed.flatMap((part) => partsBy(part, [name])),
        given: all.filter(({ at }) => name in at).length,
      }))
      .filter(({ parts }) => parts.length > mixed.length)
      .sort((a, b) => b.parts.length - a.parts.length || b.given - a.given);
    const best = differing.find(({ name }) => isFactorName(name) && fits(name));
    if (!best || listed.length + added.length >= MAX_OWN_FACTORS)
      return { added, pooled: differing.map(({ name }) => name) };
    added.push(best.name);
    mixed = best.parts.filter(isMixed);
  }
}

const NAMES_LISTED = 5;

/** The settings that change whenever `name` does, which it stands for too. */
function companions(setups: Setup[], name: string, listed: string[]): string[] {
  const series = partsBy(setups, SERIES);
  const split = (names: string[]) => series.reduce((sum, part) => sum + partsBy(part, names).length, 0);
  const names = new Set(setups.flatMap(({ at }) => ownEntries(at).map(([key]) => key)));
  const parts = split([name]);
  return [...names]
    .filter((other) => !listed.includes(other) && split([other]) > series.length && split([name, other]) === parts)
    .sort();
}

function someOf(names: string[]): string {
  const more = names.length - NAMES_LISTED;
  return names.slice(0, NAMES_LISTED).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** A study's factors, and what to say of the settings that have just joined them. */
export interface Settled {
  factors: OwnFactor[];
  notes: string[];
}

/** The set-ups once trials of these conditions count too. */
export function withConditions(setups: Setup[], conditions: Coordinates[]): Setup[] {
  const all = new Map(conditions.map((condition) => [setupKey(condition), { at: setupOf(condition), fresh: true }]));
  for (const { at } of setups) all.set(setupKey(at), { at, fresh: false });
  return [...all.values()];
}

/** An episode's strategy and turn are factors even while they have one value. */
function withEpisodeFactors(listed: OwnFactor[], setups: Setup[]): OwnFactor[] {
  const missing = EPISODE_FACTORS.slice(0, 2).filter(
    (name) =>
      !listed.some((factor) => factor.name === name) &&
      setups.some(({ at, fresh }) => fresh && isEpisodeProbe(at.probe) && name in at),
  );
  return [...listed, ...missing.map((name) => ({ name, column: null }))].slice(0, MAX_OWN_FACTORS);
}

/** A study's factors once it counts trials of these set-ups. */
export function withSettings(before: OwnFactor[], setups: Setup[]): Settled {
  const listed = withEpisodeFactors(before, setups);
  const names = listed.map(({ name }) => name);
  const { added, pooled } = tellingSettings(setups, names);
  const notes = added.map((name) => {
    const others = companions(setups, name, [...names, ...added]);
    const too = others.length > 0 ? ` What changes with it: ${someOf(others)}.` : "";
    const among = name === MATERIAL ? "one probe" : "one model and probe";
    return `The setting ${name} differs among trials of ${among}, so it is now a factor, and they are not pooled.${too}`;
  });
  if (pooled.length > 0)
    notes.push(
      `Trials that differ in ${someOf(pooled)} are pooled, as a study can have ${MAX_OWN_FACTORS} factors of its own with ` +
        `${MAX_FACTOR_VALUES} values each. To keep them apart, remove a factor or import them into another study.`,
    );
  return { factors: [...listed, ...added.map((name) => ({ name, column: null }))], notes };
}

/** The values that each own factor and logged setting takes among these set-ups. */
export function valuesByName(setups: Setup[]): Map<string, string[]> {
  const entries = groupBy(
    setups.flatMap(({ at }) => ownEntries(at)),
    ([name]) => name,
  );
  return new Map([...entries].map(([name, own]) => [name, [...new Set(own.map(([, value]) => value))]]));
}
