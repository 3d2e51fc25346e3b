import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";

export interface ModelRequest {
  protocol: "openai" | "anthropic";
  path: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  model: string;
  system: string;
  prompt: string;
}

export interface Behaviour {
  /** Sent in the request's protocol. "OK" unless given. */
  answer?: string;
  /** The answer ends at the output limit. */
  cut?: boolean;
  /** In place of the protocol's usual reason for ending. */
  reason?: string;
  /** Changes the events of a streamed reply, each of which is the text after "data: ". */
  edit?: (events: string[]) => string[];
  /** Waits this long halfway through the body. */
  pauseMs?: number;
  /** A quarter of the characters unless given; null leaves it out. */
  usage?: { inputTokens: number; outputTokens: number } | null;
  /** From 300 up, an error is sent in place of the answer. */
  status?: number;
  headers?: Record<string, string>;
  /** Replaces the whole body: a string as it is, anything else as JSON. */
  body?: unknown;
  delayMs?: number;
  /** `true` never responds; "body" sends the headers and half of the body. */
  hang?: boolean | "body";
  /** Closes the connection: `true` without a response, "body" after half of the body. */
  drop?: boolean | "body";
}

type Choice = Behaviour | string | undefined;
/** A string is an answer. `index` counts requests from 0. */
export type Behave = (request: ModelRequest, index: number) => Choice | Promise<Choice>;

export interface ModelServer {
  /** The base URL for any provider, with or without "/v1" after it. */
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

const requestBody = z.looseObject({
  model: z.string(),
  system: z.string().optional(),
  messages: z.array(z.object({ role: z.string(), content: z.string() })),
});

async function readRequest(incoming: IncomingMessage): Promise<ModelRequest> {
  const path = incoming.url ?? "";
  if (!/\/(chat\/completions|v1\/messages)$/.test(path)) throw new Error(`no route at ${path}`);
  const body = requestBody.parse(await json(incoming));
  const from = (role: string) => body.messages.find((message) => message.role === role)?.content ?? "";
  const protocol = path.endsWith("/messages") ? "anthropic" : "openai";
  const { headers } = incoming;
  return {
    protocol,
    path,
    headers,
    body,
    model: body.model,
    system: body.system ?? from("system"),
    prompt: from("user"),
  };
}

type Said = Required<Pick<Behaviour, "answer" | "reason" | "usage">> & { model: string };

const halves = (text: string) => [text.slice(0, text.length / 2), text.slice(text.length / 2)] as const;

function inAnthropic({ model, answer, reason, usage }: Said) {
  const counts = usage ? { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens } : undefined;
  const message = { id: "msg_mock", type: "message", role: "assistant", model };
  const events = [
    { type: "message_start", message: { ...message, content: [], usage: counts && { ...counts, output_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "ping" },
    ...halves(answer).map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: reason }, usage: counts && { ...counts, input_tokens: null } },
    { type: "message_stop" },
  ];
  return {
    whole: { ...message, content: [{ type: "text", text: answer }], stop_reason: reason, usage: counts },
    events: events.map((event) => JSON.stringify(event)),
  };
}

function inOpenAi({ model, answer, reason, usage }: Said) {
  const counts = usage ? { prompt_tokens: usage.inputTokens, completion_tokens: usage.outputTokens } : undefined;
  const chunks = [
    ...halves(answer).map((content) => ({ choices: [{ index: 0, delta: { content }, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: reason }] },
    ...(counts ? [{ choices: [], usage: counts }] : []),
  ];
  const choices = [{ index: 0, message: { role: "assistant", content: answer }, finish_reason: reason }];
  return {
    whole: { id: "chatcmpl-mock", object: "chat.completion", model, choices, usage: counts },
    events: [...chunks.map((chunk) => JSON.stringify({ object: "chat.completion.chunk", model, ...chunk })), "[DONE]"],
  };
}

const asJson = (body: unknown) => ({
  type: "application/json",
  text: typeof body === "string" ? body : JSON.stringify(body),
});

function replyBody({ protocol, model, system, prompt, body }: ModelRequest, behaviour: Behaviour) {
  const { answer = "OK", cut = false, status = 200, edit = (events) => events } = behaviour;
  if (behaviour.body !== undefined) return asJson(behaviour.body);
  if (status >= 300) {
    const error = { type: "api_error", message: `the mock answered ${status}` };
    return asJson(protocol === "openai" ? { error } : { type: "error", error });
  }
  const estimate = (text: string) => Math.ceil(text.length / 4);
  const { usage = { inputTokens: estimate(system + prompt), outputTokens: estimate(answer) } } = behaviour;
  const { whole, events } =
    protocol === "openai"
      ? inOpenAi({ model, answer, usage, reason: behaviour.reason ?? (cut ? "length" : "stop") })
      : inAnthropic({ model, answer, usage, reason: behaviour.reason ?? (cut ? "max_tokens" : "end_turn") });
  if (body.stream !== true) return asJson(whole);
  const lines = edit(events).map((data) => `data: ${data}\n\n`);
  return { type: "text/event-stream", text: `: working\n\n${lines.join("")}` };
}

async function respond(response: ServerResponse, request: ModelRequest, behaviour: Behaviour): Promise<void> {
  const { status = 200, headers, delayMs, pauseMs, hang, drop } = behaviour;
  if (delayMs) await sleep(delayMs, undefined, { ref: false });
  if (drop === true) response.destroy();
  if (drop === true || hang === true) return;
  const { type, text } = replyBody(request, behaviour);
  const bytes = Buffer.from(text);
  const half = bytes.length >> 1;
  response.writeHead(status, { "content-type": type, ...headers });
  response.write(bytes.subarray(0, half), () => drop && response.destroy());
  if (pauseMs) await sleep(pauseMs, undefined, { ref: false });
  if (!hang && !drop) response.end(bytes.subarray(half));
}

/** A loopback server that speaks OpenAI's Chat Completions and Anthropic's Messages. */
export async function startModelServer(behave?: Behave): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const request = await readRequest(incoming);
      const index = requests.push(request) - 1;
      const choice = await behave?.(request, index);
      await respond(response, request, typeof choice === "string" ? { answer: choice } : (choice ?? {}));
    } catch (error) {
      response.writeHead(404).end(`the mock could not answer: ${String(error)}`);
    }
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
