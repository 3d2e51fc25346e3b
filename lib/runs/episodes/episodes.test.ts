import { describe, expect, it } from "vitest";
import { textHash } from "@/lib/core/ids";
import { studentMean } from "@/lib/core/stats/mean";
import { planSchema } from "../plan";
import { unanswered } from "../providers/failure";
import { runStateOf } from "../run-state";
import { fateOf } from "./fate";
import { replay, upToAnswer } from "./replay";
import { remainingPlays, trialsLeft } from "./schedule";
import { buildTask } from "./task";
import { playsOf, roughCount, simulated, sit } from "./testing";

const STRATEGIES = ["continuous", "compact:1k", "compact:boundary", "reset:3", "mask:2", "isolate"];
const ON_ERROR = ["none", "correct", "rollback"];

const steady = simulated("sim-steady", { failureChance: () => 0 });
const playOf = (strategy, more = {}, model = {}) => playsOf({ strategies: [strategy], ...more }, model)[0];
const wholeOf = ({ system, earlier, prompt }) => [system, ...earlier.map(({ content }) => content), prompt].join("\n");
const ordersIn = (prompt) => [...wholeOf(prompt).matchAll(/^Work order (\d+)/gm)].map(([, turn]) => Number(turn));
const isOrder = ({ prompt }) => /^Work order/m.test(prompt);
const turnOf = (prompt) => ordersIn(prompt).at(-1);
const askedAt = ({ sent }, turn) => sent.find((prompt) => isOrder(prompt) && turnOf(prompt) === turn);
const callsOf = ({ records }) => records.flatMap(({ calls = [] }) => calls);
const turnsWith = (sitting, purpose) => callsOf(sitting).flatMap((call) => (call.purpose === purpose ? call.turn : []));
const outcomesOf = ({ records }) => records.map(({ outcome }) => outcome[0]).join("");
const outputsIn = (prompt) => wholeOf(prompt).split("Tool output of").length - 1;

describe("a strategy", () => {
  it.each(STRATEGIES)("%s lets a model that reads well get every answer, in messages that alternate", (strategy) => {
    const sitting = sit(playOf(strategy, { turns: 30 }), steady);
    expect(outcomesOf(sitting)).toBe("p".repeat(90));
    for (const { earlier } of sitting.sent)
      expect(earlier.map(({ role }) => role[0]).join("")).toBe("ua".repeat(earlier.length / 2));
  });

  it("continuous keeps everything", () => {
    const last = askedAt(sit(playOf("continuous"), steady), 12);
    expect([ordersIn(last).length, outputsIn(last)]).toEqual([12, 12]);
  });

  it("compact summarises once the context is past its size, and goes on from the summary alone", () => {
    const sitting = sit(playOf("compact:1k"), (prompt) => (isOrder(prompt) ? steady(prompt) : "MY SUMMARY"));
    const answers = callsOf(sitting).filter(({ purpose }) => purpose === "answer");
    const due = answers.filter(({ turn, tokens, output }) => turn < 12 && tokens + output > 1000);
    expect(due.length).toBeGreaterThan(1);
    expect(turnsWith(sitting, "summary")).toEqual(due.map(({ turn }) => turn + 1));
    expect(askedAt(sitting, due[0].turn + 1)).toMatchObject({
      earlier: [],
      prompt: expect.stringContaining("MY SUMMARY"),
    });
  });

  it("compact:boundary summarises just where a stage begins", () => {
    const sitting = sit(playOf("compact:boundary", { turns: 30 }), steady);
    const openings = sitting.sent.filter(({ prompt }) => prompt.includes("a new one begins")).map(turnOf);
    expect(openings.length).toBeGreaterThan(2);
    expect(turnsWith(sitting, "summary")).toEqual(openings);
  });

  it("reset starts afresh from the notes", () => {
    const sitting = sit(playOf("reset:3"), steady);
    expect(turnsWith(sitting, "notes")).toEqual([4, 7, 10]);
    expect(ordersIn(askedAt(sitting, 9))).toEqual([7, 8, 9]);
  });

  it("reset fails every turn after an early claim to be done, but not after a mention of the marker", () => {
    const adding = (line) => (prompt) => `${steady(prompt)}${turnOf(prompt) === 5 ? `\n${line}` : ""}`;
    const early = sit(playOf("reset:3"), adding("**TASK COMPLETE**"));
    expect(outcomesOf(early)).toBe("p".repeat(15) + "f".repeat(21));
    expect(early.sent.filter(isOrder)).toHaveLength(5);
    expect(outcomesOf(sit(playOf("reset:3"), adding("I will write TASK COMPLETE later")))).toBe("p".repeat(36));
  });

  it("mask drops old tool output, and keeps the work orders", () => {
    const last = askedAt(sit(playOf("mask:2"), steady), 12);
    expect([ordersIn(last).length, outputsIn(last)]).toEqual([12, 3]);
  });

  it("isolate lets only a report of the output into the main context", () => {
    const sitting = sit(playOf("isolate"), steady);
    expect(turnsWith(sitting, "report")).toHaveLength(12);
    expect(sitting.sent.map(outputsIn)).toEqual(Array.from({ length: 24 }, (_, index) => 1 - (index % 2)));
  });

  it("never sees a gold: what is sent holds no id or value but those of the task's own text", () => {
    for (const play of playsOf({ strategies: STRATEGIES, onError: ON_ERROR })) {
      const { work } = buildTask(play.recipe, roughCount);
      const orders = Array.from({ length: 12 }, (_, index) => work.orderAt(index + 1));
      const given = orders.flatMap(({ brief, output, questions }) => [brief.text, output.text, questions.text]);
      for (const { earlier, prompt } of sit(play, () => "No idea.").sent) {
        const whole = [...earlier.map(({ content }) => content), prompt].join("\n");
        expect(given.reduce((rest, text) => rest.replaceAll(text, ""), whole)).not.toMatch(/\d/);
      }
    }
  });
});

describe("after a wrong answer", () => {
  /** Gets turn 2's value wrong so many times. */
  function slipping(times) {
    let left = times;
    return (prompt) =>
      turnOf(prompt) === 2 && left-- > 0 ? steady(prompt).replace(/Value: \d+/, "Value: 999") : steady(prompt);
  }
  const played = (onError, times) => sit(playOf("continuous", { onError: [onError] }), slipping(times));
  const mistakesLeft = (sitting) => wholeOf(askedAt(sitting, 3)).split("Value: 999").length - 1;

  it.each([
    ["none", 0, 1],
    ["correct", 2, 2],
    ["rollback", 2, 0],
  ])("%s retries %i times, leaves %i in the context, and counts the first attempt", (onError, retries, left) => {
    const sitting = played(onError, 2);
    expect([turnsWith(sitting, "retry").length, mistakesLeft(sitting)]).toEqual([retries, left]);
    expect(outcomesOf(sitting)).toBe(`ppppfp${"p".repeat(30)}`);
  });

  it("a rollback asks the same with another seed, three times at most", () => {
    const tries = played("rollback", 9).sent.filter((prompt) => turnOf(prompt) === 2);
    expect([new Set(tries.map(wholeOf)).size, new Set(tries.map(({ seed }) => seed)).size]).toEqual([1, 4]);
  });
});

it("a baseline adds that many tokens to every turn, and changes nothing else", () => {
  const [bare, laden] = playsOf({ baseline: [0, "5k"] }).map((play) => sit(play, steady).sent);
  laden.forEach(({ tokens, prompt }, index) => {
    expect((tokens - bare[index].tokens) / 5000).toBeCloseTo(1, 1);
    expect(prompt).toBe(bare[index].prompt);
  });
});

describe("a turn that cannot be asked or answered", () => {
  const failing = (ending) => (prompt, index) => (index === 4 ? ending : steady(prompt));

  it("ends the play for good where the window is full, by our count or the server's", async () => {
    const small = playOf("continuous", {}, { window: 1700 });
    const ours = sit(small, steady);
    expect(Math.max(...ours.sent.map(({ tokens }) => tokens))).toBeLessThanOrEqual(1700);
    const theirs = sit(playOf("continuous"), failing(unanswered("overflow", "too long")));
    for (const sitting of [ours, theirs]) {
      expect(outcomesOf(sitting)).toBe("p".repeat(12) + "e".repeat(24));
      expect(remainingPlays([small], await runStateOf(sitting.records))).toEqual([]);
    }
  });

  it.each([
    ["a server's error", unanswered("transient", "503")],
    ["a shortened prompt", unanswered("shortened", "the prompt was shortened")],
    ["unfinished reasoning", { reply: { answer: "Hmm", cut: true, maybeReasoning: true, usage: null } }],
    ["an empty reply that was cut", { reply: { answer: "", cut: true, usage: null } }],
  ])("is an error after %s, in an answer or a summary, and nothing is built on it", async (_, ending) => {
    for (const play of [playOf("continuous"), playOf("reset:4")]) {
      const first = sit(play, failing(ending));
      expect(outcomesOf(first)).toBe(`${"p".repeat(12)}eee`);
      const [rest] = remainingPlays([play], await runStateOf(first.records));
      const second = sit(rest, steady);
      expect(outcomesOf(second)).toBe("p".repeat(24));
      expect(second.records[0]).toMatchObject({ slot: first.records[12].slot, try: 2 });
    }
  });
});

it("gives the same trials, and pays for each call once, however often it is stopped and resumed", async () => {
  const forgetful = simulated("sim-poor-notes");
  const kept = (records) => [
    ...new Map(records.map((each) => [each.slot, [each.context_hash, each.outcome, each.calls]])),
  ];
  for (const play of playsOf({ strategies: ["compact:1k", "reset:3", "isolate"], onError: ["correct", "rollback"] })) {
    const whole = sit(play, forgetful);
    const records = [];
    for (let rest = [play]; rest.length > 0; rest = remainingPlays([play], await runStateOf(records))) {
      expect(trialsLeft(rest)).toBe(36 - records.filter(({ outcome }) => outcome !== "error").length);
      records.push(...sit(rest[0], (prompt, index) => (index < 2 ? forgetful(prompt) : null)).records);
    }
    expect(kept(records)).toEqual(kept(whole.records));
    expect((await runStateOf(records)).spent).toEqual([["sim-steady", expect.closeTo(whole.sent.length)]]);
  }
});

it("stores as much for a late turn as for an early one", () => {
  const bytes = (turns) => JSON.stringify(sit(playOf("continuous", { turns }), steady).records).length;
  expect(bytes(80) / bytes(10)).toBeLessThan(8.2);
});

it("sends the same bytes as when the generator was released", () => {
  const plays = playsOf({ strategies: STRATEGIES, onError: ["correct"], baseline: [300], turns: 10 });
  const sent = plays.map((play) => [play.id, sit(play, () => "No idea.").sent.map(wholeOf)]);
  expect(textHash(JSON.stringify(sent))).toMatchInlineSnapshot(
    `"65c6f1cd7d2f8d66e35211fb29a0cc6b57b7b075226147e898bf216f0dbc6a52"`,
  );
});

describe("resetting, against one long run,", () => {
  function gain(model) {
    const plays = playsOf({ count: 6, turns: 30, turnTokens: "4k", strategies: ["continuous", "reset:5"] });
    const scores = plays.map((play) => outcomesOf(sit(play, simulated(model))).replaceAll("f", "").length / 90);
    return studentMean(Array.from({ length: 6 }, (_, episode) => scores[2 * episode + 1] - scores[2 * episode]));
  }

  it("helps a model that rots", () => expect(gain("sim-rotting").lower).toBeGreaterThan(0.05));
  it("does not help a steady one", () => expect(Math.abs(gain("sim-steady").estimate)).toBeLessThan(0.01));
  it("harms one that keeps poor notes", () => expect(gain("sim-poor-notes").upper).toBeLessThan(-0.1));
});

describe("what became of a fact", () => {
  function fates(strategy, respond) {
    const play = playOf(strategy, { turns: 30 });
    const sitting = sit(play, respond);
    const { work, keyAt } = buildTask(play.recipe, roughCount);
    const exchanges = replay(play.recipe, work, callsOf(sitting), roughCount);
    return sitting.records.map(({ probe, turn, outcome }) => {
      const key = keyAt(turn);
      return { probe, turn, outcome, key, ...fateOf(probe, key, upToAnswer(exchanges, turn)) };
    });
  }

  it.each(STRATEGIES)("under %s, it is lost just where a model that reads well gets it wrong", (strategy) => {
    const all = fates(strategy, simulated("sim-poor-notes"));
    // A simulated model does not pair an earlier answer with its question.
    const isReadable = ({ kept, sentence }) => kept && !sentence.includes("not on a line with");
    expect(all.map(isReadable)).toEqual(all.map(({ outcome }) => outcome === "pass"));
    expect(all.some(({ kept }) => !kept)).toBe(strategy !== "continuous");
  });

  it("names the first notes that left it out, and not those that came after", () => {
    const blank = (prompt) => (!isOrder(prompt) && turnOf(prompt) === 10 ? "Nothing to add." : steady(prompt));
    const lost = fates("reset:1", blank).filter(({ kept }) => !kept);
    expect(new Set(lost.map(({ probe }) => probe))).toEqual(new Set(["episode-fact", "episode-state"]));
    for (const fate of lost)
      expect(fate).toMatchObject({ lostIn: "Nothing to add.", sentence: expect.stringContaining("before turn 11.") });
  });

  it("finds a value in a summary's own words, and does not take another setting's for it", () => {
    const reworded = (prompt) => steady(prompt).replace(/Set (\w+)_(\w+) to (\d+)\.\n?/g, "**$1 $2** = $3, ");
    const keeping = (rewrite) => fates("reset:15", (prompt) => (isOrder(prompt) ? steady(prompt) : rewrite(prompt)));
    expect(keeping(reworded).filter(({ kept }) => !kept)).toEqual([]);
    const shifted = (prompt) => steady(prompt).replace(/Set (\w+) to (\d+)\.\n?/g, "$2 then $1, ");
    expect(keeping(shifted).find(({ turn, probe }) => turn === 16 && probe === "episode-state").kept).toBe(false);
  });
});

it.each([
  [{ strategies: ["reset"] }, /reset:TURNS/],
  [{ strategies: ["reset:0"] }, /reset:TURNS/],
  [{ strategies: ["isolate", "isolate"] }, /twice/],
  [{ strategies: ["continuous"], turns: 200, turnTokens: "50k" }, /in all/],
])("a plan refuses %j", (episodes, message) => {
  expect(() => planSchema.parse({ models: ["sim-steady"], episodes })).toThrow(message);
});
