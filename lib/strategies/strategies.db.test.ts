import { expect, it } from "vitest";
import { playsOf, simulated, sit } from "@/lib/runs/episodes/testing";
import { near } from "@/test/close";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";
import { strategiesReply } from "./strategies.service";

const database = useDatabase();
const replyOf = async (study, query) => strategiesReply(study.db, await study.study(), viewOf(query));
const steady = simulated("sim-steady", { failureChance: () => 0 });
const PRICED = { price: { input: 1, output: 1 } };

it("pairs the episodes of a plain file, across files, and keeps errors out of the denominator", async () => {
  const study = testStudy(database());
  const rows = (strategy, passes) =>
    passes.flatMap((passed, item) =>
      ["recall", "sums"].flatMap((probe) =>
        [1, 2, 3, 4].map((turn) => {
          const outcome = probe === "sums" && turn > passed ? "fail" : "pass";
          return { model: "m", probe, strategy, item, turn, outcome, input_tokens: 10, output_tokens: 1 };
        }),
      ),
    );
  const factors = ["strategy", "turn"];
  await study.importRows(rows("continuous", [1, 2, 0]), { factors });
  const reset = rows("reset:2", [4, 4, 4]).filter(({ item, turn }) => item < 2 || turn < 4);
  await study.importRows([{ ...reset[0], outcome: "error" }, ...reset.slice(1)], { factors }, "reset.jsonl");

  const { strategies, notices } = await replyOf(study, "");
  expect(strategies).toMatchObject([
    { strategy: "continuous", onError: "none", baseline: 0, episodes: 3, accuracy: 0.625, difference: null },
    { episodes: 2, unfinished: 1, errors: 1, accuracy: 1, tokens: 242, cost: null, tokensPerEpisode: 88 },
  ]);
  expect(strategies[1].difference).toMatchObject({ estimate: 0.3125, episodes: 2, doubt: 0.0625 });
  expect(notices).toEqual([expect.stringMatching(/^Unfinished/), expect.stringMatching(/^Errors .* 6 points\.$/)]);
  expect((await replyOf(study, "probe=sums&turn=2&strategy=reset:2")).strategies).toMatchObject([
    { accuracy: near(1 / 3) },
    { n: 2, episodes: 2, tokensPerEpisode: 88 },
  ]);
});

it("fails the turns that a full window cost, leaves out a stopped play, and counts every call", async () => {
  const study = testStudy(database());
  const [long, reset, stopped] = playsOf({ turns: 4, strategies: ["continuous", "reset:2", "isolate"] }, PRICED);
  const full = { failure: { kind: "overflow", message: "too long" } };
  const played = sit(reset, steady);
  await study.importRows([
    ...sit(long, (prompt, call) => (call < 3 ? steady(prompt) : full)).records,
    ...played.records,
    ...sit(stopped, (prompt, call) => (call < 7 ? steady(prompt) : null)).records,
  ]);
  const { strategies, setUps } = await replyOf(study, "");
  const tokens = played.records.reduce((sum, row) => sum + row.input_tokens + row.output_tokens, 0);
  expect(played.sent).toHaveLength(5);
  expect(strategies).toMatchObject([
    { strategy: "continuous", accuracy: 0.75, overflowed: 3, errors: 0 },
    { strategy: "isolate", episodes: 0, unfinished: 1, accuracy: null, difference: null },
    { strategy: "reset:2", accuracy: 1, tokens, cost: near(5), difference: { estimate: 0.25, lower: null } },
  ]);
  expect(setUps[0].sentence).toMatch(/^Too few episodes .* filled the window/);
});

it("counts retries by the failures before them, whatever the replies hold", async () => {
  const study = testStudy(database());
  const [play] = playsOf({ turns: 3, onError: ["rollback"] });
  // The first turn is right at its second retry, and the second at its first.
  const wrong = [0, 1, 3];
  const respond = (prompt, call) => (wrong.includes(call) ? '\0 \ud800 \\u "purpose":"retry"' : steady(prompt));
  await study.importRows(sit(play, respond).records);
  expect((await replyOf(study, "")).strategies).toMatchObject([
    {
      onError: "rollback",
      passed: 3,
      retries: [
        { after: 1, passed: 1, n: 2 },
        { after: 2, passed: 1, n: 1 },
      ],
    },
  ]);
});
