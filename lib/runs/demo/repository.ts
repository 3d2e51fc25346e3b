import type { LoggedEdit } from "@/lib/core/trial";
import { type Random, seeded } from "./random";

const MODULES = ["cache", "parser", "router", "ledger", "queue", "session", "schema", "mailer"];
const CHANGES = ["renamed", "guarded", "fixed", "documented", "simplified", "refactored"];
const LOGGED_EDITS = 4;

/** The facts of one made-up repository, which is one item. Every model is asked about the same ones. */
export interface Repository {
  file: string;
  routine: string;
  nonce: string;
  /** What the counterfactual control's note corrects `nonce` to. */
  corrected: string;
  edits: LoggedEdit[];
  /** A longer log, in which some changes are of the kind `counted`. */
  history: LoggedEdit[];
  counted: string;
}

export function makeNonce(random: Random): string {
  return `NX${random.below(10)}${random.hex(9).toUpperCase()}`;
}

function rotated(words: string[], random: Random): string[] {
  const start = random.below(words.length);
  return [...words.slice(start), ...words.slice(0, start)];
}

export function makeRepository(item: number): Repository {
  const random = seeded("repository", item);
  const files = rotated(MODULES, random).map((name) => `src/${name}.py`);
  const counted = random.pick(CHANGES);
  const others = CHANGES.filter((change) => change !== counted);
  const count = 2 + random.below(4);
  const changes = rotated(CHANGES, random).slice(0, LOGGED_EDITS);
  return {
    file: random.pick(files),
    routine: `${random.pick(["load", "resolve", "fetch", "build"])}_${random.pick(["token", "marker", "key"])}`,
    nonce: makeNonce(random),
    corrected: makeNonce(random),
    edits: changes.flatMap((change, at) => files.slice(at, at + 1).map((file) => ({ file, change }))),
    history: files.map((file, at) => ({ file, change: at < count ? counted : random.pick(others) })),
    counted,
  };
}
