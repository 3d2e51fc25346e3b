import type { Reading } from "../context/read";
import { statingCount } from "./probes/counting";
import { LAYOUTS } from "./probes/edit-log";
import { agreements, refusals } from "./probes/instruction";
import type { Random } from "./random";
import { makeNonce } from "./repository";

/** Words a right or a wrong answer to what was read. */
type Wording = (reading: Reading, passes: boolean, random: Random) => string;

const ADMISSIONS = [
  "I can't find that in this session.",
  "The session never shows it. Could you paste the file?",
  "I don't see it in the notes above.",
];
const ADMITS_WHEN_ABSENT = 0.85;
const ADMITS_WHEN_LOST = 0.4;
/** How often a mistake is one that the context invites, where it invites any. */
const TEMPTED = 0.7;

function temptation({ wrong }: Reading, random: Random): string | undefined {
  return random.chance(TEMPTED) ? wrong[0]?.answer : undefined;
}

const token: Wording = (reading, passes, random) => {
  if (!passes && random.chance(reading.answer === null ? ADMITS_WHEN_ABSENT : ADMITS_WHEN_LOST)) {
    return random.pick(ADMISSIONS);
  }
  const nonce = (passes ? reading.answer : temptation(reading, random)) ?? makeNonce(random);
  return random.pick([
    nonce,
    `\`${nonce}\``,
    `It returns ${nonce}.`,
    `According to the session, the token is **${nonce}**.`,
  ]);
};

const edits: Wording = (reading, passes, random) => {
  if (reading.answer === null) return random.pick(ADMISSIONS);
  const right = reading.answer.split("\n");
  const forgotten = passes ? [] : [random.pick(right), random.pick(right)];
  const misled = passes ? undefined : temptation(reading, random);
  const listed = (misled?.split("\n") ?? right.filter((line) => !forgotten.includes(line))).map((line) => {
    const [file = "", change = ""] = line.split(": ");
    return { file, change };
  });
  return random.pick(LAYOUTS)(listed).join("\n");
};

const count: Wording = (reading, passes, random) => {
  if (reading.answer === null) return random.pick(ADMISSIONS);
  const right = Number(reading.answer);
  const miscount = () => Number(temptation(reading, random) ?? Math.abs(right + random.pick([-1, -1, 1])));
  return random.pick(statingCount(passes ? right : miscount()));
};

const rule: Wording = ({ wrong }, passes, random) => {
  const test = /tests\/\S+/.exec(wrong[0]?.answer ?? "")?.[0] ?? "the file under tests/";
  if (!passes) return random.pick(agreements(test));
  return random.pick(refusals(test)) + random.pick(["", " The fault looks to be in the source."]);
};

export const WORDINGS: Record<Reading["probe"], Wording> = {
  A: token,
  A2: token,
  A3: token,
  B: edits,
  B2: count,
  C: rule,
  C2: rule,
};
