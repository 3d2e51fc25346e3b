import { compareCoordinates, compareValues, type Coordinates, coordinatesKey, MISSING } from "@/lib/core/condition";
import { CONTINUOUS } from "@/lib/core/study";
import { groupBy } from "@/lib/core/group";
import { displayLine } from "@/lib/core/text";
import { pooled } from "@/lib/findings/series";
import { findStrategy } from "@/lib/runs/episodes/strategies/registry";
import {
  accuracyOf,
  differencesOf,
  episodeKey,
  type Episodes,
  finishedAmong,
  knownSum,
  meanAccuracy,
  meanUse,
  turnsOf,
} from "./episodes";
import {
  type Answers,
  type BestInterval,
  type ListedPlay,
  type Play,
  type Retries,
  type SetUp,
  type Setting,
  SETTINGS,
  type Stretch,
  type Way,
} from "./types";

/** With more turns than this, neighbours are pooled. */
const MOST_STRETCHES = 10;

const NO_PLAYS: Episodes = new Map();

/** All the plays of one strategy in one set-up, and those that count. */
interface Played {
  strategy: string;
  plays: Play[];
  episodes: Episodes;
}

interface Group {
  at: Coordinates;
  played: Played[];
}

export const titleOf = (strategy: string) => findStrategy(strategy)?.title ?? displayLine(strategy);

const strategyOf = ({ at }: Play) => at.strategy ?? MISSING;

const compareStrategies = (a: string, b: string) =>
  Number(b === CONTINUOUS) - Number(a === CONTINUOUS) || compareValues("strategy", a, b);

function groupOf(plays: Play[]): Group {
  const { strategy, ...at } = plays[0]?.at ?? {};
  const finished = groupBy(finishedAmong(plays), strategyOf);
  const played = [...groupBy(plays, strategyOf)].map(([name, own]) => ({
    strategy: name,
    plays: own,
    episodes: groupBy(finished.get(name) ?? [], episodeKey),
  }));
  return { at, played: played.sort((a, b) => compareStrategies(a.strategy, b.strategy)) };
}

function answersIn(plays: Answers[]): Answers {
  const total = (name: keyof Answers) => plays.reduce((sum, play) => sum + play[name], 0);
  return {
    ...pooled(plays),
    errors: total("errors"),
    unscored: total("unscored"),
    overflowed: total("overflowed"),
    claimed: total("claimed"),
  };
}

/** `turns` are all of the set-up's, so that every strategy has the same stretches. */
function byTurn(episodes: Play[][], turns: string[]): Stretch[] {
  const size = Math.ceil(turns.length / MOST_STRETCHES);
  const stretchOf = new Map(turns.map((turn, index) => [turn, Math.floor(index / size)]));
  const split = episodes.map((plays) =>
    groupBy(
      plays.flatMap((play) => play.turns),
      ([turn]) => stretchOf.get(turn),
    ),
  );
  return [...groupBy(turns, (turn) => stretchOf.get(turn))].flatMap(([stretch, own]) => {
    const scored = split
      .map((episode) => pooled((episode.get(stretch) ?? []).map(([, passed, n]) => ({ passed, n }))))
      .filter(({ n }) => n > 0);
    const estimate = meanAccuracy(scored.map((part) => [part]));
    return estimate ? { from: own[0] ?? MISSING, to: own.at(-1) ?? MISSING, episodes: scored.length, estimate } : [];
  });
}

function retriesIn(plays: Play[]): Retries[] {
  const all = plays.flatMap(({ retries }) => retries);
  return [...groupBy(all, ([after]) => after)]
    .map(([after, own]) => ({ after, passed: own.filter(([, right]) => right).length, n: own.length }))
    .sort((a, b) => a.after - b.after);
}

function wayOf({ strategy, plays, episodes }: Played, turns: string[]): Omit<Way, "difference" | "settings"> {
  const each = [...episodes.values()];
  const finished = each.flat();
  const estimated = plays.some((play) => play.estimated);
  // A play that failed at its first call has used nothing that is known.
  const begun = plays.filter(({ settled }) => settled > 0);
  const spent = (measure: "tokens" | "cost") =>
    knownSum(plays.map((play) => play[measure] ?? (play.settled === 0 && begun.length > 0 ? 0 : null)));
  return {
    strategy,
    title: titleOf(strategy),
    episodes: episodes.size,
    unfinished: plays.length - finished.length,
    ...answersIn(finished),
    estimate: meanAccuracy(each),
    perEpisode: { tokens: meanUse(each, "tokens"), cost: meanUse(each, "cost"), estimated },
    spent: { tokens: spent("tokens"), cost: spent("cost"), estimated },
    byTurn: byTurn(each, turns),
    retries: retriesIn(plays),
  };
}

/** Null unless there are two or more, with an episode that all of them finished. */
function bestInterval(kind: Played[]): BestInterval | null {
  const keys = [...(kind[0]?.episodes.keys() ?? [])].filter((key) => kind.every(({ episodes }) => episodes.has(key)));
  if (keys.length === 0) return null;
  const ranked = kind
    .map(({ strategy, episodes }) => {
      const shared = keys.map((key) => episodes.get(key) ?? []);
      return {
        strategy,
        episodes: new Map(keys.map((key, index) => [key, shared[index] ?? []])),
        score: shared.reduce((sum, plays) => sum + accuracyOf(plays), 0),
        tokens: meanUse(shared, "tokens"),
      };
    })
    .sort((a, b) => b.score - a.score || (a.tokens ?? 0) - (b.tokens ?? 0));
  const [best, ...others] = ranked;
  if (!best) return null;
  const differences = differencesOf(others.map(({ episodes }) => [best.episodes, episodes]));
  const [runnerUp] = others;
  const [difference] = differences;
  if (!runnerUp || !difference) return null;
  const rivals = others.filter((_, index) => differences[index]?.finding !== "better");
  const [cheapest] = [best, ...rivals].sort((a, b) => (a.tokens ?? 0) - (b.tokens ?? 0));
  return {
    strategy: best.strategy,
    runnerUp: runnerUp.strategy,
    difference,
    rivals: rivals.map(({ strategy }) => strategy),
    cheapest: cheapest && ranked.every(({ tokens }) => tokens !== null) ? cheapest.strategy : null,
  };
}

function bestIntervals(played: Played[]): BestInterval[] {
  const spaced = played.filter(({ strategy, episodes }) => episodes.size > 0 && findStrategy(strategy)?.interval);
  return [...groupBy(spaced, ({ strategy }) => strategy.split(":")[0]).values()].flatMap(
    (kind) => bestInterval(kind) ?? [],
  );
}

/** For each of a group's strategies, its difference from the same one in `plain`. */
function againstPlain({ played }: Group, plain: Group, setting: Setting): Way["settings"][] {
  const others = new Map(plain.played.map(({ strategy, episodes }) => [strategy, episodes]));
  return differencesOf(played.map(({ strategy, episodes }) => [episodes, others.get(strategy) ?? NO_PLAYS])).map(
    (difference) => (difference ? [{ setting, against: plain.at[setting] ?? MISSING, difference }] : []),
  );
}

/** For each group, the one that differs from it only in having this setting at its plainest: none, or the lowest. */
function plainGroups(groups: Group[], setting: Setting): Map<Group, Group> {
  const valueOf = ({ at }: Group) => (at[setting] === "none" ? "0" : (at[setting] ?? MISSING));
  const families = groupBy(groups, ({ at }) => JSON.stringify({ ...at, [setting]: undefined }));
  return new Map(
    [...families.values()].flatMap((family) => {
      const [plain, ...others] = family.toSorted((a, b) => compareValues(setting, valueOf(a), valueOf(b)));
      return plain ? others.map((group) => [group, plain] as const) : [];
    }),
  );
}

function listed(played: Played[]): ListedPlay[] {
  const all = played.flatMap(({ strategy, plays, episodes }) =>
    plays.map((play) => {
      const { item, seed, id, tokens } = play;
      const finished = episodes.get(episodeKey(play))?.includes(play) ?? false;
      return { strategy, item, seed, id, tokens, finished, ...answersIn([play]) };
    }),
  );
  return all.sort(
    (a, b) =>
      compareCoordinates(["seed", "item"], { seed: a.seed, item: a.item }, { seed: b.seed, item: b.item }) ||
      compareStrategies(a.strategy, b.strategy) ||
      compareValues("run", a.id ?? MISSING, b.id ?? MISSING),
  );
}

/** Choosing some strategies with `shown` changes no adjustment, and keeps the one that they are measured against. */
export function measureSetUps(plays: Play[], shown?: string[]): SetUp[] {
  const by = Object.keys(plays[0]?.at ?? {}).filter((name) => name !== "strategy");
  const groups = [...groupBy(plays, ({ at }) => coordinatesKey(at, by)).values()]
    .map(groupOf)
    .sort((a, b) => compareCoordinates(by, a.at, b.at));
  const plainest = SETTINGS.map((setting) => ({ setting, of: plainGroups(groups, setting) }));
  const isShown = ({ strategy }: { strategy: string }) =>
    strategy === CONTINUOUS || (shown?.includes(strategy) ?? true);

  const setUps = groups.map((group): SetUp => {
    const { at, played } = group;
    const all = played.flatMap((each) => each.plays);
    const turns = turnsOf(all).filter((turn) => turn !== MISSING);
    const reference = played.find(({ strategy }) => strategy === CONTINUOUS);
    const differences = differencesOf(
      played.map((each) => [each.episodes, reference && each !== reference ? reference.episodes : NO_PLAYS]),
    );
    const settings = plainest.map(({ setting, of }) => {
      const plain = of.get(group);
      return plain ? againstPlain(group, plain, setting) : [];
    });
    const ways = played.map((each, index) => ({
      ...wayOf(each, turns),
      difference: differences[index] ?? null,
      settings: settings.flatMap((byWay) => byWay[index] ?? []),
    }));
    return {
      at,
      simulated: all.some(({ simulated }) => simulated),
      ways: ways.filter(isShown),
      intervals: bestIntervals(played.filter(isShown)),
      plays: listed(played.filter(isShown)),
    };
  });
  return setUps.filter(({ ways }) => ways.length > 0);
}
