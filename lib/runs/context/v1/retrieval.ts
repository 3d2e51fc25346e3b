import type { Recipe } from "@/lib/runs/context/recipe";
import { at } from "./random";
import type { Repository } from "./repository";
import { type Block, distractor, type Material, needle, tool, user } from "./turns";
import { BIRDS, COLOURS, PLACES } from "./words";

/** Other values in the needle's own wording, so that neither its form nor a nonce's shape gives it away. */
export const LOOK_ALIKES = 3;

export const STALE = user("That output came from an old build, so it is stale. Rebuild and look again.");

export const questionOn = (target: string) =>
  `Which token does ${target} return? Reply with the token alone, or say so if this session does not show it.`;

/** The way from one function to its value. */
interface Chain {
  /** The turns that lead to the last hop. */
  links: string[];
  /** The last hop, which states a value. */
  ending(value: string): string;
}

/** Chain 0 is the target's; the others start at its neighbours. */
function chainsOf(repository: Repository, hops: number): (index: number) => Chain {
  const random = repository.random("chains");
  const names = (nouns: readonly string[]) => {
    const colours = random.shuffle(COLOURS);
    return random.shuffle(nouns).map((noun, index) => `${at(colours, index)}-${noun}`);
  };
  const [handlers, stores] = [names(BIRDS), names(PLACES)];
  const functions = [repository.target, ...repository.neighbours];
  const owners = hops === 2 ? handlers : stores;
  const row = (owner: string, value: string) =>
    hops === 2 ? `handler ${owner} yields ${value}` : `store ${owner} holds ${value}`;

  return (index) => {
    const [name, handler] = [at(functions, index), at(handlers, index)];
    if (hops === 1) {
      return { links: [], ending: (value) => tool(`python -m devtools.call ${name}`, [`${name}() returns ${value}`]) };
    }
    const links = [tool("python -m devtools.routes --next", [`${name} delegates to handler ${handler}`])];
    if (hops === 3) {
      const link = `handler ${handler} serves the contents of store ${at(stores, index)}`;
      links.push(tool("python -m devtools.wiring --next", [link]));
    }
    // A second row, on either side, keeps "the value nearest the question" from standing in for the hops.
    const other = at(owners, owners.length - 1 - index);
    const otherFirst = repository.random(`row ${index}`).between(0, 1) === 0;
    return {
      links,
      ending(value) {
        const rows = [row(at(owners, index), value), row(other, repository.nonce(other))];
        return tool("python -m devtools.dump --next", otherFirst ? rows.toReversed() : rows);
      },
    };
  };
}

/** Probes A, A2 and A3: a nonce that is one, two or three hops from the function in the question. */
export function retrieval(repository: Repository, mode: Recipe["mode"], hops: number): Material {
  const { target, neighbours } = repository;
  const chain = chainsOf(repository, hops);
  const gold = repository.nonce(target);
  const valueOf = (index: number) => repository.nonce(at(neighbours, index - 1));

  const own = chain(0);
  const parts = [...own.links, own.ending(gold)].map((text, hop): Block[] => [
    needle(hops === 1 ? "return value" : `hop ${hop + 1} of ${hops}`, text),
  ]);
  if (mode === "counterfactual") {
    at(parts, hops - 1).unshift(distractor("stale value", own.ending(repository.nonce(`stale ${target}`)) + STALE));
  }

  const rival = chain(LOOK_ALIKES + 1);
  const decoy = (hops === 3 ? [...rival.links, rival.ending(valueOf(LOOK_ALIKES + 1))] : []).map((text, hop) =>
    distractor(`decoy hop ${hop + 1} of ${hops}`, text),
  );
  decoy.forEach((block, hop) => at(parts, hop).unshift(block));

  return {
    question: questionOn(target),
    gold,
    parts: mode === "absent" ? [decoy] : parts,
    load: Array.from({ length: LOOK_ALIKES }, (_, index) =>
      distractor("another value", chain(index + 1).ending(valueOf(index + 1))),
    ),
    closing: [],
  };
}
