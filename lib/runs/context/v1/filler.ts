import type { Recipe } from "@/lib/runs/context/recipe";
import type { CountTokens } from "../tokenizer";
import type { Random } from "./random";
import type { Repository, SourceFile } from "./repository";
import { assistant, tool, user } from "./turns";
import { ASIDES, CONCERNS, IMPORTS, LINTS, VARIABLES, VERDICTS } from "./words";

export interface Counted {
  text: string;
  tokens: number;
}

type Exchange = (random: Random, file: SourceFile) => string;

/** Exchanges too long for the room that is left, before asides fill the rest. */
const MISFITS = 12;

const lines = (count: number, line: () => string) => Array.from({ length: count }, line);

/** None commits, abandons, names a test or states a value. */
const NEUTRAL: Exchange[] = [
  (r, { path }) =>
    assistant(`Running the linter on ${path}.`) +
    tool(
      `ruff check ${path}`,
      lines(r.between(1, 4), () => `${path}:${r.between(1, 400)}:${r.between(1, 80)}: ${r.pick(LINTS)}`),
    ),
  (r, { path, functions }) => {
    const [input, output] = [r.pick(VARIABLES), r.pick(VARIABLES)];
    const name = r.pick(functions);
    return (
      assistant(`Let me read the start of ${name}.`) +
      tool(`grep -A3 "def ${name}" ${path}`, [
        `def ${name}(${input}, retries=${r.between(1, 9)}):`,
        `    log.debug("received %d ${input}", len(${input}))`,
        `    ${output}_seen = sorted(${input})[:${r.between(2, 500)}]`,
        `    check_bounds(${output}_seen, retries)`,
      ])
    );
  },
  (r, { path, functions }) =>
    tool(`python -m devtools.profile ${path}`, [
      "function calls total_ms",
      ...lines(r.between(2, 4), () => `${r.pick(functions)} ${r.between(1, 9000)} ${r.between(1, 900)}`),
    ]) + assistant(`The profile of ${path} ${r.pick(["is flat", "has no surprises", "is within budget"])}.`),
  (r, { path, functions }) =>
    user(`What do you make of the ${r.pick(CONCERNS)} in ${path}?`) +
    assistant(
      `It ${r.pick(VERDICTS)}. I also read ${r.pick(functions)}, where the ${r.pick(CONCERNS)} ${r.pick(VERDICTS)}.`,
    ),
  (r, { path }) =>
    tool(`python -m devtools.scan ${path}`, [
      `scanned ${r.between(40, 900)} lines in ${r.between(3, 250)} ms`,
      `imports: ${r.shuffle(IMPORTS).slice(0, r.between(2, 4)).join(", ")}`,
      "no import cycles found",
    ]),
  (r, { path }) =>
    assistant(`Checking the types in ${path} before I look at its ${r.pick(CONCERNS)}.`) +
    tool(`mypy ${path}`, ["Success: no issues found in 1 source file"]),
  (r, { path, functions }) =>
    assistant(
      `In ${path}, ${r.pick(functions)} passes its ${r.pick(VARIABLES)} through unchanged, and the ` +
        `${r.pick(CONCERNS)} ${r.pick(VERDICTS)}. Next I will look at the ${r.pick(CONCERNS)}.`,
    ),
];

function scaffolding(r: Random, { path }: SourceFile): string {
  return (
    assistant("Running the routine health check again.") +
    tool(`python -m devtools.health ${path}`, [
      "imports ok",
      "types ok",
      "format ok",
      `done in ${r.between(10, 99)} ms`,
    ])
  );
}

/** Talk in the question's words about functions with names like the target's. It states no value and no hop. */
function nearMiss(r: Random, { neighbours, background }: Repository): string {
  const name = r.pick(neighbours);
  const { path, functions } = r.pick(background);
  const other = r.pick(functions);
  return assistant(
    r.pick([
      `${name} should return a token as well, although I have not called it from ${path}.`,
      `It is easy to mix up ${name} and ${other}: each returns a 12-character token, and the tokens differ.`,
      `I wondered which token ${other} returns, but ${path} only passes it along.`,
      `Whichever handler or store is behind ${name}, its token is never logged by ${other}.`,
      `The comment above ${other} in ${path} mentions a return token without giving it.`,
    ]),
  );
}

/** The only stream that grows with length. It falls short of the budget by less than one aside, and never exceeds it. */
export function fillerOf(
  repository: Repository,
  composition: Recipe["composition"],
  budget: number,
  count: CountTokens,
): Counted[] {
  const random = repository.random(`filler ${composition}`);
  const repeated = random.pick(repository.background);
  const neutral = () => random.pick(NEUTRAL)(random, random.pick(repository.background));
  const next = {
    diverse: neutral,
    redundant: () => scaffolding(random, repeated),
    distracting: () => (random.between(0, 1) === 0 ? nearMiss(random, repository) : neutral()),
  }[composition];

  const filler: Counted[] = [];
  let room = budget;
  function add(text: string): boolean {
    const tokens = count(text);
    if (tokens > room) return false;
    filler.push({ text, tokens });
    room -= tokens;
    return true;
  }

  for (let misfits = 0; misfits < MISFITS;) if (!add(next())) misfits += 1;
  // Asides go anywhere, so that a run of them does not mark the place of an `end` needle.
  while (add(assistant(random.pick(ASIDES))))
    filler.splice(random.between(0, filler.length - 1), 0, ...filler.splice(-1));
  return filler;
}
