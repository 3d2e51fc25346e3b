import { UserError } from "@/lib/core/errors";
import type { Json } from "@/lib/core/trial";
import type { CallEvent, Thread, ThreadEvent, ToolEvent, ToolOutcome } from "../types";
import { parseFields, recordsOf } from "./bytes";
import { type LogFile, type LogFormat, onePerFile, Reading, unreadableVersion } from "./log";
import {
  contentText,
  fields,
  type Fields,
  isFields,
  isUuid,
  keyOf,
  nameOf,
  newThread,
  projectOf,
  text,
  threadId,
  timeOf,
  titleOf,
  tokens,
  ToolUse,
} from "./values";

// The kinds of line are those of openai/codex, codex-rs/rollout/src/policy.rs.

const AGENT = "codex";
const TOOL_CALLS = new Set(["function_call", "custom_tool_call", "local_shell_call"]);
const TOOL_RESULTS = new Set(["function_call_output", "custom_tool_call_output", "local_shell_call_output"]);
const OTHER_LINES = /^(world_state|inter_agent_communication(_metadata)?|token_usage_record)$/;
const OTHER_ITEMS =
  /^(message|agent_message|reasoning|(web_search|tool_search|image_generation)_(call|output)|(context_)?compaction(_summary)?|ghost_snapshot)$/;
const OTHER_EVENTS =
  /^(agent_(message|reasoning\w*)|(task|turn)_(complete|aborted)|context_compacted|\w+_(begin|end)|(entered|exited)_review_mode|thread_(goal_updated|settings_applied)|sub_agent_activity|undo_completed|view_image_tool_call|error)$/;
const FAILED =
  /^(apply_patch verification failed|failed to parse function arguments|exec_command failed|write_stdin failed|Script failed)/m;
const HEADER_CHARS = 1000;

/** Only the text tells. What follows the line "Output:" is the command's own, and may say anything. */
function outcomeOf(result: string): ToolOutcome {
  if (result.startsWith("{")) {
    const code = fields(parseFields(result)?.metadata).exit_code;
    return typeof code === "number" && code !== 0 ? "exit" : "ok";
  }
  const [header = ""] = result.slice(0, HEADER_CHARS).split(/^Output:/m, 1);
  if (/rejected by user|^aborted\b/m.test(header)) return "stopped";
  if (/^(Process exited with code|Exit code:) -?[1-9]/m.test(header)) return "exit";
  return FAILED.test(header) ? "error" : "ok";
}

const parentOf = (meta: Fields) =>
  text(fields(fields(fields(meta.source).subagent).thread_spawn).parent_thread_id ?? meta.parent_thread_id);

class Rollout {
  private readonly thread: Thread;
  /** Its own id, and then those of the threads that it replays, the oldest last. */
  private readonly lineage: string[];
  private readonly usages = new Set<string>();
  private readonly tools = new Map<string, ToolUse>();
  private readonly occurrences = new Map<string, number>();
  /** A call's tokens are logged after the tool calls that it asked for, which wait here. */
  private asked: ToolEvent[] = [];
  /** Early versions log the tokens first, as a turn shows by having them before any reply. */
  private order: "undecided" | "reply first" | "tokens first" = "undecided";
  private turn: string | null = null;
  private model: string | null = null;
  private lastUsage = "";
  private firstPrompt: string | null = null;
  private name: Json | undefined;

  constructor(
    private readonly meta: Fields,
    id: string,
    private readonly reading: Reading,
  ) {
    const mode = meta.history_mode ?? "legacy";
    if (mode !== "legacy" && mode !== "paginated")
      throw unreadableVersion(`a Codex rollout in the history mode "${nameOf(mode) ?? ""}"`);
    const origin = text(meta.forked_from_id);
    const parent = parentOf(meta);
    this.lineage = origin === null ? [id] : [id, origin];
    this.thread = newThread(id, AGENT, {
      parent: parent && threadId(parent),
      forkedFrom: origin && threadId(origin),
      project: projectOf(meta.cwd),
      createdAt: timeOf(meta.timestamp),
    });
  }

  /** Whether a further `session_meta` is part of a replay, and not the start of another rollout that was joined on. */
  replays(id: string, meta: Fields): boolean {
    if (!this.lineage.includes(id) && this.thread.events.length > 0) return false;
    for (const older of [id, text(meta.forked_from_id)])
      if (older !== null && !this.lineage.includes(older)) this.lineage.push(older);
    return true;
  }

  add({ type, payload, timestamp }: Fields): void {
    const body = fields(payload);
    if (type === "response_item") this.addItem(body, timestamp);
    else if (type === "event_msg") this.addEvent(body, timestamp);
    else if (type === "turn_context") {
      this.turn = text(body.turn_id) ?? this.turn;
      this.model = nameOf(body.model) ?? this.model;
    } else if (type === "compacted")
      this.push({ type: "compaction", ...this.mark("compaction", timestamp), trigger: null, stated: null });
    else if (!OTHER_LINES.test(text(type) ?? "")) this.reading.unknown(type);
  }

  finish(): Thread {
    const events = [...this.thread.events, ...this.asked];
    return { ...this.thread, title: titleOf(this.name, this.firstPrompt ?? ""), events };
  }

  /** A replay has new times, but the same turn ids. Where there are none, it has the same oldest ancestor. */
  private keyFor(...what: (Json | undefined)[]): string {
    return keyOf(this.turn !== null && isUuid(this.turn) ? null : this.lineage.at(-1), this.turn, ...what);
  }

  /** For an event that has no id. */
  private mark(what: string, timestamp: Json | undefined) {
    const place = this.keyFor(what, this.lastUsage);
    const occurrence = this.occurrences.get(place) ?? 0;
    this.occurrences.set(place, occurrence + 1);
    return { key: keyOf(place, occurrence), at: timeOf(timestamp) };
  }

  private push(event: ThreadEvent): void {
    this.thread.events.push(...this.asked.splice(0), event);
  }

  private addItem(item: Fields, timestamp: Json | undefined): void {
    const type = text(item.type) ?? "";
    const isReply = TOOL_CALLS.has(type) || type === "reasoning" || item.role === "assistant";
    if (isReply && this.order === "undecided") this.order = "reply first";
    const callId = text(item.call_id ?? item.id) ?? "";

    if (TOOL_CALLS.has(type)) {
      const { key, at } = this.mark(`tool ${callId}`, timestamp);
      const name = type === "local_shell_call" ? "local_shell" : item.name;
      const use = new ToolUse(this.reading, key, at, name, item.arguments ?? item.input ?? item.action);
      this.tools.set(callId, use);
      (this.order === "tokens first" ? this.thread.events : this.asked).push(use.event);
    } else if (TOOL_RESULTS.has(type)) {
      const result = contentText(isFields(item.output) ? item.output.content : item.output);
      this.tools.get(callId)?.answer(outcomeOf(result), result);
    } else if (!OTHER_ITEMS.test(type)) this.reading.unknown(`response_item/${type}`);
  }

  private addEvent(event: Fields, timestamp: Json | undefined): void {
    const type = text(event.type) ?? "";
    if (type === "token_count") this.addUsage(fields(event.info), timestamp);
    else if (type === "task_started" || type === "turn_started") this.turn = text(event.turn_id);
    else if (type === "user_message") {
      const prompt = text(event.message) ?? "";
      this.firstPrompt ??= prompt;
      this.order = "undecided";
      this.push({ type: "message", ...this.mark(`message ${prompt.length}`, timestamp) });
    } else if (type === "thread_rolled_back") this.push({ type: "rollback", ...this.mark("rollback", timestamp) });
    else if (type === "thread_name_updated") this.name = event.thread_name;
    else if (type === "item_completed") {
      const item = fields(event.item);
      if (item.type !== "UserMessage" || this.meta.history_mode === "legacy") return;
      this.firstPrompt ??= contentText(item.content);
      this.reading.remark("Its history is paginated, so the number of messages leaves out the user's prompts.");
    } else if (!OTHER_EVENTS.test(type)) this.reading.unknown(`event_msg/${type}`);
  }

  private addUsage(info: Fields, timestamp: Json | undefined): void {
    this.thread.window = tokens(info.model_context_window) || this.thread.window;
    const last = fields(info.last_token_usage);
    const total = fields(info.total_token_usage);
    const context = tokens(last.input_tokens);
    const usage = [total, last]
      .map((each) => `${tokens(each.input_tokens)} ${tokens(each.output_tokens)} ${tokens(each.total_tokens)}`)
      .join();
    if (context === 0 || this.usages.has(usage)) return;
    this.usages.add(usage);
    // A paginated fork replays nothing, but opens by repeating the last usage of the thread that it builds on.
    if (isFields(this.meta.history_base) && this.order === "undecided" && this.usages.size === 1) return;

    if (this.order === "undecided") this.order = "tokens first";
    this.lastUsage = usage;
    const call: CallEvent = {
      type: "call",
      key: this.keyFor(usage),
      at: timeOf(timestamp),
      model: this.model,
      context,
      cacheRead: tokens(last.cached_input_tokens),
      cacheWrite: 0,
      output: tokens(last.output_tokens),
      cost: null,
    };
    this.thread.events.push(call, ...this.asked.splice(0));
  }
}

const isOwnLine = ({ type, payload }: Fields) =>
  isFields(payload) && (type === "session_meta" || type === "response_item" || type === "event_msg");
/** Before `session_meta`, a rollout opened with a bare header, and logged no tokens. */
const isFirstVersion = (records: Fields[]) =>
  records.some((line) => line.record_type === "state") ||
  records
    .slice(0, 1)
    .some((line) => ["id", "timestamp", "instructions"].every((key) => key in line) && Object.keys(line).length <= 4);
const isCompressed = ({ path }: LogFile) => /(^|\/)rollout-[^/]*\.jsonl\.zst$/.test(path);

async function* read(file: LogFile, reading: Reading): AsyncGenerator<Thread> {
  if (isCompressed(file))
    throw new UserError("unreadable", "It is a compressed Codex rollout. Unpack it with `zstd -d`.");
  let rollout: Rollout | undefined;
  for await (const lines of recordsOf(file, reading)) {
    if (!rollout && isFirstVersion(lines))
      throw unreadableVersion("a Codex rollout of the first kind, with no session_meta and no token counts");
    for (const line of lines) {
      const meta = fields(line.payload);
      const id = line.type === "session_meta" ? text(meta.id) : null;
      if (id === null) {
        if (rollout) rollout.add(line);
        else if (isOwnLine(line))
          throw new UserError("unreadable", "It is a Codex rollout that lacks its first line, the session_meta.");
        else reading.unknown(line.type);
      } else if (!rollout?.replays(id, meta)) {
        if (rollout) yield rollout.finish();
        rollout = new Rollout(meta, id, reading);
      }
    }
  }
  if (rollout) yield rollout.finish();
}

export const codex: LogFormat = {
  name: AGENT,
  recognises: ({ text, keys, records }, file) =>
    records.some(isOwnLine) ||
    (keys.includes("payload") && /"type":\s*"session_meta"/.test(text)) ||
    isFirstVersion(records) ||
    isCompressed(file),
  logs: onePerFile(read),
};
