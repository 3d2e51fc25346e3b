import { expect, it } from "vitest";
import { wholeTokens } from "./calls";
import { settingsIn } from "./settings";

it("spells a setting one way, however it was given", () => {
  const typed = settingsIn([{ topP: "0.90", do_sample: "True", thinking: { budget: "1024" }, stop: ["\n"] }]);
  expect(typed).toEqual({ top_p: "0.9", do_sample: "true", thinking_budget: "1024", stop: '["\\n"]' });
  expect(settingsIn([{ stop: ["\n"], thinking: { budget: 1024 }, do_sample: true }, { top_p: 0.9 }])).toEqual(typed);
});

it("leaves out what is no condition, at any depth", () => {
  const logged = {
    seed: 1,
    limit: 10,
    max_connections: 3,
    apiBaseUrl: "http://127.0.0.1:1",
    cache_dir: "/a/b",
    apiKey: "k",
    hf_token: "t",
    model: "tiny",
    unset: null,
    tools: [{ name: "find", headers: { Authorization: "Bearer x" } }],
    haystack: "/home/a/essays.txt",
    max_tokens: 5,
    num_keys: 75,
  };
  expect(settingsIn([logged], "acme/tiny")).toEqual({
    tools: '[{"name":"find"}]',
    haystack: "essays.txt",
    max_tokens: "5",
    num_keys: "75",
  });
});

it("bounds values and their number, and still tells them apart", () => {
  const [a, b] = ["a", "b"].map((end) => settingsIn([{ system: "Be brief. ".repeat(500) + end }]).system);
  expect(a.length).toBeLessThanOrEqual(60);
  expect(a).not.toBe(b);
  const many = (last) =>
    settingsIn([{ ...Object.fromEntries(Array.from({ length: 99 }, (_, n) => [`a${n}`, 1])), last }]);
  expect(Object.keys(many(1))).toHaveLength(41);
  expect(many(1)).not.toEqual(many(2));
});

it.each([
  ["cached tokens apart", [100, 900, 20, 15, 1020]],
  ["cached tokens included", [1000, 900, 20, 15, 1020]],
  ["reasoning apart", [1000, 0, 5, 15, 1020]],
  ["both apart", [100, 900, 5, 15, 1020]],
  ["cached tokens included and reasoning apart", [1000, 900, 5, 15, 1020]],
  ["no total", [100, 900, 20, 15, 0]],
])("counts every token once, with %s", (_, [input, cached, output, reasoning, total]) => {
  expect(wholeTokens({ input, cached, output, reasoning, total })).toEqual({ input: 1000, output: 20 });
});
