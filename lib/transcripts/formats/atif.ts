import { posix } from "node:path";
import { UserError } from "@/lib/core/errors";
import type { CallEvent, Thread, ThreadEvent, ToolEvent } from "../types";
import { parseFields, textOf } from "./bytes";
import { errorOutcome } from "./claude-code";
import { type Log, type LogFile, type LogFormat, Reading, unreadableVersion } from "./log";
import {
  contentText,
  dollars,
  type Fields,
  fields,
  isUuid,
  keyOf,
  list,
  nameOf,
  newThread,
  projectOf,
  text,
  threadId,
  timeOf,
  tokens,
  ToolUse,
} from "./values";

// Harbor's Agent Trajectory Interchange Format. A run is one document, or several that refer to each other by path.

/** Agents whose own logs Harbor converts, and keeps beside the result under the same session id. */
const CONVERTED = ["claude-code", "codex", "opencode"];
const REFERENCE = /"(?:trajectory_path|continued_trajectory_ref)"\s*:\s*"([^"\\]+)"/g;

const beside = (path: string, reference: string) => posix.join(posix.dirname(path), reference);

function isCompaction(step: Fields): boolean {
  const managed = fields(fields(step.extra).context_management).type === "compaction";
  return managed || contentText(step.message).startsWith("Performed context summarization");
}

/** A session id can be shared by a run's subagents, or be a placeholder, so a document is known by its start too. */
function identityOf({ session_id, trajectory_id, agent, steps }: Fields): string {
  const own = list(steps).filter((step) => step.is_copied_context !== true);
  const opening = own.slice(0, own.findIndex(({ source }) => source === "agent") + 1);
  const seen = opening.map(({ timestamp, message, metrics }) =>
    keyOf(timestamp, message, fields(metrics).prompt_tokens),
  );
  return keyOf(session_id, trajectory_id, fields(agent).name, seen);
}

function toolsOf(step: Fields, key: string, marksFailures: boolean, reading: Reading): ToolEvent[] {
  const calls = list(step.tool_calls);
  const results = list(fields(step.observation).results);
  const unclaimed = results.filter((result) => !text(result.source_call_id));
  return calls.map((call, place) => {
    const use = new ToolUse(reading, keyOf(key, place), timeOf(step.timestamp), call.function_name, call.arguments);
    const found = results.find((result) => result.source_call_id === call.tool_call_id) ?? unclaimed[place];
    // Terminus gives one result for all the calls of a step.
    if (!found) return unclaimed.length > 0 ? use.answer("unknown", "") : use.event;
    const result = contentText(found.content);
    const flag =
      fields(found.extra).tool_result_is_error ?? (calls.length === 1 && fields(step.extra).tool_result_is_error);
    if (flag === true || result.trimEnd().endsWith("[error] tool reported failure"))
      return use.answer(errorOutcome(result), result);
    return use.answer(marksFailures ? "ok" : "unknown", result);
  });
}

function eventsOf(step: Fields, document: Fields, identity: string, reading: Reading): ThreadEvent[] {
  const agent = fields(document.agent);
  const metrics = fields(step.metrics);
  const key = keyOf(identity, step.step_id, step.timestamp, metrics.prompt_tokens);
  const at = timeOf(step.timestamp);
  if (step.source === "system")
    return isCompaction(step) ? [{ type: "compaction", key, at, trigger: null, stated: null }] : [];
  if (step.source === "user") return [{ type: "message", key, at }];
  if (step.source !== "agent") {
    reading.unknown(step.source);
    return [];
  }

  const isClaudeCode = agent.name === "claude-code";
  const tools = toolsOf(step, key, isClaudeCode || "tool_result_is_error" in fields(step.extra), reading);
  const context = tokens(metrics.prompt_tokens);
  // Harbor makes a step of each block of Claude Code's reply, and gives the tokens to the first.
  if (context === 0) return [{ type: "message", key, at, ...(isClaudeCode && { sameCall: true }) }, ...tools];
  const call: CallEvent = {
    type: "call",
    key,
    at,
    model: nameOf(step.model_name) ?? nameOf(agent.model_name),
    context,
    cacheRead: tokens(metrics.cached_tokens),
    cacheWrite: tokens(fields(metrics.extra).cache_creation_input_tokens),
    output: tokens(metrics.completion_tokens),
    cost: dollars(metrics.cost_usd),
  };
  return [call, ...tools];
}

function threadFor(document: Fields, parent: Thread | null): Thread {
  const agent = fields(document.agent);
  const extra = fields(agent.extra);
  const session = text(document.session_id) ?? text(document.trajectory_id) ?? "atif";
  const parentSession = text(extra.parent_session_id);
  const parentId = parent?.id ?? (parentSession && threadId(parentSession));
  const isRun =
    parentId === null &&
    (isUuid(session) || session.startsWith("ses_")) &&
    (document.trajectory_id ?? session) === session;
  const name = parent?.agent ?? nameOf(agent.name) ?? "atif";
  return newThread(isRun ? session : `${session}.${identityOf(document)}`, name, {
    parent: parentId,
    project: parent?.project ?? projectOf(Array.isArray(extra.cwds) ? extra.cwds[0] : extra.cwd),
    ...(CONVERTED.includes(name) && { converted: true }),
  });
}

const MAX_DEPTH = 50;

/** Reads the files of one run, each once, and never one that the user did not name. */
class Run {
  private readonly unread: Map<string, LogFile>;

  constructor(
    private readonly files: LogFile[],
    private readonly reading: Reading,
  ) {
    this.unread = new Map(files.map((file) => [posix.normalize(file.path), file]));
  }

  async *threads(): AsyncGenerator<Thread> {
    for (const path of this.unread.keys()) {
      const document = await this.load(path);
      if (document) yield* this.threadsOf(document, path, null, 0);
    }
  }

  private async load(path: string): Promise<Fields | null> {
    const file = this.unread.get(path);
    if (!file) {
      if (!this.files.some((each) => posix.normalize(each.path) === path)) this.reading.lacksFiles = true;
      return null;
    }
    this.unread.delete(path);
    const document = parseFields(await textOf(file));
    if (!document)
      throw new UserError(
        "unreadable",
        `The ATIF trajectory ${posix.basename(path)} is cut off, or is not valid JSON.`,
      );
    const version = nameOf(document.schema_version) ?? "with no version";
    if (!/^ATIF-v1\.\d+$/.test(version) || !Array.isArray(document.steps))
      throw unreadableVersion(`a trajectory ${version.startsWith("ATIF") ? "in " : ""}${version}`);
    return document;
  }

  private async *threadsOf(
    first: Fields,
    firstPath: string,
    parent: Thread | null,
    depth: number,
  ): AsyncGenerator<Thread> {
    if (depth > MAX_DEPTH) throw new UserError("unreadable", `Its subagents are nested more than ${MAX_DEPTH} deep.`);
    const thread = threadFor(first, parent);
    const sidechains = new Map<string, Thread>();
    function sidechain(name: string): Thread {
      const found = sidechains.get(name) ?? {
        ...thread,
        id: threadId(`${thread.id}.${name}`),
        parent: thread.id,
        events: [],
      };
      sidechains.set(name, found);
      return found;
    }

    let path = firstPath;
    for (let document: Fields | null = first; document;) {
      const identity = identityOf(document);
      for (const [place, step] of list(document.steps).entries()) {
        if (step.is_copied_context === true) continue;
        const extra = fields(step.extra);
        const owner = extra.is_sidechain === true && !parent ? sidechain(text(extra.agent_id) ?? "sidechain") : thread;
        owner.events.push(...eventsOf({ step_id: place, ...step }, document, identity, this.reading));

        for (const reference of list(fields(step.observation).results).flatMap((result) =>
          list(result.subagent_trajectory_ref),
        )) {
          const target = text(reference.trajectory_path);
          const subagent = target === null ? null : await this.load(beside(path, target));
          if (target !== null && subagent) yield* this.threadsOf(subagent, beside(path, target), thread, depth + 1);
        }
      }
      for (const embedded of list(document.subagent_trajectories))
        yield* this.threadsOf(embedded, path, thread, depth + 1);
      const next = text(document.continued_trajectory_ref);
      if (next === null) break;
      path = beside(path, next);
      document = await this.load(path);
    }

    if (!thread.events.some(({ type }) => type === "call"))
      this.reading.remark("It states no tokens, so the size of its context is unknown.");
    if (thread.events.some((event) => event.type === "tool" && event.outcome === "unknown"))
      this.reading.remark("It does not say which tool calls failed, so they stay out of the failure rates.");
    yield thread;
    yield* sidechains.values();
  }
}

/** Each file that no other refers to, with all that it leads to. */
async function runsOf(files: LogFile[]): Promise<Log[]> {
  const byPath = new Map(files.map((file) => [posix.normalize(file.path), file]));
  const references = new Map<LogFile, LogFile[]>();
  for (const file of files.length > 1 ? files : []) {
    // A file that cannot be read says so when it is imported.
    const found = [...(await textOf(file).catch(() => "")).matchAll(REFERENCE)];
    references.set(
      file,
      found.flatMap(([, target = ""]) => byPath.get(beside(file.path, target)) ?? []),
    );
  }

  const referred = new Set([...references.values()].flat());
  const taken = new Set<LogFile>();
  return [...files.filter((file) => !referred.has(file)), ...referred].flatMap((root) => {
    if (taken.has(root)) return [];
    const reached = new Set([root]);
    for (const file of reached) {
      taken.add(file);
      for (const next of references.get(file) ?? []) reached.add(next);
    }
    const members = [...reached];
    return { path: root.path, files: members, threads: (reading: Reading) => new Run(members, reading).threads() };
  });
}

export const atif: LogFormat = {
  name: "atif",
  recognises: ({ text, keys }, { path }) =>
    (keys.includes("schema_version") && /"schema_version"\s*:\s*"ATIF/.test(text)) ||
    ((keys.includes("steps") || keys.includes("agent")) && /(^|\/)trajectory\.[^/]*json$/.test(path)),
  logs: runsOf,
};
