import { Readable } from "node:stream";
import Sqlite from "libsql";
import { countOnce } from "../count-once";
import { transcriptOf } from "../transcript";
import { type Thread, threadSchema } from "../types";
import { type LogFile, Reading } from "./log";
import { findLogs, threadsOf } from "./registry";

// Logs as the agents write them, for tests.

export const jsonLines = (lines: readonly unknown[]) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");

export function logFile(path: string, content: string | Buffer): LogFile {
  const bytes = Buffer.from(content);
  return { path, size: bytes.length, open: () => Readable.from([bytes]) };
}

/** What a study would count of these files, with the notes on them. */
export async function readLogs(files: LogFile[], keepText = false) {
  const threads: Thread[] = [];
  const notes: string[] = [];
  for (const log of await findLogs(files)) {
    const reading = new Reading(keepText);
    for await (const thread of threadsOf(log, reading)) threads.push(threadSchema.parse(thread));
    notes.push(...reading.notes());
  }
  const transcripts = countOnce(threads).map(transcriptOf);
  return { threads, notes, transcripts: transcripts.sort((a, b) => (a.id < b.id ? -1 : 1)) };
}

const START = Date.UTC(2026, 0, 1);

/** Turn `n` of a Claude Code session: a prompt, a call of 1,000 n tokens in two lines, and a command's result. */
export function claudeTurn(sessionId: string, n: number, result: object = { content: "done" }, line = "main") {
  const common = {
    sessionId,
    isSidechain: false,
    cwd: "/home/someone/shop",
    timestamp: new Date(START + n * 1000).toISOString(),
  };
  const uuid = (part: string) => `${line}-${n}-${part}`;
  const usage = (output_tokens: number) => ({
    input_tokens: 10,
    cache_read_input_tokens: 1000 * n - 10,
    output_tokens,
  });
  const reply = (block: object, output: number) => ({
    id: uuid("reply"),
    model: "m",
    content: [block],
    usage: usage(output),
  });
  const use = { type: "tool_use", id: uuid("use"), name: "Bash", input: { command: "echo SECRET-INPUT" } };
  const content = [{ type: "tool_result", tool_use_id: use.id, ...result }];
  return [
    {
      parentUuid: `${line}-${n - 1}-d`,
      ...common,
      type: "user",
      uuid: uuid("a"),
      message: { content: "SECRET-PROMPT" },
    },
    {
      parentUuid: uuid("a"),
      ...common,
      type: "assistant",
      uuid: uuid("b"),
      message: reply({ type: "text", text: "SECRET-REPLY" }, 1),
    },
    { parentUuid: uuid("b"), ...common, type: "assistant", uuid: uuid("c"), message: reply(use, 50) },
    { parentUuid: uuid("c"), ...common, type: "user", uuid: uuid("d"), message: { content } },
  ];
}

/** A prompt at `time` and a reply with one tool call, as in an OpenCode export. */
export function opencodeTurn(
  sessionID: string,
  time: number,
  input: number,
  state: object = { status: "completed", output: "ok" },
) {
  const tokens = { input, output: 5, reasoning: 1, cache: { read: 100, write: 0 } };
  const info = (role: string, created: number) => ({
    id: `msg_${sessionID}_${created}`,
    sessionID,
    role,
    time: { created, completed: created },
  });
  return [
    { info: info("user", time), parts: [{ type: "text", text: "SECRET-PROMPT" }] },
    {
      info: { ...info("assistant", time + 1), modelID: "m", tokens },
      parts: [
        { type: "tool", tool: "bash", callID: `call_${time}`, state },
        { type: "step-finish", tokens, cost: 0.5 },
      ],
    },
  ];
}

/** A database in write-ahead mode that stays open, as OpenCode's does, with nothing yet moved out of its log. */
export function opencodeDatabaseAt(location: string) {
  const database = new Sqlite(location);
  database.exec(`
    pragma journal_mode = wal; pragma wal_autocheckpoint = 0;
    create table session (id text primary key, parent_id text, directory text, title text, revert text, time_created integer);
    create table message (id text primary key, session_id text, time_created integer, data text);
    create table part (id text primary key, message_id text, session_id text, data text)`);
  const run = (sql: string, ...values: (string | number | null)[]) => database.prepare(sql).run(values);
  function add(id: string, messages: ReturnType<typeof opencodeTurn>, parent: string | null = null): void {
    run(
      "insert or ignore into session values (?, ?, '/work/shop', 'Fix the cart', null, ?)",
      id,
      parent,
      messages[0]?.info.time.created ?? 0,
    );
    for (const { info, parts } of messages) {
      run("insert into message values (?, ?, ?, ?)", info.id, id, info.time.created, JSON.stringify(info));
      for (const [place, part] of parts.entries())
        run("insert into part values (?, ?, ?, ?)", `${info.id}_${place}`, info.id, id, JSON.stringify(part));
    }
  }
  return { run, add };
}
