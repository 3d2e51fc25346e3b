import { groupBy } from "@/lib/core/group";

/** Words, each with the marks before it. A long word comes in pieces. A dot does not split, as "3.1" is one thing. */
const partsOf = (name: string) => name.match(/[-_/:\s]*[^-_/:\s]{1,10}|[-_/:\s]+/gu) ?? [];

/** The places at which a name parts from another that began alike. */
function forksOf(names: string[][]): Set<number>[] {
  const forks = names.map(() => new Set<number>());
  let alike = [names.map((_, index) => index)];
  for (let place = 0; alike.length > 0; place++) {
    alike = alike.flatMap((group) => {
      const branches = groupBy(group, (index) => names[index]?.[place] ?? "");
      if (branches.size > 1) for (const index of group) forks[index]?.add(place);
      return [...branches].filter(([part, branch]) => part !== "" && branch.length > 1).map(([, branch]) => branch);
    });
  }
  return forks;
}

const written = (parts: (string | null)[]) =>
  parts
    .map((part) => part ?? "…")
    .join("")
    .replace(/…+[-_/:\s]*/g, "…");

/**
 * Each name in about `room` characters. What most names share goes first, and what tells two apart never goes, so a
 * name may stay longer than its room.
 */
export function shortNames(all: string[], room: number): Map<string, string> {
  const names = [...new Set(all)];
  if (names.every((name) => name.length <= room)) return new Map(names.map((name) => [name, name]));
  // A maker before a slash goes first, unless it is all that tells two names apart.
  const bare = names.map((name) => (name.length > room ? name.replace(/^[^/\s]+\/(?=\S)/u, "") : name));
  const split = (new Set(bare).size === names.length ? bare : names).map(partsOf);
  const forks = forksOf(split);
  const holders = groupBy(
    split.flatMap((parts) => [...new Set(parts)]),
    (part) => part,
  );
  const short = split.map((parts, index) => {
    const spare = parts
      .map((part, place) => ({ place, shared: holders.get(part)?.length ?? 1 }))
      .filter(({ place }) => !forks[index]?.has(place))
      // A shared start is a maker or a folder. Of a name's own words, the first say most.
      .sort((a, b) => b.shared - a.shared || (a.shared > 1 ? a.place - b.place : b.place - a.place));
    const kept: (string | null)[] = [...parts];
    for (const { place } of spare.slice(0, parts.length - 1)) {
      if (written(kept).length <= room) break;
      kept[place] = null;
    }
    return written(kept);
  });
  const bearers = groupBy(short, (name) => name);
  return new Map(
    names.map((name, index) => {
      const cut = short[index] ?? name;
      return [name, name.length > room && bearers.get(cut)?.length === 1 ? cut : name];
    }),
  );
}
