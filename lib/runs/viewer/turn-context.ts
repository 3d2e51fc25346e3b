import { textHash } from "@/lib/core/ids";
import { countCharacters } from "@/lib/core/text";
import { loadTokenizer } from "../context/tokenizer";
import { sizeOf, textOf } from "../episodes/conversation";
import { fateOf } from "../episodes/fate";
import { replay, upToAnswer } from "../episodes/replay";
import type { TurnFields } from "../episodes/state";
import { buildTask, type Key } from "../episodes/task";
import { MAX_MARKS, withFiller } from "./locate";
import type { Part, TrialContext } from "./types";

/** The lines that have something of the answer in them. A setting is changed all along, so only the latest matter. */
function needlesIn(text: string, { probe }: TurnFields, { fact, changes }: Key, end: number): Part[] {
  const name = (changes[0]?.setting ?? "").replace("_", "[_ ]");
  const sought = new RegExp(probe === "episode-fact" ? fact.id : `(?<!What is )${name}`, "gi");
  const lines = new Map<number, Part>();
  for (const { index } of text.slice(0, end).matchAll(sought)) {
    const start = text.lastIndexOf("\n", index) + 1;
    const label = probe === "episode-fact" ? "the id" : "the setting";
    lines.set(start, { kind: "needle", label, start, end: text.indexOf("\n", index) });
  }
  const found = [...lines.values()];
  const set =
    probe === "episode-state" ? found.findLastIndex(({ start }) => text.startsWith(changes[0]?.line ?? "", start)) : 0;
  return found.slice(Math.max(0, set)).slice(-MAX_MARKS);
}

function partsOf(text: string, trial: TurnFields, key: Key): Part[] {
  const { question } = key.asked[trial.probe];
  const asked = text.lastIndexOf(question);
  const ticket = text.indexOf(key.ticket);
  const rule = { start: text.lastIndexOf("\n", ticket) + 1, end: text.indexOf("\n", ticket) };
  const marks: Part[] = [
    { kind: "question", label: "question", start: asked, end: asked + question.length },
    ...(trial.probe === "episode-rule"
      ? [{ kind: "rule" as const, label: "rule", ...rule }]
      : needlesIn(text, trial, key, text.lastIndexOf("\n", asked))),
  ];
  return withFiller(marks, text.length);
}

/** What the model was sent in one turn of an episode, rebuilt from the replies in `play`, which are its play's trials. */
export async function turnContext(trial: TurnFields, play: TurnFields[]): Promise<TrialContext> {
  const { recipe, turn, context_hash: storedHash } = trial;
  if (storedHash === "") return { status: "none", message: "This turn got no answer, so it has no prompt to show." };
  const count = await loadTokenizer(recipe.tokenizer);
  const { work, keyAt } = buildTask(recipe, count);
  const calls = play.filter((each) => each.turn <= turn).flatMap(({ calls = [] }) => calls);
  const exchanges = upToAnswer(replay(recipe, work, calls, count), turn);
  const asked = exchanges.at(-1);
  if (!asked) {
    const advice = "Restore the run that played them, or import a whole JSON Lines export of the study that ran it.";
    const message = `The prompt cannot be rebuilt: this study lacks the replies that led to it. ${advice}`;
    return { status: "missing_text", message };
  }
  const text = textOf(asked);
  const hash = textHash(text);
  if (hash !== storedHash) {
    const message = "The episode’s stored replies do not rebuild the prompt that the model saw, so no text is shown.";
    return { status: "mismatch", message };
  }
  const key = keyAt(turn);
  return {
    status: "verified",
    message: "Rebuilt from the episode’s recipe and the model’s earlier replies. The SHA-256 hash matches the trial’s.",
    notes: ["Its messages are joined here, each under its role in brackets."],
    fate: fateOf(trial.probe, key, exchanges) ?? undefined,
    text,
    segments: partsOf(text, trial, key),
    tokens: sizeOf(asked),
    tokenizer: recipe.tokenizer,
    characters: countCharacters(text),
    hash,
  };
}
