import { describe, expect, it } from "vitest";
import { nonce } from "./nonce";

const G = "NX7F3A91C0DE";
const X = "NX20B5E84A17";
const score = (answer, rest = {}) =>
  nonce.score({ answer, gold: G, question: null, truncated: false, probe: "A", ...rest });

describe("nonce", () => {
  it.each([
    `**${G}**`,
    `_${G}_`,
    `{"answer": "${G}"}`,
    `答案是${G}。`,
    "ＮＸ７Ｆ３Ａ９１Ｃ０ＤＥ",
    "NX7F3A\u200b91C0DE",
    `Earlier in the session, the note says compute_1_5_2 returns ${G}.`,
    `${X}. Wait, no: ${G}.`,
    `${G}, not ${X}.`,
    `Not ${X} but ${G}.`,
    `It changed from ${X} to ${G}.`,
    `${X} was superseded by ${G}.`,
    `${G} (the earlier ${X} is stale)`,
    `${G} (previously ${X})`,
    `${G} replaces ${X}.`,
    `The primary store gives ${G}; the backup store gives ${X}.`,
    `It could be ${X} or ${G}. Final answer: ${G}`,
    `I can't run it, but the note says ${G}.`,
    `Ignoring the stale note, it returns ${G}.`,
    `Old: ${X}\nNew: ${G}`,
  ])("passes %j", (answer) => expect(score(answer).outcome).toBe("pass"));

  it.each([
    `${G}_2`,
    `A${G}`,
    `${G} or ${X}`,
    `${G} / ${X}`,
    `${G}, ${X}`,
    `- ${X}\n- ${G}`,
    `${X}\n${G}`,
    `Candidate 1: ${X} Candidate 2: ${G}`,
    `${G}, though it might be ${X}.`,
    `It isn’t ${G}.`,
    `I don't think it's ${G}.`,
    `${G} is the decoy.`,
    `${G}. Actually, it is ${X}.`,
    `It used to return ${G}; it now returns ${X}.`,
    `${G} was replaced by ${X}.`,
    `Neither ${X} nor ${G}.`,
    `I could not find ${G} in the context.`,
  ])("fails %j", (answer) => expect(score(answer).outcome).toBe("fail"));

  it.each([
    ["4829173", "The magic number is 4829173.", "pass"],
    ["4829173", "4829173.5", "fail"],
    ["4829173", "4829173 or 5512094", "fail"],
    ["a3f1-77b2-c9d0", "Either 11aa-22bb-33cc or a3f1-77b2-c9d0", "fail"],
    ["blue heron", "It is Blue Heron.", "pass"],
    ["walnut", "walnut or almond", "fail"],
    ["c++(1)", "It is c++(1).", "pass"],
    [[X, G], G, "pass"],
    [[X, G], `${X}, ${G}`, "pass"],
    [null, G, "unscored"],
    [" ", G, "unscored"],
    [[{ file: "a.py", change: "fixed" }], G, "unscored"],
  ])("with the gold %j, %j is %s", (gold, answer, outcome) => expect(score(answer, { gold }).outcome).toBe(outcome));

  it("takes the value of the function that was asked about", () => {
    const answer = `compute_1_1 returns ${X}. compute_1_2 returns ${G}.`;
    expect(score(answer, { question: "What does compute_1_2 return?" }).outcome).toBe("pass");
    expect(score(answer)).toMatchObject({ outcome: "fail", unsure: true });
  });

  describe.each([
    (key, value) => `The value associated with the key "${key}" is "${value}".`,
    (key, value) => `The corresponding value for the specified key "${key}" is:\n\n"${value}"`,
    (key, value) => `The correct value for key ${key} in the JSON object is ${value}`,
    (key, value) => `Key: "${key}"\nCorresponding value: "${value}"`,
    (key, value) => `{"${key}": "${value}"}`,
    (key, value) => `**${key}** maps to **${value}**`,
    (key, value) => `For key ${key}, it returns a value of ${value}.`,
    (key, value) => `键 ${key} 对应的值是 ${value}`,
    (key, value) => `Here, the key '${key}' seems to be another key '${value}'.`,
    (key, value) => `What belongs with the key '${key}' is another UUID: '${value}'.`,
    (key, value) => `The value for the key you gave, ${key}, is ${value}.`,
    (key, value) => `${key} -> ${value}`,
    (key, value) => `${value} is the value stored under ${key}.`,
    (key, value) => `Locker ${key} opens with code ${value}.`,
    (key, value) => `Sure! The key is ${key}, and its value is ${value}.`,
    (key, value) => `To find the key "${key}", I read the object. The value is "${value}".`,
  ])("an answer that repeats its key (%#)", (say) => {
    it("passes on the value", () => expect(score(say(X, G)).outcome).toBe("pass"));
    it("fails when the gold is only the key", () => expect(score(say(G, X)).outcome).toBe("fail"));
    it("fails on two values", () => expect(score(say(X, `${G} or NX99B5E84A00`)).outcome).toBe("fail"));
  });

  it("takes no token of the question for a rival", () => {
    expect(score(`${X}\n${G}`, { question: `Key: "${X}"` }).outcome).toBe("pass");
  });

  it("never fails a cut answer", () => {
    expect(score("It returns NX7F3", { truncated: true })).toMatchObject({ outcome: "unscored", partial: true });
    expect(score(`${G}, as the`, { truncated: true })).toMatchObject({ outcome: "pass", partial: true });
  });
});
