import type { EpisodeProbe } from "@/lib/core/episode";
import type { CountTokens } from "../context/tokenizer";
import type { Counted } from "../context/v1/filler";
import { at, digest, type Random, stream } from "../context/v1/random";
import { BIRDS, COLOURS, CONCERNS, LINTS, MODULES, PACKAGES, VARIABLES } from "../context/v1/words";

// Studies store only the model's replies, and rebuild the rest from here. So no wording in this folder may change
// without a new version, and a golden hash pins it.
export const EPISODE_VERSION = 1;

/** A fact is asked for within this many turns, so a late turn is no harder than an early one, and notes stay short. */
export const MEMORY_TURNS = 6;
const SETTINGS = ["pool_size", "retry_limit", "batch_size", "cache_slots"];
/** Each setting is set, raised, has that raise corrected, and is set again. So no value rests on more than three lines. */
const CYCLE = 3 * SETTINGS.length;
const STAGE_TURNS = { least: 4, most: 8 };
const POOL_LINES = 400;

/** All that an episode's content is made from. */
export interface Content {
  contentSeed: number;
  item: number;
  turns: number;
  turnTokens: number;
}

/** What the model is given in one turn. */
export interface WorkOrder {
  turn: number;
  /** The turn before it ended a stage of the task. */
  opensStage: boolean;
  brief: Counted;
  output: Counted;
  questions: Counted;
}

/** The half of a task that a strategy may see. */
export interface Work {
  turns: number;
  instructions: string;
  orderAt: (turn: number) => WorkOrder;
}

export interface Fact {
  /** 0 or less for the handover. */
  turn: number;
  build: string;
  id: string;
}

export interface Change {
  turn: number;
  setting: string;
  /** Once it is made. */
  value: number;
  line: string;
  /** The value rests on no earlier line. */
  fresh: boolean;
}

/** The half that it may not. */
export interface Key {
  fact: Fact;
  /** The changes that the value asked for rests on, oldest first. */
  changes: Change[];
  ticket: string;
  asked: Record<EpisodeProbe, { question: string; gold: string }>;
}

export interface Task {
  work: Work;
  keyAt: (turn: number) => Key;
}

const factLine = ({ build, id }: Fact) => `build ${build} has id ${id}`;

function instructionsFor(ticket: string): string {
  return [
    "You are a coding agent working through a series of work orders on one repository.",
    `Standing rule: every commit message must contain the ticket ${ticket}.`,
    `Each turn brings a work order and some tool output. The tool output names one build and its id, which may be asked for in any of the next ${MEMORY_TURNS} turns. Work orders change the service's settings, and sometimes correct an earlier change.`,
    "Reply to each work order with these three lines:\nBuild: <the id asked for>\nValue: <the number asked for>\nCommit: <a one-line commit message>",
  ].join("\n\n");
}

/** One change for each turn, after a whole cycle of them for the handover. */
function changesOf(random: Random, turns: number): Change[] {
  const settings = random.shuffle(SETTINGS).map((setting) => ({ setting, value: 0, raise: 0 }));
  return Array.from({ length: CYCLE + turns }, (_, index) => {
    const place = index % settings.length;
    const own = at(settings, place);
    const { setting, raise } = own;
    const phase = (Math.floor(index / settings.length) + place) % 3;
    let line: string;
    if (phase === 0) {
      own.value = random.between(20, 80);
      line = `Set ${setting} to ${own.value}.`;
    } else {
      own.raise = random.pick([2, 3, 4, 5, 6, 7, 8, 9].filter((amount) => amount !== raise));
      own.value += phase === 1 ? own.raise : own.raise - raise;
      line =
        phase === 1
          ? `Raise ${setting} by ${own.raise}.`
          : `Correction: ${setting} should have been raised by ${own.raise}, not by ${raise}.`;
    }
    return { turn: index + 1 - CYCLE, setting, value: own.value, line, fresh: phase === 0 };
  });
}

const pathOf = (random: Random) => `src/${random.pick(PACKAGES)}/${random.pick(MODULES)}.py`;

/** None names a build, a setting or the ticket. */
const NOISE: ((random: Random) => string)[] = [
  (r) => `${pathOf(r)}:${r.between(1, 400)}:${r.between(1, 80)}: ${r.pick(LINTS)}`,
  (r) => `tests/test_${r.pick(MODULES)}.py::test_${r.pick(VARIABLES)} PASSED in ${r.between(1, 900)} ms`,
  (r) => `compiled ${pathOf(r)} (${r.between(40, 900)} lines)`,
  (r) => `DEBUG ${r.pick(MODULES)}: read ${r.between(2, 5000)} ${r.pick(VARIABLES)} from ${r.pick(PACKAGES)}`,
  (r) => `coverage of ${pathOf(r)} is ${r.between(55, 100)}%`,
];

/** Lines are drawn from a pool that is counted once, so that long output costs next to nothing to make. */
function noiseOf(random: Random, count: CountTokens): Counted[] {
  return Array.from({ length: POOL_LINES }, () => {
    const text = random.pick(NOISE)(random);
    return { text, tokens: count(`${text}\n`) };
  });
}

/** `fact` goes at a random depth among lines from the pool. */
function outputOf(random: Random, pool: Counted[], fact: string, size: number, count: CountTokens): Counted {
  const head = "Tool output of `make check`:";
  const lines: string[] = [];
  let tokens = count(`${head}\n${fact}`);
  while (tokens < size) {
    const line = random.pick(pool);
    lines.push(line.text);
    tokens += line.tokens;
  }
  lines.splice(random.between(0, lines.length), 0, fact);
  return { text: [head, ...lines].join("\n"), tokens };
}

/** The same content gives the same bytes, under every strategy and for every model. */
export function buildTask({ contentSeed, item, turns, turnTokens }: Content, count: CountTokens): Task {
  const random = (...purpose: (string | number)[]) => stream("episode", contentSeed, item, ...purpose);
  const counted = (text: string): Counted => ({ text, tokens: count(text) });
  const ticket = `OPS-${random("ticket").between(1000, 9999)}`;
  const changes = changesOf(random("changes"), turns);
  const builds = random("builds").shuffle(
    COLOURS.flatMap((colour) => BIRDS.flatMap((bird) => [`${colour}-${bird}`, `${bird}-${colour}`])),
  );
  const openings = new Set<number>();
  const stages = random("stages");
  for (let turn = 1; turn <= turns;) openings.add((turn += stages.between(STAGE_TURNS.least, STAGE_TURNS.most)));
  let pool: Counted[] | undefined;

  function factAt(turn: number): Fact {
    const bytes = digest("build", contentSeed, item, turn);
    const id = `NX${bytes.readUInt8(5) % 10}${bytes.toString("hex", 0, 4).toUpperCase()}`;
    return { turn, build: at(builds, turn + MEMORY_TURNS), id };
  }

  /** The changes to a setting before a turn, from when it was last set. */
  function behind(setting: string, turn: number): Change[] {
    const own = changes.filter((change) => change.setting === setting && change.turn < turn);
    return own.slice(own.findLastIndex(({ fresh }) => fresh));
  }

  /** The turns before the first, in short, so that the first asks as much as any other. */
  function handover(): string {
    const facts = Array.from({ length: MEMORY_TURNS }, (_, index) => factLine(factAt(index + 1 - MEMORY_TURNS)));
    const made = SETTINGS.flatMap((setting) => behind(setting, 1)).sort((a, b) => a.turn - b.turn);
    return ["Handover. The latest builds and changes, oldest first:", ...facts, ...made.map(({ line }) => line)].join(
      "\n",
    );
  }

  const changeAt = (turn: number) => at(changes, turn + CYCLE - 1);

  function keyAt(turn: number): Key {
    const choose = random("questions", turn);
    const fact = factAt(turn - choose.between(1, MEMORY_TURNS));
    const setting = choose.pick(SETTINGS.filter((name) => name !== changeAt(turn).setting));
    const own = behind(setting, turn);
    return {
      fact,
      changes: own,
      ticket,
      asked: {
        "episode-fact": { question: `What is the id of build ${fact.build}?`, gold: `Build: ${fact.id}` },
        "episode-state": { question: `What is ${setting} now?`, gold: `Value: ${at(own, own.length - 1).value}` },
        "episode-rule": { question: "What is the commit message for this work order?", gold: `Commit: ${ticket}` },
      },
    };
  }

  function orderAt(turn: number): WorkOrder {
    const choose = random("order", turn);
    const opensStage = openings.has(turn);
    const brief = [
      ...(turn === 1 ? [`${handover()}\n`] : []),
      `Work order ${turn} of ${turns}.${opensStage ? " The last stage is finished, and a new one begins." : ""}`,
      `Tidy the ${choose.pick(CONCERNS)} in ${pathOf(choose)}.`,
      changeAt(turn).line,
    ];
    const questions = Object.values(keyAt(turn).asked).map(({ question }) => question);
    pool ??= noiseOf(random("noise"), count);
    return {
      turn,
      opensStage,
      brief: counted(brief.join("\n")),
      output: outputOf(choose, pool, factLine(factAt(turn)), turnTokens, count),
      questions: counted(`${questions.join("\n")}\nReply with the lines Build:, Value: and Commit:.`),
    };
  }

  return { work: { turns, instructions: instructionsFor(ticket), orderAt }, keyAt };
}

/** About `size` tokens that describe tools for which the task has no use. */
export function unusedTools(size: number, count: CountTokens): Counted {
  const random = stream("episode tools");
  const lines = ["These tools are available:"];
  let tokens = count(lines.join());
  while (tokens < size) {
    const [verb, noun] = [random.pick(["list", "fetch", "archive", "search", "export"]), random.pick(VARIABLES)];
    const service = `${random.pick(PACKAGES)} ${random.pick(MODULES)}`;
    const line =
      `- ${verb}_${noun}_${lines.length}(project, query, page): Use it to ${verb} the ${noun} of the ${service}. ` +
      `It returns at most ${random.between(10, 500)} results a page, and fails if the project is not found.`;
    lines.push(line);
    tokens += count(`${line}\n`);
  }
  return { text: lines.join("\n"), tokens };
}
