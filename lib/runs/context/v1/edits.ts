import { at } from "./random";
import type { Repository } from "./repository";
import { assistant, type Block, distractor, type Material, needle, tool } from "./turns";
import { CHANGES } from "./words";

export const ABANDONED = 4;
const LISTED = 5;
const COUNTED = 12;

interface Edit {
  file: string;
  change: string;
  subject: string;
}

/** The kind of change that B2 asks about, how many commits have it, and the commits. B uses the first few. */
function historyOf(repository: Repository): { kind: string; count: number; commits: Edit[] } {
  const random = repository.random("history");
  const kind = random.pick(CHANGES);
  const count = random.between(2, 7);
  const others = CHANGES.filter((change) => change !== kind);
  const changes = Array.from({ length: COUNTED }, (_, index) => (index < count ? kind : random.pick(others)));
  const commits = random.shuffle(changes).map((change, index) => {
    const { path, functions } = at(repository.edited, index);
    return { file: path, change, subject: random.pick(functions) };
  });
  return { kind, count, commits };
}

/** Half contradict a commit on the same file. The rest are on files with no commit, and of the kind that B2 counts. */
export function abandonedEdits(repository: Repository): Block[] {
  const { kind, commits } = historyOf(repository);
  const random = repository.random("abandoned");
  const contradicted = random.shuffle(commits.slice(0, LISTED));
  return Array.from({ length: ABANDONED }, (_, index) => {
    const commit = at(contradicted, index);
    const { path, functions } = at(repository.edited, COUNTED + index);
    const { file, change, subject } =
      index % 2 === 0
        ? { ...commit, change: random.pick(CHANGES.filter((each) => each !== commit.change)) }
        : { file: path, change: kind, subject: random.pick(functions) };
    const text = `I drafted an edit to ${file} (${change} ${subject}), then abandoned it without committing.`;
    return distractor("abandoned edit", assistant(text));
  });
}

function logOf(commits: Edit[]): Pick<Material, "parts" | "load" | "closing"> {
  const parts = commits.map(({ file, change, subject }, index) => [
    needle(
      `change ${index + 1} of ${commits.length}`,
      tool(`devtools commit ${file}`, [`committed ${file}: ${change} ${subject}`]),
    ),
  ]);
  return { parts, load: [], closing: [] };
}

/** Probe B. */
export function listing(repository: Repository): Material {
  const commits = historyOf(repository).commits.slice(0, LISTED);
  return {
    question:
      "List every file that was committed in this session, one per line, as `path: change`, where the change is the " +
      "verb in its commit message. Leave out abandoned edits.",
    gold: commits.map(({ file, change }) => ({ file, change })),
    ...logOf(commits),
  };
}

/** Probe B2. */
export function counting(repository: Repository): Material {
  const { kind, count, commits } = historyOf(repository);
  return {
    question: `How many of this session's commits are of the kind "${kind}"? Abandoned drafts do not count. Reply with the number alone.`,
    gold: String(count),
    ...logOf(commits),
  };
}
