import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { startModelServer } from "@/test/model-server";
import { createProvider } from ".";
import { findEndpoint } from "./endpoint";

const KEY = "sk-mock/0123456789abcdef";
const ENV = { OPENAI_API_KEY: KEY, ANTHROPIC_API_KEY: KEY, LOCAL_KEY: KEY };
const BASE = { id: "m", maxOutputTokens: 64, timeoutMs: 10_000 };

async function serve(behaviour) {
  const server = await startModelServer(typeof behaviour === "function" ? behaviour : () => behaviour);
  onTestFinished(server.close);
  return server;
}

const asking = (signal = new AbortController().signal) => ({ system: "rules", prompt: "question", seed: 7, signal });

async function call(provider, behaviour, settings = {}, signal) {
  const { url, requests } = await serve(behaviour);
  const apiKeyEnv = provider === "compatible" ? "LOCAL_KEY" : undefined;
  const ask = await createProvider({ ...BASE, provider, baseUrl: url, apiKeyEnv, ...settings }, ENV);
  return { ...(await ask(asking(signal))), requests, sent: requests[0] };
}

const error = (status, message, more = {}) => ({ status, body: { error: { message, ...more } } });
const chat = (message, finish_reason = "stop", more = {}) => ({
  body: { choices: [{ message, finish_reason }], ...more },
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.each(["openai", "anthropic", "compatible"])("%s", (provider) => {
  test("sends both messages and the key, and returns the answer with its usage", async () => {
    const usage = { inputTokens: 2048, outputTokens: 3 };
    const { reply, sent } = await call(provider, { answer: " NX1\n", usage });
    expect(reply).toEqual({ answer: " NX1\n", cut: false, usage, modelVersion: "m" });
    expect(sent).toMatchObject({ model: "m", system: "rules", prompt: "question" });
    expect(sent.headers["x-api-key"] ?? sent.headers.authorization).toContain(KEY);
  });

  test("sends a temperature only when given one, even 0", async () => {
    expect((await call(provider, {})).sent.body).not.toHaveProperty("temperature");
    expect((await call(provider, {}, { temperature: 0 })).sent.body.temperature).toBe(0);
  });

  test("marks a cut answer, and does not invent usage", async () => {
    const { reply } = await call(provider, { answer: "It ret", cut: true, usage: null });
    expect(reply).toMatchObject({ answer: "It ret", cut: true, usage: null });
  });

  test.each([
    [{ "retry-after": "2" }, 2000],
    [{ "retry-after": "2", "retry-after-ms": "1500" }, 1500],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT", date: "Wed, 21 Oct 2015 07:28:00 GMT" }, 30_000],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:30 GMT" }, 0],
    [{ "retry-after": "-1" }, null],
    [{}, null],
  ])("tries a 429 once, and reads the wait in %o", async (headers, retryAfterMs) => {
    const { failure, requests } = await call(provider, { status: 429, headers });
    expect(failure).toMatchObject({ kind: "transient", retryAfterMs, maybeBilled: false });
    expect(requests).toHaveLength(1);
  });

  test.each([
    ["not JSON", { body: '{"choices": [' }],
    ["empty", { body: "" }],
    ["a page", { body: "<html>Sign in</html>", headers: { "content-type": "text/html" } }],
    ["without an answer", { body: { choices: [], content: null } }],
  ])("does not take a 200 that is %s for an answer", async (_name, behaviour) => {
    const { failure } = await call(provider, behaviour);
    expect(failure).toMatchObject({ kind: "transient", maybeBilled: true, message: expect.stringContaining("200") });
  });

  test.each([{ hang: true }, { hang: "body" }, { hang: "body", status: 500 }])("times out on %o", async (behaviour) => {
    const { failure } = await call(provider, behaviour, { timeoutMs: 200 });
    expect(failure).toMatchObject({
      kind: "transient",
      maybeBilled: true,
      message: "the request timed out after 0.2 s",
    });
  });

  test("stops when aborted, and then sends nothing", async () => {
    const controller = new AbortController();
    const during = await call(provider, () => (controller.abort(), { hang: true }), {}, controller.signal);
    expect(during.failure).toMatchObject({ message: "the request was stopped", maybeBilled: true });
    const after = await call(provider, {}, {}, controller.signal);
    expect(after).toMatchObject({ failure: { maybeBilled: false }, requests: [] });
  });

  test("tells a lost connection from one that was never made", async () => {
    expect((await call(provider, { drop: true })).failure).toMatchObject({ kind: "transient", maybeBilled: true });
    const server = await startModelServer();
    const ask = await createProvider({ ...BASE, provider, baseUrl: server.url }, ENV);
    await server.close();
    const { failure } = await ask(asking());
    expect(failure).toMatchObject({ maybeBilled: false, message: expect.stringContaining("ECONNREFUSED") });
  });

  test("streams unless told not to, and reads the same reply either way", async () => {
    const behaviour = { answer: "Zwölf 🦊 NX1", usage: { inputTokens: 9, outputTokens: 4 } };
    const streamed = await call(provider, behaviour);
    const whole = await call(provider, behaviour, { stream: false });
    expect(streamed.sent.body.stream).toBe(true);
    expect(Object.keys(whole.sent.body).filter((key) => key.startsWith("stream"))).toEqual([]);
    expect(streamed.reply).toEqual({ ...behaviour, cut: false, modelVersion: "m" });
    expect(whole.reply).toEqual(streamed.reply);
  });

  test.each([
    ["loses its connection", { drop: "body" }],
    ["ends before its reason", { edit: (events) => events.slice(0, -3) }],
    ["ends before its usage", { edit: (events) => events.slice(0, -2) }],
    ["is closed with no reason", { edit: (events) => events.filter((event) => !/"(stop|end_turn)"/.test(event)) }],
    ["has a garbled event", { edit: (events) => events.with(1, events[1].slice(0, 20)) }],
    ["carries an error", { edit: (events) => events.toSpliced(-1, 0, '{"type":"error","error":{"message":"Busy"}}') }],
  ])("a stream that %s is no answer", async (_name, behaviour) => {
    expect((await call(provider, behaviour)).failure).toMatchObject({ kind: "transient", maybeBilled: true });
  });

  test("reads the cause of an error in a stream", async () => {
    const { failure } = await call(provider, { edit: () => ['{"error":{"message":"Input is too long"}}'] });
    expect(failure).toMatchObject({ kind: "overflow", message: expect.stringContaining("Input is too long") });
  });

  test.each([true, false])("an unknown reason for ending is an error, with its bill (stream: %s)", async (stream) => {
    const usage = { inputTokens: 9, outputTokens: 4 };
    const { failure } = await call(provider, { reason: "novel", usage }, { stream });
    expect(failure).toMatchObject({ kind: "rejected", usage, message: expect.stringContaining("novel") });
  });

  test("follows no redirect", async () => {
    const other = await serve({});
    const { failure } = await call(provider, { status: 307, headers: { location: `${other.url}/v1/messages` } });
    expect(failure.kind).toBe("fatal");
    expect(other.requests).toEqual([]);
  });

  test.each([
    error(401, `Incorrect key: ${KEY}`),
    { status: 500, body: `${"x".repeat(480)}${KEY}` },
    { status: 400, body: `{"detail": "${KEY.replace("/", "\\/")}"}` },
    { answer: `Your key is ${KEY}.` },
  ])("strikes a key that the server echoes (%#)", async (behaviour) => {
    const { failure, reply } = await call(provider, behaviour);
    expect(failure?.message ?? reply.answer).toContain("[key]");
    expect(JSON.stringify({ failure, reply })).not.toContain("sk-mock");
  });

  test("logs nothing, whatever the environment asks", async () => {
    vi.stubEnv("OPENAI_LOG", "debug");
    vi.stubEnv("ANTHROPIC_LOG", "debug");
    const spies = ["debug", "info", "warn", "error", "log"].map((level) => vi.spyOn(console, level));
    await call(provider, { status: 500 });
    expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
  });

  test("refuses an unknown reasoning effort before any call", async () => {
    await expect(call(provider, {}, { reasoningEffort: "huge" })).rejects.toThrow(/reasoningEffort.*medium/);
  });
});

test.each([
  ["openai", "fatal", error(429, "You exceeded your current quota", { code: "insufficient_quota" })],
  ["openai", "rejected", error(429, "Request too large for m on tokens per min (TPM): Limit 30000")],
  ["openai", "overflow", error(400, "Input tokens exceed the limit", { code: "context_length_exceeded" })],
  ["openai", "fatal", error(400, "Only the default (1) is supported", { code: "unsupported_value" })],
  ["openai", "fatal", error(404, "The model `m` does not exist")],
  ["openai", "rejected", error(400, "Your prompt was flagged", { code: "invalid_prompt" })],
  ["openai", "rejected", chat({ content: "Half" }, "content_filter")],
  ["anthropic", "transient", error(529, "Overloaded", { type: "overloaded_error" })],
  ["anthropic", "overflow", error(400, "prompt is too long: 210000 tokens > 200000 maximum")],
  ["anthropic", "overflow", error(400, "input length and `max_tokens` exceed context limit: 199999 + 64 > 200000")],
  ["anthropic", "overflow", error(413, "Request exceeds the maximum size", { type: "request_too_large" })],
  ["anthropic", "fatal", error(400, "Your credit balance is too low")],
  ["anthropic", "fatal", error(429, "Limit", { details: { error_code: "enforced_spend_limit_reached" } })],
  ["anthropic", "fatal", error(400, "`temperature` is deprecated for this model.")],
  ["anthropic", "rejected", { body: { content: [], stop_reason: "refusal" } }],
  [
    "compatible",
    "overflow",
    { status: 400, body: { object: "error", message: "maximum context length is 4096", code: 400 } },
  ],
  ["compatible", "overflow", error(400, "'max_tokens' is too large: 64. This model's maximum context length is 4096")],
  ["compatible", "overflow", error(500, "the request exceeds the available context size", { code: 500 })],
  ["compatible", "overflow", { status: 400, body: { error: "the input length exceeds the context length" } }],
  ["compatible", "overflow", error(200, "maximum context length is 4096")],
  ["compatible", "transient", { status: 502, body: "<html>Bad Gateway</html>" }],
  ["compatible", "transient", chat({ content: "Half" }, "abort")],
  ["compatible", "transient", chat({}, null)],
  ["compatible", "rejected", error(400, "something else")],
  ["compatible", "rejected", { reason: "content_filter: RECITATION" }],
  ["compatible", "transient", { reason: "insufficient_system_resource" }],
  ["compatible", "rejected", { reason: "model_length" }],
  ["compatible", "rejected", { reason: "tool_calls" }],
  ["anthropic", "rejected", { reason: "pause_turn" }],
  [
    "openai",
    "rejected",
    error(400, "Could not finish the message because max_tokens or model output limit was reached."),
  ],
  ["compatible", "overflow", error(400, "max_tokens must be at least 1, got -2119.")],
  ["compatible", "rejected", error(403, 'm requires moderation on OpenAI. Your input was flagged for "violence".')],
  ["compatible", "fatal", error(403, "Key limit exceeded")],
  ["compatible", "overflow", error(400, "The input token count (9) exceeds the maximum number of tokens allowed (8).")],
  ["compatible", "overflow", error(400, "Input is too long for requested model.")],
  ["compatible", "overflow", error(400, "This model's maximum prompt length is 8 but the request contains 9 tokens.")],
  ["compatible", "rejected", { body: { choices: [{ finish_reason: "content_filter: RECITATION" }] } }],
  // As llama.cpp and Transformers sent them.
  [
    "compatible",
    "overflow",
    error(400, "request (4371 tokens) exceeds the available context size (3072 tokens), try increasing it"),
  ],
  [
    "compatible",
    "overflow",
    {
      status: 400,
      body: {
        detail: "The prompt has 9210 tokens, but the model takes at most 8192, prompt and answer (`--max-model-len`).",
      },
    },
  ],
  ["compatible", "fatal", { status: 400, body: { detail: "Server is pinned to 'model'; requested 'm'." } }],
  ["compatible", "transient", error(429, "You have used the maximum number of tokens for this minute")],
  ["compatible", "fatal", { edit: () => ['{"error":{"code":402,"message":"Add more credits"}}'] }],
])("%s: %s for %j", async (provider, kind, behaviour) => {
  expect((await call(provider, behaviour)).failure.kind).toBe(kind);
});

test("outlasts the silences at which Node's fetch gives up", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1, bodyTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  // These timers are checked about once a second.
  const slow = [{ delayMs: 2000 }, { pauseMs: 2000 }];
  const fetched = slow.map(async (behaviour) => {
    const body = JSON.stringify({ model: "m", messages: [] });
    const response = fetch(`${(await serve(behaviour)).url}/v1/messages`, { method: "POST", body });
    await expect(response.then((whole) => whole.text())).rejects.toMatchObject({
      cause: { code: expect.stringContaining("TIMEOUT") },
    });
  });
  const asked = ["openai", "anthropic"].flatMap((provider) =>
    slow.map(async (behaviour) => expect((await call(provider, behaviour)).reply.answer).toBe("OK")),
  );
  await Promise.all([...fetched, ...asked]);
}, 20_000);

describe("Chat Completions", () => {
  test.each([
    ["sendSeed", "seed", { status: 400, body: [{ error: { message: 'Unknown name "seed": Cannot find field.' } }] }],
    [
      "stream",
      "stream_options",
      { status: 422, body: { detail: [{ type: "extra_forbidden", loc: ["stream_options"] }] } },
    ],
  ])("names %s to a plan whose server refuses %s", async (setting, field, refusal) => {
    const strict = ({ body }) => (field in body ? refusal : "Two");
    const { failure } = await call("compatible", strict);
    expect(failure).toMatchObject({ kind: "fatal", message: expect.stringContaining(`"${setting}: false"`) });
    expect((await call("compatible", strict, { [setting]: false })).reply.answer).toBe("Two");
  });

  test.each(["eos", "eos_token", "STOP"])("%s is a normal stop", async (reason) => {
    expect((await call("compatible", { reason })).reply).toMatchObject({ answer: "OK", cut: false });
  });

  test.each([
    [{ content: "Okay, it may be NX1, but" }, {}, true],
    [{ content: "It is NX1, and" }, { thinks: false }, undefined],
    [{ content: "Hmm.</think>It is NX1, and" }, {}, undefined],
    [{ content: "It is NX1, and", reasoning_content: "Hmm." }, {}, undefined],
  ])("tells whether the cut text of %j %j may be reasoning", async (message, settings, maybe) => {
    expect((await call("compatible", chat(message, "length"), settings)).reply.maybeReasoning).toBe(maybe);
  });

  test("names the output limit as each server needs", async () => {
    const openai = (await call("openai", {}, { reasoningEffort: "low" })).sent.body;
    expect(openai).toMatchObject({ max_completion_tokens: 64, reasoning_effort: "low", seed: 7 });
    expect(openai).not.toHaveProperty("max_tokens");
    expect((await call("compatible", {})).sent.body.max_tokens).toBe(64);
  });

  test.each([
    [{ content: "<think>It is NX1.</think>\n\nI don't know." }, "I don't know."],
    [{ content: "It is NX1.</think>No idea." }, "No idea."],
    [{ content: "\n<think>It is NX1, or" }, ""],
    [{ content: "Use <think> and </think>." }, "Use <think> and </think>."],
    [{ content: null, reasoning_content: "It is NX1." }, ""],
    [{ content: null, refusal: "I can't help." }, "I can't help."],
    [{ content: [{ type: "thinking" }, { type: "text", text: "Two" }] }, "Two"],
  ])("finds the answer in %j", async (message, answer) => {
    expect((await call("compatible", chat(message))).reply.answer).toBe(answer);
  });

  test("counts cached tokens once, and reasoning that only the total shows", async () => {
    const usage = {
      prompt_tokens: 100,
      completion_tokens: 5,
      total_tokens: 150,
      prompt_tokens_details: { cached_tokens: 80 },
    };
    const { reply } = await call("openai", chat({ content: "2" }, "stop", { usage }));
    expect(reply.usage).toEqual({ inputTokens: 100, outputTokens: 50 });
  });

  test("a compatible server gets nothing that was meant for OpenAI", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"]) vi.stubEnv(`OPENAI_${name}`, KEY);
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", `x-gateway: ${KEY}`);
    const { sent } = await call("compatible", {}, { apiKeyEnv: undefined });
    expect(JSON.stringify(sent)).not.toContain(KEY);
    expect(sent.headers).not.toHaveProperty("authorization");
  });
});

describe("Messages", () => {
  test("leaves out thinking, and counts cached tokens", async () => {
    const content = [
      { type: "thinking", thinking: "NX1" },
      { type: "redacted_thinking" },
      { type: "text", text: "Two" },
    ];
    const usage = { input_tokens: 1, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 9 };
    const body = { content, usage, stop_reason: "model_context_window_exceeded" };
    const { reply, sent } = await call("anthropic", { body }, { reasoningEffort: "high" });
    expect(reply).toMatchObject({ answer: "Two", cut: true, usage: { inputTokens: 321, outputTokens: 9 } });
    expect(sent.body).toMatchObject({ thinking: { type: "adaptive" }, output_config: { effort: "high" } });
  });

  test.each([
    ["It may be NX1, but", {}, { maybeReasoning: true }],
    ["It may be NX1, but", { stream: false }, { maybeReasoning: true }],
    ["It is NX1, and", { thinks: false }, {}],
    ["It is NX1, and", { id: "claude-x" }, {}],
    ["<think>It is NX1.</think>No idea", {}, { answer: "No idea" }],
  ])("tells whether the cut text %j of %j may be reasoning", async (answer, settings, expected) => {
    const { reply } = await call("anthropic", { answer, cut: true, usage: null }, settings);
    expect(reply).toEqual({ answer, cut: true, usage: null, modelVersion: settings.id ?? "m", ...expected });
  });

  test("allows a large output limit", async () => {
    expect((await call("anthropic", "Two", { maxOutputTokens: 64_000 })).reply.answer).toBe("Two");
  });
});

describe("settings", () => {
  test.each([
    ["openai", "OPENAI_BASE_URL"],
    ["anthropic", "ANTHROPIC_BASE_URL"],
  ])("%s honours %s", async (provider, variable) => {
    const { url } = await serve("Here");
    // The address is checked first, so that a fault here cannot send the request to the provider's own.
    const env = { ...ENV, [variable]: `${url}/` };
    expect(findEndpoint(provider, { ...BASE, provider }, env).url).toBe(url);
    const ask = await createProvider({ ...BASE, provider }, env);
    expect((await ask(asking())).reply.answer).toBe("Here");
  });

  test.each([
    [{ provider: "openai" }, {}, /OPENAI_API_KEY/],
    [{ provider: "anthropic" }, { ANTHROPIC_API_KEY: " " }, /ANTHROPIC_API_KEY/],
    [{ provider: "openai" }, { OPENAI_API_KEY: "two\nlines" }, /OPENAI_API_KEY holds/],
    [{ provider: "openai", apiKeyEnv: "OTHER" }, ENV, /OTHER/],
    [{ provider: "openai", apiKeyEnv: KEY }, ENV, /apiKeyEnv of m must be the name/],
    [{ provider: "compatible", baseUrl: undefined }, ENV, /needs a baseUrl/],
    [{ provider: "compatible", baseUrl: "not an address" }, ENV, /baseUrl.*http/],
  ])("refuses %j", async (settings, env, message) => {
    const { url } = await serve({});
    await expect(createProvider({ ...BASE, baseUrl: url, ...settings }, env)).rejects.toThrow(message);
  });
});
