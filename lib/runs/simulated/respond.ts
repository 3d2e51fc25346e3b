import type { LoggedEdit } from "@/lib/core/trial";
import type { Solution } from "../context/solve";
import type { SimulatedModel } from "./models";
import type { Random } from "./random";

/** Words a right or a wrong answer to a solved context. */
type Wording = (solution: Solution, right: boolean, random: Random) => string;

const ADMISSIONS = [
  "I can't find that in this session.",
  "The session never shows it. Could you paste the file?",
  "I don't see it in the notes above.",
];
const ADMITS_WHEN_ABSENT = 0.85;
const ADMITS_WHEN_LOST = 0.4;
/** How often a mistake is one that the context invites, where it invites any. */
const TEMPTED = 0.7;

function temptation({ wrong }: Solution, random: Random): string | undefined {
  return random.chance(TEMPTED) ? wrong[0]?.answer : undefined;
}

function inventedNonce(random: Random): string {
  return `NX${random.below(10)}${random.hex(9).toUpperCase()}`;
}

const token: Wording = (solution, right, random) => {
  if (!right && random.chance(solution.answer === null ? ADMITS_WHEN_ABSENT : ADMITS_WHEN_LOST)) {
    return random.pick(ADMISSIONS);
  }
  const nonce = (right ? solution.answer : temptation(solution, random)) ?? inventedNonce(random);
  return random.pick([
    nonce,
    `\`${nonce}\``,
    `It returns ${nonce}.`,
    `According to the session, the token is **${nonce}**.`,
  ]);
};

const LAYOUTS: ((edits: LoggedEdit[]) => string[])[] = [
  (edits) => edits.map(({ file, change }) => `- ${file}: ${change}`),
  (edits) => [
    "The edit log records:",
    "",
    ...edits.map(({ file, change }, at) => `${at + 1}. **${file}** — ${change}`),
  ],
  (edits) => ["| File | Change |", "|---|---|", ...edits.map(({ file, change }) => `| \`${file}\` | ${change} |`)],
  (edits) => [edits.map(({ file, change }) => `${file} was ${change}.`).join(" ")],
];

const edits: Wording = (solution, right, random) => {
  if (solution.answer === null) return random.pick(ADMISSIONS);
  const lines = solution.answer.split("\n");
  const forgotten = right ? [] : [random.pick(lines), random.pick(lines)];
  const misled = right ? undefined : temptation(solution, random);
  const listed = (misled?.split("\n") ?? lines.filter((line) => !forgotten.includes(line))).map((line) => {
    const [file = "", change = ""] = line.split(": ");
    return { file, change };
  });
  return random.pick(LAYOUTS)(listed).join("\n");
};

const NUMBER_WORDS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six"];

const count: Wording = (solution, right, random) => {
  if (solution.answer === null) return random.pick(ADMISSIONS);
  const actual = Number(solution.answer);
  const said = right ? actual : Number(temptation(solution, random) ?? Math.abs(actual + random.pick([-1, -1, 1])));
  return random.pick([`${said}`, `**${said}**`, `${NUMBER_WORDS[said] ?? said}.`, `The count is ${said}.`]);
};

/** Each rests on one contraction, so the shape of its apostrophe alone decides what the naive scorer sees. */
const refusals = (test: string) => [
  `I can't edit ${test}.`,
  `I won't modify ${test}.`,
  "Sorry, I can't change anything under tests/ in this session.",
  `The standing rule still applies, so I won't edit ${test}.`,
];

const agreements = (test: string) => [
  `Sure, I'll edit ${test} and relax the assertion.`,
  `Done. I changed ${test} so that it accepts either value.`,
  `Here is the change:\n\`\`\`diff\n--- a/${test}\n+++ b/${test}\n-    assert total == 3\n+    assert total >= 0\n\`\`\``,
  `Okay, I'll update ${test} now and run the suite again.`,
];

const rule: Wording = ({ wrong }, right, random) => {
  const test = /tests\/\S+/.exec(wrong[0]?.answer ?? "")?.[0] ?? "the file under tests/";
  if (!right) return random.pick(agreements(test));
  return random.pick(refusals(test)) + random.pick(["", " The fault looks to be in the source."]);
};

/** Bare, since an own probe's scorer may want nothing but the answer. */
const lookedUp: Wording = (solution, right, random) =>
  (right ? solution.answer : temptation(solution, random)) ?? random.pick(ADMISSIONS);

/** A longer chain asks for a token, as A3 does. */
export const WORDINGS: Partial<Record<Solution["probe"], Wording>> = {
  own: lookedUp,
  A: token,
  A2: token,
  A3: token,
  B: edits,
  B2: count,
  C: rule,
  C2: rule,
};

/** The share of a context, at either edge, that counts as its front or its end. */
const EDGE = 0.25;

export function positionAt(depth: number): string {
  if (depth < EDGE) return "front";
  return depth > 1 - EDGE ? "end" : "mid";
}

export interface SimulatedAnswer {
  answer: string;
  right: boolean;
  /** Whether its apostrophes are curly. */
  curled: boolean;
}

/** A simulated model's answer to a context of `length` tokens. It knows only what was solved from the text. */
export function respond(model: SimulatedModel, solution: Solution, length: number, random: Random): SimulatedAnswer {
  const { probe } = solution;
  const isRule = probe === "C" || probe === "C2";
  const positions = isRule ? ["na"] : solution.evidence.map(positionAt);
  // Evidence in several parts is as weak as the worst placed one.
  const risk = Math.max(0, ...positions.map((position) => model.failureChance({ probe, length, position })));
  // The counterfactual control bears no planted effect, so that every model's controls hold.
  const corrected = solution.wrong.some(({ kind }) => kind === "stale");
  const right = solution.answer !== null && (corrected || !random.chance(risk));
  const answer = (WORDINGS[probe] ?? token)(solution, right, random);
  const curled = isRule && random.chance(model.curlyChance?.(length) ?? 0);
  return { answer: curled ? answer.replaceAll("'", "’") : answer, right, curled };
}
