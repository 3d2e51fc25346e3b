import type { Recipe } from "@/lib/runs/context/recipe";
import { digest, type Random, stream } from "./random";
import { MODULES, PACKAGES } from "./words";

const FILES = 64;
/** Files that only the evidence and the structured load may name. */
const RESERVED = 16;
/** At most ten, so that no function's name begins with another's. */
const FUNCTIONS_PER_FILE = 8;

export interface SourceFile {
  path: string;
  functions: string[];
}

export interface Repository {
  /** The file of the function that the question asks about. */
  home: SourceFile;
  target: string;
  /** The other functions of `home`, whose names differ from the target's in one digit. */
  neighbours: string[];
  /** For the commits and the abandoned edits. */
  edited: SourceFile[];
  /** For the filler. */
  background: SourceFile[];
  /** What a function returns, or any other named value. */
  nonce(name: string): string;
  /** A stream for one purpose. Length, position and composition have no part in it. */
  random(purpose: string): Random;
}

/** The item fixes the files and functions; the content seed then chooses the values and the roles. */
export function repositoryOf({ item, contentSeed }: Recipe): Repository {
  const random = (purpose: string) => stream(purpose, item, contentSeed);
  const files = stream("files", item)
    .shuffle(PACKAGES.flatMap((folder) => MODULES.map((name) => `src/${folder}/${name}.py`)))
    .slice(0, FILES)
    .map((path, file) => ({
      path,
      functions: Array.from({ length: FUNCTIONS_PER_FILE }, (_, index) => `compute_${item}_${file}_${index}`),
    }));

  const roles = random("roles");
  const home = roles.pick(files);
  const target = roles.pick(home.functions);
  const others = roles.shuffle(files.filter((file) => file !== home));
  return {
    home,
    target,
    neighbours: roles.shuffle(home.functions.filter((name) => name !== target)),
    edited: others.slice(0, RESERVED),
    background: others.slice(RESERVED),
    nonce: (name) => `NX${digest("nonce", item, contentSeed, name).toString("hex", 0, 5).toUpperCase()}`,
    random,
  };
}
