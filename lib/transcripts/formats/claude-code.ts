import { posix } from "node:path";
import type { Json } from "@/lib/core/trial";
import type { CallEvent, Thread, ToolOutcome } from "../types";
import { recordsOf } from "./bytes";
import { type LogFormat, onePerFile, Reading } from "./log";
import {
  contentText,
  type Fields,
  fields,
  isFields,
  keyOf,
  list,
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

const AGENT = "claude-code";

/** Kinds of line that hold nothing that is counted. `progress` repeats what a subagent's own file has. */
const PASSED_OVER = new Set([
  "progress",
  "attachment",
  "file-history-snapshot",
  "queue-operation",
  "permission-mode",
  "last-prompt",
  "agent-name",
  "agent-color",
  "agent-setting",
  "attribution-snapshot",
  "content-replacement",
  "worktree-state",
  "pr-link",
  "mode",
  "tag",
]);

const STOPPED =
  /^(<tool_use_error>)?(Exit code -?\d+\s+)?(The user doesn't want to|\[Request interrupted by user|Sibling tool call errored|Cancelled: parallel tool call|Permission to use|Permission for this)/;

/** Claude Code marks as an error a call that a person stopped, too. */
export function errorOutcome(result: string): ToolOutcome {
  if (STOPPED.test(result)) return "stopped";
  return /^(<tool_use_error>)?Exit code -?\d/.test(result) ? "exit" : "error";
}

interface Strand {
  thread: Thread;
  firstPrompt: string | null;
  /** The lines that a prompt has followed. A second prompt after one of them is a rollback. */
  prompted: Set<string>;
}

/** One file, which can hold several sessions and, in older versions, their subagents. */
class SessionFile {
  private readonly strands = new Map<string, Strand>();
  private readonly strandOfLine = new Map<string, Strand>();
  private readonly calls = new Map<string, CallEvent>();
  private readonly tools = new Map<string, ToolUse>();
  private readonly titles = new Map<string, Json | undefined>();
  private readonly summaries = new Map<string, Json | undefined>();
  private session: string;

  constructor(
    path: string,
    private readonly reading: Reading,
  ) {
    this.session = posix.parse(path).name;
  }

  add(line: Fields): void {
    const uuid = text(line.uuid);
    if (uuid !== null && this.strandOfLine.has(uuid)) return;
    this.session = text(line.sessionId) ?? this.session;
    const strand = this.strandOf(line);
    if (uuid !== null) this.strandOfLine.set(uuid, strand);

    const { type } = line;
    if (type === "assistant") this.addReply(strand, line);
    else if (type === "user") this.addUser(strand, line);
    else if (type === "system") this.addSystem(strand, line);
    else if (type === "ai-title" || type === "custom-title")
      this.titles.set(strand.thread.id, line.aiTitle ?? line.customTitle);
    else if (type === "summary") this.summaries.set(text(line.leafUuid) ?? "", line.summary);
    else if (!PASSED_OVER.has(text(type) ?? "")) this.reading.unknown(type);
  }

  threads(): Thread[] {
    // A summary titles the session that holds its leaf, which is often in another file.
    for (const [leaf, summary] of this.summaries) {
      const id = this.strandOfLine.get(leaf)?.thread.id;
      if (id !== undefined && !this.titles.has(id)) this.titles.set(id, summary);
    }
    return [...this.strands.values()].map(({ thread, firstPrompt }) => ({
      ...thread,
      // A branch is titled with its first prompt, however short.
      title: thread.forkedFrom ? null : titleOf(this.titles.get(thread.id), firstPrompt ?? ""),
      events: thread.events.filter((event) => event.type !== "call" || event.context > 0),
    }));
  }

  private strandOf(line: Fields): Strand {
    const isSubagent = line.isSidechain === true;
    const before = this.strandOfLine.get(text(line.parentUuid ?? line.logicalParentUuid) ?? "");
    if (isSubagent && !text(line.agentId) && before?.thread.parent) return before;

    const id = isSubagent ? `${this.session}.${text(line.agentId) ?? text(line.uuid) ?? "subagent"}` : this.session;
    const strand = this.strands.get(id) ?? {
      thread: newThread(id, AGENT, { parent: isSubagent ? threadId(this.session) : null }),
      firstPrompt: null,
      prompted: new Set(),
    };
    this.strands.set(id, strand);
    const origin = text(fields(line.forkedFrom).sessionId);
    if (origin !== null && !isSubagent) strand.thread.forkedFrom = threadId(origin);
    strand.thread.project ??= projectOf(line.cwd);
    return strand;
  }

  /** The same in a fork, which keeps a line's uuid or names the one that it had. */
  private keyFor(line: Fields, what: Json | undefined): string {
    return keyOf(fields(line.forkedFrom).messageUuid ?? line.uuid ?? [this.session, line.timestamp ?? null], what);
  }

  private addReply({ thread }: Strand, line: Fields): void {
    const message = fields(line.message);
    if (message.model === "<synthetic>") return;
    const at = timeOf(line.timestamp);
    const id = text(message.id) ?? this.keyFor(line, "reply");
    const usage = fields(message.usage);
    const used = {
      context: tokens(usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens),
      cacheRead: tokens(usage.cache_read_input_tokens),
      cacheWrite: tokens(usage.cache_creation_input_tokens),
      output: tokens(usage.output_tokens),
    };
    if (!isFields(message.usage))
      this.reading.remark("Some replies do not state their tokens, and are not counted as calls.");

    const known = this.calls.get(id);
    if (!known) {
      const call: CallEvent = {
        type: "call",
        key: this.keyFor(line, id),
        at,
        model: nameOf(message.model),
        ...used,
        cost: null,
      };
      this.calls.set(id, call);
      thread.events.push(call);
    } else if (used.context > 0) Object.assign(known, used);

    for (const block of list(message.content)) {
      const toolId = text(block.id);
      if (block.type !== "tool_use" || toolId === null || (known && this.tools.has(toolId))) continue;
      const use = new ToolUse(this.reading, this.keyFor(line, toolId), at, block.name, block.input);
      this.tools.set(toolId, use);
      thread.events.push(use.event);
    }
  }

  private addUser(strand: Strand, line: Fields): void {
    const { content } = fields(line.message);
    const results = list(content).filter(({ type }) => type === "tool_result");
    for (const block of results) {
      const result = contentText(block.content);
      this.tools
        .get(text(block.tool_use_id) ?? "")
        ?.answer(block.is_error === true ? errorOutcome(result) : "ok", result);
    }
    if (results.length > 0 || line.isMeta === true || line.isCompactSummary === true) return;

    const { events } = strand.thread;
    const at = timeOf(line.timestamp);
    const prompt = contentText(content);
    const follows = text(line.parentUuid);
    // What Claude Code writes in the user's name is not a prompt that a person went back to change.
    if (!/^(\[Request interrupted|<(local-)?command-)/.test(prompt)) {
      if (follows !== null && strand.prompted.has(follows))
        events.push({ type: "rollback", key: this.keyFor(line, "rollback"), at });
      if (follows !== null) strand.prompted.add(follows);
      strand.firstPrompt ??= prompt;
    }
    events.push({ type: "message", key: this.keyFor(line, "message"), at });
  }

  private addSystem({ thread }: Strand, line: Fields): void {
    if (line.subtype !== "compact_boundary") return;
    const { trigger, preTokens } = fields(line.compactMetadata);
    thread.events.push({
      type: "compaction",
      key: this.keyFor(line, "compaction"),
      at: timeOf(line.timestamp),
      trigger: trigger === "auto" || trigger === "manual" ? trigger : null,
      stated: tokens(preTokens) || null,
    });
  }
}

function isOwnLine(line: Fields): boolean {
  const type = text(line.type) ?? "";
  if (type === "summary") return "leafUuid" in line;
  if (type === "file-history-snapshot") return "messageId" in line;
  if (type === "user" || type === "assistant")
    return isFields(line.message) && ("sessionId" in line || "parentUuid" in line);
  return (
    "sessionId" in line && (PASSED_OVER.has(type) || "parentUuid" in line || "aiTitle" in line || "customTitle" in line)
  );
}

export const claudeCode: LogFormat = {
  name: AGENT,
  recognises: ({ keys, records }) =>
    records.some(isOwnLine) || (keys.includes("parentUuid") && keys.includes("isSidechain")),
  logs: onePerFile(async function* (file, reading) {
    const sessions = new SessionFile(file.path, reading);
    for await (const lines of recordsOf(file, reading)) for (const line of lines) sessions.add(line);
    yield* sessions.threads();
  }),
};
