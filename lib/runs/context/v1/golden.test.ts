import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { buildContext } from "..";
import { normalise } from "../rules";

// Stored recipes depend on these. If one moves, undo the change and make it in a new version.
const GOLDEN = {
  A: "13392d900d71a96f5b61704e1f7acf86879a9cf730b9df9cc498c2e772c0cdf1",
  B: "5ede2bfafa7165778bcc0b9362a8cb138bc54a531ddd723cdd6c1147c9141554",
  C: "f23bda59a76886a84a89d803ba56c48f84c82b0bedb3ff7215354f5403f25561",
  A2: "4337c801f082fa6cdd007a284599b458507d39f828bde66048867c0e28db44ef",
  B2: "c5900b941a68de96624689d8491dad619b792f632a6eb74382703684887c1ab8",
  C2: "9a4228cab94d916f25838a845f6797c6e4b49b983f6e98966e56d8d88fdcbfd8",
  A3: "c409454aaf04bc295ae7e345a773e95af9ac035b50375d20c3230e72d9078815",
};
const GOLDEN_150K = {
  cl100k_base: "a53064e68b3db28c3ab550d5e66586024efc4235015468805776f40d9eee047d",
  o200k_base: "a813a65625705b0dec114ec0c9490c45ec0a59e7831175adde9fa6c5dfde168f",
};

const BASE = { generator: 1, tokenizer: "cl100k_base", length: 3000, item: 2, contentSeed: 7 };

function* grid(probe) {
  for (const composition of ["diverse", "redundant", "distracting"])
    for (const mode of ["present", "absent", "counterfactual"])
      for (const evidence of ["together", "spread"])
        for (const position of ["front", "mid", "end"]) yield { ...BASE, probe, composition, mode, evidence, position };
}

test.each(Object.entries(GOLDEN))("every context of probe %s keeps its bytes, gold and map", async (probe, golden) => {
  const all = createHash("sha256");
  for (const recipe of [...grid(probe)].filter(normalise)) {
    const { hash, system, gold, question, tokens, segments } = await buildContext(recipe);
    const map = segments.map(({ kind, label, end }) => [kind, label, end]);
    all.update(JSON.stringify([hash, system, gold, question, tokens, map]));
  }
  expect(all.digest("hex")).toBe(golden);
});

test.each(Object.entries(GOLDEN_150K))("a 150k context under %s keeps its hash", async (tokenizer, golden) => {
  const [recipe] = grid("A3");
  const { text, hash } = await buildContext({ ...recipe, tokenizer, length: 150_000 });
  expect(hash).toBe(createHash("sha256").update(text, "utf8").digest("hex"));
  expect(hash).toBe(golden);
});
