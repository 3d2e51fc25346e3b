import { describe, expect, it } from "vitest";
import { findScorer } from "../../registry";

const score = (name, gold, answer, rest = {}) =>
  findScorer(name).score({ answer, gold, question: null, truncated: false, probe: "p", ...rest });
const marked = (answer, { spans }) => spans.map(({ start, end }) => answer.slice(start, end));

/** Each row is a gold, then answers. */
function table(name, outcome, rows) {
  it.each(rows.flatMap(([gold, ...answers]) => answers.map((answer) => [gold, answer])))(
    `with the gold %j, %j is ${outcome}`,
    (gold, answer) => expect(score(name, gold, answer).outcome).toBe(outcome),
  );
}

describe("exact", () => {
  table("exact", "pass", [
    ["Paris", " paris.\n", "**Paris**", "**Paris.**", "“Paris”.", "`Paris`", "PARIS!", "$\\boxed{\\text{Paris}}$"],
    ["O'Brien", "O’Brien"],
    ["-5", "−5"],
    ["9.4亿元", "9.4 亿元。"],
    ["Paris", "```text\nParis\n```"],
    ["北京", "北京。", "「北京」"],
    ["café", "cafe\u0301", "CAFÉ"],
    ["Straße", "STRASSE"],
    ["New York.", "new\u00a0 york"],
    [["a", "b"], "B"],
    ["?", "?"],
  ]);
  table("exact", "fail", [
    ["Paris", "It is Paris.", "Paris, France", "", "..."],
    ["5", "-5", ".5", "5%"],
    ["C", "C++", "C#"],
    ["ไม่", "ไม้"],
    ["102", "10²"],
    ["__init__", "init"],
  ]);
});

describe("contains", () => {
  table("contains", "pass", [
    ["cat", "The **Cat**.", "concatenate a cat", "_cat_", "the cat’s bowl", "答案是cat吧"],
    ["New York", "in **New**\nYork"],
    ["42", "It is 42.", "答案是42个", "42개", "(42)"],
    ["C++", "I use C++."],
    ["北京", "中国的首都是北京。", "他住在北京市"],
    ["2025年6月18日", "是 2025 年 6 月 18 日"],
    ["東京", "首都は東京です"],
    ["กรุงเทพ", "เมืองหลวงคือกรุงเทพครับ"],
    ["서울", "수도는 서울입니다"],
  ]);
  table("contains", "fail", [
    ["cat", "concatenate", "cats", "cat_food", ""],
    ["42", "142", "42.5", "1,042", "3.42", "−42", "42,000"],
    ["caf", "café"],
    ["can", "I can’t"],
    ["京都", "東京都に住む"],
    ["三", "十三个", "三十"],
    ["ตา", "เขาตายแล้ว"],
    ["ไม่", "ไม้"],
    ["कम", "कमी"],
  ]);
  it("can need every expected answer", () => {
    const outcome = (answer) => score("contains", ["red", "blue"], answer, { settings: { every: true } }).outcome;
    expect([outcome("red"), outcome("blue, red")]).toEqual(["fail", "pass"]);
  });
});

describe("regex", () => {
  table("regex", "pass", [
    ["^KX-\\d{4}$", " KX-4417\n"],
    ["(?i)paris|rome", "ROME"],
    ["(?<=code )\\d+", "code 12"],
    ["\\p{Han}+", "是北京"],
  ]);
  table("regex", "fail", [
    ["paris", "Paris"],
    ["^(a+)+$", `${"a".repeat(5000)}!`],
  ]);
  table("regex", "unscored", [
    ["(a", "a"],
    ["(a)\\1", "aa"],
    ["a(?=b)", "ab"],
    ["a".repeat(2001), "a"],
  ]);
  it("marks its match, and can ignore case", () => {
    const answer = " 😀 in PARIS";
    expect(marked(answer, score("regex", "paris", answer, { settings: { ignoreCase: true } }))).toEqual(["PARIS"]);
  });
});

describe("choice", () => {
  table("choice", "pass", [
    ["B", "B", "b", "(b)", "B.", "b) Paris", "**B**", "The answer is (B).", "Answer: **B**", "the answer is b."],
    ["B", "$\\boxed{B}$", '{"answer": "B"}', "答案是B。", "答案：Ｂ", "B, not A", "Not A, B.", "I think it is B."],
    ["B", "A good guess is B.", "B) Vitamin C", "B. A city in the U.S.", "A is wrong. B is correct."],
    ["B", "The answer is B. Option A is about Rome, and C is too late.", "The answer is A. Wait, no: B."],
    ["B", "A) Rome: no\nB) Paris: yes\nC) Oslo: no\n\nThe correct answer is B) Paris.", "A and C are wrong, so B."],
    ["B", "The correct answer is:\n\n**B. Paris**", "Option B"],
    ["A", "A", "A.", "The answer is A because it fits.", "A is correct", "Answer: A"],
    ["B", "B.Paris", "B\n\nA. Rome is in Italy.\nB. Paris fits.\nC. Oslo is in Norway."],
    ["A", "Answer: A Paris"],
    ["(C) Oslo", "C"],
    ["I", "The answer is I."],
  ]);
  table("choice", "fail", [
    ["B", "A or B", "B or C", "(B), (C)", "The answer is B and C.", "The answer is (B) or maybe (C).", "B/C"],
    ["B", "Answer: B, C", "A\nB", "b or c", "Both B and D are correct.", "Answer: A\nAnswer: B", "答案是B或C"],
    ["B", "It is not B.", "B is incorrect.", "Because.", "The B-52.", "The answer is C, not B.", ""],
    ["A", "A dog ran by.", "It is a dog.", "The answer is a mystery."],
    ["I", "I don’t know."],
  ]);
  table("choice", "unscored", [["Paris", "B"]]);
});

describe("number", () => {
  table("number", "pass", [
    ["1234.5", "1,234.5", "1.234,5", "1 234,5", "1\u202f234.5", "1’234.50", "$1,234.50.", "1234,5", "1.2345e3"],
    ["1234.5", "The total for 2023 is 1,234.5 dollars.", "$\\boxed{1{,}234.5}$", "1.2345 × 10³", "１２３４．５"],
    ["-5", "−5", "It is –5 °C.", "-$5", "$-5", "minus five", "**-5**", "答案是-5。"],
    ["0.5", "50%", ".5", "1/2", "0,5", "\\frac{1}{2}", "50 percent"],
    ["50%", "50 %", "0.5", "50"],
    ["1200000", "1.2 million", "1.200.000", "12,00,000", "120万"],
    ["42", "6 × 7 = 42", "forty-two", "๔๒", "- 42", "42kg", "+42", "1. Add 40 and 2.\n2. Check.\n\n#### 42"],
    ["42", "In 2019 there were 42.", "41. Sorry, I meant 42.", "42, not 41", "50 - 8 = 42", "42. That is all."],
    ["18", "18 dollars (9 eggs at 2 dollars)", "USD18", "18 of 20"],
    ["1.5", "1½", "1 1/2"],
    ["12 km", "12"],
    ["3.14159", "3.14159"],
  ]);
  table("number", "fail", [
    [
      "5",
      "-5",
      "−5",
      "5.5",
      "15",
      "5 or 6",
      "4-5",
      "5–6",
      "between 5 and 9",
      "at least 5",
      "not 5",
      "GPT-5",
      "v1.5.2",
      "",
    ],
    ["50%", "0.5%"],
    ["12345678901234567890", "12345678901234567891"],
    ["42", "42 + 1 = 43", "42 million"],
  ]);
  table("number", "unscored", [["Paris", "5"]]);

  it.each([
    ["0.4", "0.3", { tolerance: 0.1 }, "pass"],
    ["0.4", "0.29", { tolerance: 0.1 }, "fail"],
    ["-200", "-202", { tolerance: 1, relative: true }, "pass"],
    ["-200", "-203", { tolerance: 1, relative: true }, "fail"],
    ["1234", "1.234", { decimalMark: "comma" }, "pass"],
    ["1.234", "1,234", { decimalMark: "comma" }, "pass"],
  ])("with the gold %j, %j under %j is %s", (gold, answer, settings, outcome) => {
    expect(score("number", gold, answer, { settings }).outcome).toBe(outcome);
  });

  it("is sure of a declared answer, whatever working leads to it", () => {
    const answer = "She has 16 eggs, eats 3 and bakes 4.\n\n**Final Answer:** $18";
    expect(score("number", "18", answer)).toMatchObject({ outcome: "pass", unsure: false });
  });

  it("is unsure when it fails a number whose separator has two readings", () => {
    expect(score("number", "1234", "1.234")).toMatchObject({ outcome: "fail", unsure: true });
    expect(score("number", "1234", "1,234")).toMatchObject({ outcome: "pass", unsure: false });
  });
});

describe("f1", () => {
  // f1_score of SQuAD's evaluate-v1.1.py.
  it.each([
    ["the Eiffel Tower", "Eiffel tower!", 1],
    ["Denver Broncos", "The Broncos of Denver won", 2 / 3],
    ["new new york", "new york york", 2 / 3],
    ["O'Brien", "O’Brien", 0],
    ["façade", "façade a", 1],
    [["Rome", "Paris France"], "Paris", 2 / 3],
    ["Paris", "", 0],
  ])("with the gold %j, %j earns %d", (gold, answer, credit) => {
    expect(score("f1", gold, answer)).toMatchObject({ credit, outcome: credit === 1 ? "pass" : "fail" });
  });

  it("passes at its pass mark", () => {
    expect(score("f1", "red fox", "red hen", { settings: { passMark: 0.5 } }).outcome).toBe("pass");
  });
});

describe.each([
  ["exact", "Oslo", "Oslo", "Rome"],
  ["contains", "Oslo", "Oslo", "Rome"],
  ["regex", "^Oslo$", "Oslo", "Rome"],
  ["choice", "B", "B", "C"],
  ["number", "42", "42", "41"],
  ["f1", "Oslo", "Oslo", "Rome"],
  ["nonce", "KX-4417", "KX-4417", "KX-2290"],
  ["count", "3", "3", "4"],
])("%s and reasoning", (name, gold, right, wrong) => {
  it.each([
    `<think>The answer is ${wrong}</think>\n${right}`,
    `The answer is ${wrong}\n</think>\n\n${right}`,
    `<THINKING>${wrong}</THINKING>Checking.<think>${wrong}</think>${right}`,
    `[THINK]${wrong}[/THINK]${right}`,
    `${right}<think>or ${wrong}`,
    `<think></think>${right}</think>`,
  ])("passes %j on its final answer", (answer) => {
    const judgement = score(name, gold, answer);
    expect(judgement.outcome).toBe("pass");
    expect(judgement.spans[0].start).toBe(answer.lastIndexOf(right));
  });

  it.each([`<think>${right}</think>${wrong}`, `<think>${right}`, `${right}</think>`, `<think>${right}</think>\n`])(
    "fails %j",
    (answer) => expect(score(name, gold, answer).outcome).toBe("fail"),
  );

  it("does not score reasoning whose end the log lost", () => {
    expect(score(name, gold, `<think>${right}`, { truncated: true }).outcome).toBe("unscored");
  });
});

it.each([
  ["ruler-any", "4417", "<think>4417 or 2290?</think>2290", "pass", true],
  ["ruler-all", "4417", "<think>4417", "pass", true],
  ["nolima", "Ada", "<think>Ada?</think>Ada", "pass", false],
  ["lost-in-the-middle-kv", "4417", "<think>No.</think>2290", "fail", false],
  ["lost-in-the-middle-qa", "Oslo", "<think>\nHm.\n</think>\nOslo", "fail", true],
  ["babilong", "kitchen", "<think>Not the garden.</think> kitchen", "fail", true],
  ["longbench", "A", "<think>The correct answer is (A)?</think>The correct answer is (B)", "pass", true],
])("%s keeps its rule, and is unsure where reasoning decided (%j, %j)", (name, gold, answer, outcome, unsure) => {
  expect(score(name, gold, answer)).toMatchObject({ outcome, unsure });
});
