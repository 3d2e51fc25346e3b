const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const night = (wrong) =>
  lines(Array.from({ length: 10 }, (_, id) => ({ id, model: "m", outcome: wrong.includes(id) ? "fail" : "pass" })));
const attempts = (...passes) => passes.map((passed) => ({ answer: passed ? "Gate 2" : "Gate 9", passed }));

/**
 * Files that rotmap 0.1.0 counted wrongly. `misread.jsonl.gz` is its backup, made after importing each top folder into
 * the study of that name, and the nights one by one.
 */
export const MISREAD = {
  "nights/1.jsonl": night([1]),
  "nights/2.jsonl": night([2, 3]),
  "nights/3.jsonl": night([1, 4, 5]),
  "window/gpt4-32k/quiz.jsonl": lines(
    ["a", "b", "c"].map((word) => ({ question: `Say ${word}`, prediction: word, ground_truth: word, correct: true })),
  ),
  "means/results.json": JSON.stringify({
    model_name: "small",
    places: [
      { place: "early", score: 1, attempts: attempts(true, true, true, true) },
      { place: "middle", score: 0.25, attempts: attempts(true, false, false, false) },
      { place: "late", score: 0.5, attempts: attempts(true, true, false, false) },
    ],
  }),
};
