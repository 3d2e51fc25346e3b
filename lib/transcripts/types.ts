import { z } from "zod";

export const TOOL_OUTCOMES = ["ok", "error", "exit", "stopped", "unanswered", "unknown"] as const;
/** `exit`: a command's status was not zero. `stopped`: by a person. `unknown`: the log does not mark failures. */
export type ToolOutcome = (typeof TOOL_OUTCOMES)[number];

export const isFailure = (outcome: ToolOutcome) => outcome === "error" || outcome === "exit";

export const MAX_NAME = 100;
export const MAX_TITLE = 100;
export const MAX_KEPT_TEXT = 300;
export const MAX_EVENTS = 500_000;
export const MAX_TOKENS = 1e9;
export const MAX_COST = 1e5;
/** The start of the year 3000. */
export const MAX_TIME = 32_503_680_000_000;
/** Safe in a link. */
export const THREAD_ID = /^[A-Za-z0-9][\w.-]{0,159}$/;

const id = z.string().regex(THREAD_ID);
const name = z.string().min(1).max(MAX_NAME);
const amount = z.int().min(0).max(MAX_TOKENS);
const keptText = z.string().max(MAX_KEPT_TEXT);
const time = z.int().min(0).max(MAX_TIME).nullable();

const anyEvent = {
  /** The same wherever a fork or a resumed file repeats the event, and unlike any other event's in the study. */
  key: z.string().regex(/^[\w-]{1,24}$/),
  /** In milliseconds since 1970. */
  at: time,
};

/** A message that is no model call: a person's prompt, or a reply whose context was not logged. */
const messageEvent = z.strictObject({
  type: z.literal("message"),
  ...anyEvent,
  /** It is a further part of the reply to the call before. */
  sameCall: z.literal(true).optional(),
  /** It was still being written, and a later copy of the thread has what became of it. */
  unfinished: z.literal(true).optional(),
});

const callEvent = z.strictObject({
  type: z.literal("call"),
  ...anyEvent,
  model: name.nullable(),
  /** The prompt's tokens, of which some were read from a cache and some written to one. */
  context: amount.min(1),
  cacheRead: amount,
  cacheWrite: amount,
  output: amount,
  /** In dollars, if the log says. */
  cost: z.number().min(0).max(MAX_COST).nullable(),
  /** It belongs to the same message as the call before. */
  continues: z.literal(true).optional(),
});

/** Follows the call that asked for it. */
const toolEvent = z.strictObject({
  type: z.literal("tool"),
  ...anyEvent,
  name,
  outcome: z.enum(TOOL_OUTCOMES),
  /** The length of its result, in characters. */
  size: amount,
  /** Only of a failure, and only under `--keep-text`. */
  text: z.strictObject({ input: keptText, error: keptText }).optional(),
});

const compactionEvent = z.strictObject({
  type: z.literal("compaction"),
  ...anyEvent,
  trigger: z.enum(["auto", "manual"]).nullable(),
  /** The tokens before it, if the log says. */
  stated: amount.nullable(),
});

const rollbackEvent = z.strictObject({ type: z.literal("rollback"), ...anyEvent });

const eventSchema = z.discriminatedUnion("type", [messageEvent, callEvent, toolEvent, compactionEvent, rollbackEvent]);
export type ThreadEvent = z.infer<typeof eventSchema>;
export type CallEvent = z.infer<typeof callEvent>;
export type ToolEvent = z.infer<typeof toolEvent>;
export type Trigger = z.infer<typeof compactionEvent>["trigger"];

/** One conversation as one file holds it. This is all that is kept of a log, and all that is sent to a server. */
export const threadSchema = z.strictObject({
  id,
  agent: name,
  /** The thread that started this subagent, which the study may lack. */
  parent: id.nullable(),
  /** The thread whose events this one begins by repeating, if the log says. */
  forkedFrom: id.nullable(),
  title: z.string().min(1).max(MAX_TITLE).nullable(),
  project: name.nullable(),
  /** The model's context window, if the log says. */
  window: amount.min(1).nullable(),
  createdAt: time,
  simulated: z.boolean(),
  /** Another tool made it from the agent's own log, to which it gives way. */
  converted: z.literal(true).optional(),
  events: z.array(eventSchema).max(MAX_EVENTS),
});
export type Thread = z.infer<typeof threadSchema>;

/** Every key that a thread has at any depth. */
export const THREAD_KEYS = [
  ...new Set(
    [threadSchema, ...eventSchema.options, toolEvent.shape.text.unwrap()].flatMap(({ shape }) => Object.keys(shape)),
  ),
];

export type Call = Omit<CallEvent, "type" | "key" | "continues">;

export interface ToolCall extends Omit<ToolEvent, "type" | "key"> {
  /** Its call's place in `calls`, from 0. Null where the reply that asked for it logged no context. */
  call: number | null;
}

export interface Compaction {
  at: number | null;
  trigger: Trigger;
  /** As the log states it, or else the context of the call before. */
  before: number | null;
  /** The next call's context. */
  after: number | null;
  callsBefore: number;
  toolCallsBefore: number;
  messagesBefore: number;
}

export interface Rollback {
  at: number | null;
  callsBefore: number;
  toolCallsBefore: number;
}

/** A thread as the study counts it: all its files together, without what it repeats of another thread. */
export interface Transcript extends Omit<Thread, "events" | "createdAt"> {
  /** That of most of its calls. */
  model: string | null;
  startedAt: number | null;
  endedAt: number | null;
  messages: number;
  calls: Call[];
  toolCalls: ToolCall[];
  compactions: Compaction[];
  rollbacks: Rollback[];
}
