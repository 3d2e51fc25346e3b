import type { Recipe } from "@/lib/runs/context/recipe";
import { at } from "./random";
import type { Repository } from "./repository";
import { LOOK_ALIKES, questionOn, STALE } from "./retrieval";
import { type Block, distractor, type Material, needle, tool } from "./turns";
import { BIRDS, COLOURS } from "./words";

/** Chains as long as the target's, so that a model that skips the hops picks the right end one time in three. */
const DECOYS = 2;

/** Gives names that say nothing of a relay's chain or place in it. None is given twice, or begins with another. */
function relayNames(repository: Repository): () => string {
  const random = repository.random("relays");
  const taken = new Set<string>();
  return function next(): string {
    const name = `${random.pick(COLOURS)}-${random.pick(BIRDS)}-${random.between(100, 999)}`;
    if (taken.has(name)) return next();
    taken.add(name);
    return name;
  };
}

const forward = (from: string, to: string) =>
  tool("python -m devtools.relays --next", [`${from} forwards to relay ${to}`]);
const emit = (relay: string, value: string) =>
  tool("python -m devtools.dump --next", [`relay ${relay} emits ${value}`]);

/** Probes A4 and up: a nonce that is `hops` hops from the function in the question. */
export function longChain(repository: Repository, mode: Recipe["mode"], hops: number): Material {
  const { target, neighbours } = repository;
  const nextName = relayNames(repository);

  function chainFrom(start: string): { turns: string[]; last: string } {
    const relays = Array.from({ length: hops - 1 }, nextName);
    const links = relays.map((relay, hop) => forward(hop === 0 ? start : `relay ${at(relays, hop - 1)}`, relay));
    const last = at(relays, hops - 2);
    return { turns: [...links, emit(last, repository.nonce(start))], last };
  }

  const own = chainFrom(target);
  const decoys = neighbours.slice(0, DECOYS).map(chainFrom);
  const stale = distractor("stale value", emit(own.last, repository.nonce(`stale ${target}`)) + STALE);
  const order = repository.random("hop order");
  const parts = own.turns.map((text, hop): Block[] => {
    const label = `hop ${hop + 1} of ${hops}`;
    const step = mode === "absent" ? [] : [needle(label, text)];
    if (mode === "counterfactual" && hop === hops - 1) step.unshift(stale);
    const rivals = decoys.map(({ turns }) => [distractor(`decoy ${label}`, at(turns, hop))]);
    return order.shuffle([step, ...rivals]).flat();
  });

  return {
    question: questionOn(target),
    gold: repository.nonce(target),
    parts,
    load: Array.from({ length: LOOK_ALIKES }, nextName).map((relay) =>
      distractor("another value", emit(relay, repository.nonce(relay))),
    ),
    closing: [],
  };
}
