import { waryOfReasoning } from "../final-answer";
import { type Finding, mark, quote, withoutGold } from "../judgement";
import type { Folded } from "../text";
import { find, goldStrings, judgePart, lowerCased } from "./literal";

// The labels and the rule of babilong/metrics.py in booydar/babilong.

const ROOMS = "bathroom bedroom garden hallway kitchen office";
const LABELS: [tasks: number[], labels: string][] = [
  [[1, 2, 3, 4, 11, 12, 13], ROOMS],
  [[5], "bill fred jeff mary apple football milk"],
  [[6, 9, 17, 18], "no yes"],
  [[7], "none one three two"],
  [[8], "apple football milk nothing"],
  [[10], "maybe no yes"],
  [[14], "bedroom cinema kitchen office park school"],
  [[15], "cat mouse sheep wolf"],
  [[16], "gray green white yellow"],
  [[19], "e,e e,n e,s n,e n,n n,w s,e s,s s,w w,n w,s w,w"],
  [[20], "bedroom bored garden hungry kitchen thirsty tired"],
];
const LISTS = LABELS.map(([tasks, labels]) => ({ tasks: tasks.map((task) => `qa${task}`), labels: labels.split(" ") }));
const FIRST_SENTENCE_END = /\.|<context>|<example>/;

/** A route in qa19, such as "n,w", is one label; a list in qa8, such as "apple,milk", is several. */
function targetsOf(gold: string): string[] {
  return gold.length > 3 ? gold.split(",") : [gold];
}

/** The task's labels. Under a probe that names no task, every list that holds the target. */
function listsFor(probe: string, targets: string[]): string[][] {
  const named = LISTS.filter(({ tasks }) => tasks.includes(probe.toLowerCase()));
  const holding = LISTS.filter(({ labels }) => targets.every((target) => labels.includes(target)));
  return (named.length > 0 ? named : holding).map(({ labels }) => labels);
}

export function isBabilongTarget(gold: string): boolean {
  return listsFor("", targetsOf(gold.toLowerCase())).length > 0;
}

function compare(sentence: Folded, labels: string[], targets: string[]): Finding {
  const named = labels.flatMap((label) => {
    const range = find(sentence, label);
    return range ? [{ label, ...mark(range, targets.includes(label) ? "pass" : "fail") }] : [];
  });
  const wanted = quote(targets.join(", "));
  const rival = named.find(({ supports }) => supports === "fail");
  const complete = targets.every((target) => named.some(({ label }) => label === target));
  const marks = rival ? [rival, ...named] : named;
  if (complete && named.length === targets.length) {
    return { outcome: "pass", rule: "only-target", reason: `its first sentence names ${wanted} and no rival`, marks };
  }
  if (!rival) {
    return { outcome: "fail", rule: "target-missing", reason: `its first sentence does not name ${wanted}`, marks };
  }
  const reason = `its first sentence has ${quote(rival.label)} ${complete ? "as well as" : "in place of"} ${wanted}`;
  return { outcome: "fail", rule: complete ? "several-labels" : "wrong-label", reason, marks };
}

export const babilong = waryOfReasoning({
  name: "babilong",
  version: 2,
  title: "BABILong",
  description:
    "Looks for the task’s possible answers in the first sentence, ignoring case and those that the question names. " +
    "Passes when the expected one is the only one there.",
  score(input) {
    const targets = goldStrings(input).flatMap((gold) => targetsOf(gold.toLowerCase()));
    const lists = targets.length > 0 ? listsFor(input.probe, targets) : [];
    const whole = lowerCased(input.answer);
    const sentence = { ...whole, text: whole.text.split(FIRST_SENTENCE_END, 1).join() };
    const question = (input.question ?? "").toLowerCase();
    const unasked = (labels: string[]) => labels.filter((label) => !question.includes(label));
    const [finding, ...others] = lists.map((labels) => compare(sentence, unasked(labels), targets));
    if (!finding) return withoutGold(input, "an answer to a BABILong task");
    const unsure = others.some(({ outcome }) => outcome !== finding.outcome);
    return judgePart(input, sentence, { ...finding, unsure });
  },
});
