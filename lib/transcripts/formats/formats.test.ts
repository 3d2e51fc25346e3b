import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { findFiles } from "@/lib/import/sources";
import { claudeTurn, jsonLines, logFile, opencodeDatabaseAt, opencodeTurn, readLogs } from "./testing";
import { titleOf } from "./values";

const lines = (...logs) => readLogs(logs.map((each, place) => logFile(`${place}.jsonl`, jsonLines(each))));
const documents = (named) =>
  readLogs(Object.entries(named).map(([name, each]) => logFile(name, JSON.stringify(each, null, 2))));
const contexts = ({ transcripts }) =>
  Object.fromEntries(transcripts.map(({ id, calls }) => [id, calls.map(({ context }) => context)]));
const outcomes = ({ transcripts }) => transcripts.flatMap(({ toolCalls }) => toolCalls.map(({ outcome }) => outcome));

describe("Claude Code", () => {
  const turns = (session, ...numbers) => numbers.flatMap((n) => claudeTurn(session, n));

  it("counts a fork, a resumed file and a grown file once, in any order", async () => {
    const origin = turns("z", 1, 2, 9);
    const fork = [
      ...turns("a", 1, 2).map((line) => ({ ...line, forkedFrom: { sessionId: "z" } })),
      ...claudeTurn("a", 3, {}, "fork"),
    ];
    const resumed = [...origin.slice(4), ...claudeTurn("b", 10, {}, "resumed")];
    const logs = [
      origin.slice(0, 6),
      origin,
      fork,
      resumed,
      turns("copy", 1, 2, 9).concat(claudeTurn("copy", 11, {}, "copy")),
    ];
    const forward = await lines(...logs);
    expect(contexts(forward)).toEqual({ z: [1000, 2000, 9000], a: [3000], b: [10_000], copy: [11_000] });
    expect((await lines(...logs.toReversed())).transcripts).toEqual(forward.transcripts);
    expect(forward.transcripts.at(-1)).toMatchObject({
      messages: 6,
      calls: [{ output: 50 }, { output: 50 }, { output: 50 }],
    });
  });

  it("finds a rollback, and still counts what it undid", async () => {
    const [prompt, ...rest] = claudeTurn("s", 3);
    const { transcripts } = await lines([...turns("s", 1, 2), { ...prompt, parentUuid: "main-1-d" }, ...rest]);
    expect(transcripts).toMatchObject([{ rollbacks: [{ callsBefore: 2 }], calls: { length: 3 } }]);
  });

  it("tells failures from stops", async () => {
    const errors = [
      "Exit code 2\nno",
      "<tool_use_error>No such file",
      "Exit code 137\n[Request interrupted by user]",
      "<tool_use_error>Sibling tool call errored",
    ];
    const log = errors.flatMap((content, n) => claudeTurn("s", n + 1, { is_error: true, content }));
    expect(outcomes(await lines([...log, ...claudeTurn("s", 5).slice(0, 3)]))).toEqual([
      "exit",
      "error",
      "stopped",
      "stopped",
      "unanswered",
    ]);
  });

  it("reports unknown and damaged lines, but not a half-written last one", async () => {
    const odd = jsonLines([{ type: "telepathy" }, { type: "telepathy" }, { type: "my SECRET" }]);
    const log = `${jsonLines(turns("s", 1))}${odd}{"SECRET\n\n${jsonLines(turns("s", 2))}{"type":"assist`;
    const read = await readLogs([logFile("any.txt", log)]);
    expect(contexts(read)).toEqual({ s: [1000, 2000] });
    expect(read.notes).toEqual([
      "Left out as being of an unknown kind: telepathy (2), (unnamed) (1).",
      "Left out 1 damaged record, so the counts may be too low.",
    ]);
  });

  it("is known by a first line of any length, in UTF-16 and with CRLF", async () => {
    const [prompt, ...rest] = turns("s", 1);
    const log = jsonLines([{ ...prompt, message: { content: "x".repeat(200_000) } }, ...rest]).replaceAll("\n", "\r\n");
    for (const bytes of [log, `\ufeff${log}`, Buffer.from(`\ufeff${log}`, "utf16le")])
      expect(contexts(await readLogs([logFile("s.jsonl", bytes)]))).toEqual({ s: [1000] });
  });

  it("keeps no text, and on request only the start of a failure", async () => {
    const failed = claudeTurn("s", 2, { is_error: true, content: `SECRET-ERROR${"!".repeat(999)}` });
    const file = logFile("s.jsonl", jsonLines([...claudeTurn("s", 1, { content: "SECRET-RESULT" }), ...failed]));
    expect(JSON.stringify((await readLogs([file])).threads)).not.toMatch(/SECRET|someone/);
    const kept = await readLogs([file], true);
    expect(JSON.stringify(kept.threads).match(/SECRET-\w+/g)).toEqual(["SECRET-INPUT", "SECRET-ERROR"]);
    expect(kept.transcripts[0].toolCalls[1].text.error).toHaveLength(300);
  });
});

it.each([
  ["Fix the cart", "Fix the cart"],
  ["Rotate sk-ant-api03-Zx81kQpLm0 today\nand more", "Rotate … today"],
  ["Set PASSWORD=hunter2 for https://u:p@db", "Set … for …"],
  ["Please look at the  cart, whose total…", null],
])("makes of the title %j: %j", (title, kept) => {
  expect(titleOf(title, "Please look at the cart, whose total is wrong")).toBe(kept);
});

describe("Codex", () => {
  const line = (type, payload) => ({ timestamp: "2026-01-01T00:00:00Z", type, payload });
  const meta = (id, more = {}) => line("session_meta", { id, ...more });
  const prompt = line("event_msg", { type: "user_message", message: "hi" });
  const usage = (input_tokens, total) =>
    line("event_msg", {
      type: "token_count",
      info: { last_token_usage: { input_tokens }, total_token_usage: { input_tokens: total } },
    });
  const tool = (call_id, output) => [
    line("response_item", { type: "function_call", name: "shell", call_id }),
    line("response_item", { type: "function_call_output", call_id, output }),
  ];

  it("counts forks of forks once without turn ids, and keeps apart sessions that only look alike", async () => {
    const first = [prompt, ...tool("1", ""), usage(10, 10)];
    const second = [meta("a"), ...first, prompt, usage(20, 30)];
    const logs = [
      [meta("c", { forked_from_id: "b" }), meta("b", { forked_from_id: "a" }), ...second, prompt, usage(30, 60)],
      [meta("b", { forked_from_id: "a" }), ...second],
      [meta("a"), ...first],
      [meta("d"), ...first],
    ];
    for (const given of [logs, [logs.flat().slice(logs[0].length + logs[1].length), logs[1], logs[0]]])
      expect(contexts(await lines(...given))).toEqual({ a: [10], b: [20], c: [30], d: [10] });
  });

  it("gives a tool call to the call that asked for it, whichever is logged first", async () => {
    const later = [meta("a"), prompt, ...tool("1", ""), usage(10, 10), ...tool("2", ""), usage(20, 30), usage(20, 30)];
    const early = [meta("b"), prompt, usage(10, 10), ...tool("1", ""), usage(20, 30), ...tool("2", ""), usage(30, 60)];
    const { transcripts } = await lines(later, early);
    expect(transcripts.map(({ toolCalls }) => toolCalls.map(({ call }) => call))).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });

  it("reads an outcome from the header alone", async () => {
    const results = {
      ok: "Process exited with code 0\nOutput:\nExit code: 1\naborted",
      exit: '{"output":"","metadata":{"exit_code":2}}',
      error: [{ type: "input_text", text: "Script failed\nOutput:\n" }],
      stopped: 'exec_command failed: Rejected("rejected by user")',
    };
    const log = [meta("a"), ...Object.entries(results).flatMap(([id, output]) => tool(id, output)), usage(1, 1)];
    expect(outcomes(await lines(log))).toEqual(Object.keys(results));
  });

  it("reads a paginated rollout, with its compaction and rollback", async () => {
    const item = (type) => line("event_msg", { type: "item_completed", item: { type } });
    const read = await lines([
      meta("a", { history_mode: "paginated", history_base: { thread_id: "z" } }),
      ...[
        item("UserMessage"),
        usage(99, 99),
        ...tool("1", ""),
        usage(50, 149),
        line("compacted", {}),
        item("ContextCompaction"),
      ],
      ...[usage(0, 149), usage(7, 156), line("event_msg", { type: "thread_rolled_back", num_turns: 1 })],
    ]);
    expect(read.transcripts).toMatchObject([
      { messages: 2, compactions: [{ before: 50, after: 7 }], rollbacks: [{ callsBefore: 2 }] },
    ]);
    expect(read.notes).toEqual([expect.stringContaining("paginated")]);
  });

  it("refuses other versions by name", async () => {
    await expect(lines([meta("a", { history_mode: "sharded" })])).rejects.toThrow(/Codex.*"sharded"/);
    await expect(lines([{ id: "a", timestamp: "", instructions: null }, { record_type: "state" }])).rejects.toThrow(
      /Codex rollout of the first kind/,
    );
  });
});

describe("OpenCode", () => {
  const exported = (id, created, messages, more = {}) => ({ info: { id, time: { created }, ...more }, messages });
  const two = (id) => [...opencodeTurn(id, 10, 900), ...opencodeTurn(id, 20, 1900)];
  function scratch() {
    const folder = mkdtempSync(path.join(os.tmpdir(), "rotmap-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    return folder;
  }

  it("counts a fork's copies once, and keeps a session that only began at the same time", async () => {
    const read = await documents({
      fork: exported("ses_a", 30, [...two("ses_a"), ...opencodeTurn("ses_a", 40, 2900)]),
      origin: exported("ses_b", 5, two("ses_b")),
      other: exported(
        "ses_c",
        6,
        opencodeTurn("ses_c", 10, 400).map((each) => ({ ...each, parts: [] })),
      ),
    });
    expect(contexts(read)).toEqual({ ses_a: [3000], ses_b: [1000, 2000], ses_c: [500] });
    expect(read.transcripts.map(({ messages }) => messages)).toEqual([2, 4, 2]);
  });

  it("keeps what a cleanup deleted after a rollback, and replaces a reply that was under way", async () => {
    const [prompt, reply] = opencodeTurn("ses_a", 40, 2900);
    const cleaned = [...opencodeTurn("ses_a", 10, 900), prompt];
    const read = await documents({
      reverted: exported("ses_a", 5, two("ses_a"), { revert: { messageID: "msg_20" } }),
      running: exported("ses_a", 5, [...cleaned, { info: { role: "assistant", time: { created: 41 } }, parts: [] }]),
      done: exported("ses_a", 5, [...cleaned, reply]),
    });
    expect(contexts(read)).toEqual({ ses_a: [1000, 2000, 3000] });
    expect(read.transcripts).toMatchObject([{ messages: 6, rollbacks: [{ callsBefore: 2 }] }]);
  });

  it("tells failures from stops, and takes pruning for no compaction", async () => {
    const states = [
      { status: "error", error: "File not found" },
      { status: "error", error: "The user rejected permission to use this tool" },
      { status: "completed", metadata: { exit: 1 } },
      { status: "completed", time: { compacted: 9 } },
      { status: "running" },
    ];
    const read = await documents({
      one: exported(
        "ses_a",
        1,
        states.flatMap((state, n) => opencodeTurn("ses_a", 10 * n, 9, state)),
      ),
    });
    expect(outcomes(read)).toEqual(["error", "stopped", "exit", "ok", "unanswered"]);
    expect(read.transcripts[0].compactions).toEqual([]);
  });

  it("says why an export is cut off", async () => {
    const cut = JSON.stringify(exported("ses_a", 1, two("ses_a"))).slice(0, 300);
    await expect(readLogs([logFile("a.json", cut)])).rejects.toThrow(/cut off, as happens through a pipe/);
  });

  it("reads the storage tree as it reads an export", async () => {
    const info = { id: "ses_a", projectID: "p", time: { created: 5 }, title: "Fix the cart" };
    const tree = { "x/storage/session/p/ses_a.json": info };
    for (const message of two("ses_a")) {
      tree[`x/storage/message/ses_a/${message.info.id}.json`] = message.info;
      message.parts.forEach((part, n) => (tree[`x/storage/part/${message.info.id}/prt_${n}.json`] = part));
    }
    const { threads } = await documents(tree);
    expect(threads).toEqual((await documents({ one: { info, messages: two("ses_a") } })).threads);
    expect(threads[0].events).toHaveLength(6);
  });

  it("reads a database in the middle of a write, or a copy of it, and leaves no file behind", async () => {
    const [live, copy] = [scratch(), scratch()];
    const { add, run } = opencodeDatabaseAt(path.join(live, "a b?.db"));
    add("ses_a", two("ses_a"));
    add("ses_b", opencodeTurn("ses_b", 10, 900), "ses_a");
    for (const name of ["a b?.db", "a b?.db-wal"]) copyFileSync(path.join(live, name), path.join(copy, name));
    run("begin immediate");
    add("ses_c", opencodeTurn("ses_c", 50, 900));

    for (const folder of [live, copy]) {
      const before = readdirSync(folder);
      const read = await readLogs(await findFiles([path.join(folder, "a b?.db")]));
      expect(contexts(read)).toEqual({ ses_a: [1000, 2000], ses_b: [1000] });
      expect(read.transcripts[1]).toMatchObject({ parent: "ses_a", project: "shop", title: "Fix the cart" });
      expect(readdirSync(folder)).toEqual(before);
    }
  });

  it("reads version 2 before the tables that linger, and refuses version 3", async () => {
    const location = path.join(scratch(), "opencode.db");
    const { add, run } = opencodeDatabaseAt(location);
    add("ses_a", opencodeTurn("ses_a", 10, 900));
    add("ses_old", opencodeTurn("ses_old", 2, 100));
    run("create table session_v2 as select * from session where id = 'ses_a'");
    run("create table session_message (session_id, type, seq, time_created, data)");
    const tool = { type: "tool", id: "t", name: "shell", state: { status: "error", error: { message: "no" } } };
    const reply = (input, content) => ["assistant", { model: { id: "m2" }, tokens: { input }, content }];
    const rows = [
      ["user", {}],
      reply(1000, [tool]),
      ["compaction", { status: "failed" }],
      ["compaction", { status: "completed", reason: "manual" }],
      ["idle", {}],
      reply(70, []),
    ];
    rows.forEach(([type, data], seq) =>
      run("insert into session_message values ('ses_a', ?, ?, ?, ?)", type, seq, 10 + seq, JSON.stringify(data)),
    );

    const read = await readLogs(await findFiles([location]));
    expect(contexts(read)).toEqual({ ses_a: [1000, 70], ses_old: [200] });
    expect(read.transcripts[0]).toMatchObject({
      model: "m2",
      messages: 4,
      toolCalls: [{ name: "shell", outcome: "error" }],
      compactions: [{ trigger: "manual", before: 1000, after: 70 }],
    });
    run("create table session_v3 (id)");
    await expect(readLogs(await findFiles([location]))).rejects.toThrow(/OpenCode.*session_v3/);
  });
});

describe("ATIF", () => {
  const SESSION = "11111111-2222-3333-4444-555555555555";
  const call = (prompt_tokens, more = {}) => ({ source: "agent", metrics: { prompt_tokens }, ...more });
  const run = (steps, more = {}) => ({
    schema_version: "ATIF-v1.7",
    session_id: SESSION,
    agent: { name: "bot" },
    steps,
    ...more,
  });

  it("joins continuations, and sets subagents apart however they are given", async () => {
    const compaction = { source: "system", extra: { context_management: { type: "compaction" } } };
    const spawn = {
      observation: {
        results: [
          { subagent_trajectory_ref: [{ trajectory_path: "sub/a.json" }, { trajectory_path: "../../elsewhere.json" }] },
        ],
      },
    };
    const read = await documents({
      "t/a.cont-1.json": run([call(900, { is_copied_context: true }), call(40)], {
        continued_trajectory_ref: "b.json",
      }),
      "t/b.json": run([call(900, spawn), call(7, { extra: { is_sidechain: true } }), compaction], {
        continued_trajectory_ref: "a.cont-1.json",
        subagent_trajectories: [run([call(8)])],
      }),
      "t/first.json": run([call(100)], { continued_trajectory_ref: "b.json" }),
      "t/sub/a.json": run([call(9)]),
    });
    const [main, ...subagents] = read.transcripts;
    expect(contexts(read)[SESSION]).toEqual([100, 900, 40]);
    expect(main.compactions).toMatchObject([{ before: 900, after: 40 }]);
    expect(subagents.map(({ parent, calls }) => [parent, calls[0].context]).sort()).toEqual(
      [7, 8, 9].map((size) => [SESSION, size]),
    );
    expect(read.notes).toEqual([expect.stringContaining("not among those given")]);
  });

  it("keeps apart runs whose session id is a placeholder", async () => {
    const read = await documents({
      "1.json": run([call(1)], { session_id: "id" }),
      "2.json": run([call(2)], { session_id: "id" }),
    });
    expect(Object.values(contexts(read)).sort()).toEqual([[1], [2]]);
  });

  it("gives way to the log that it was converted from", async () => {
    const converted = run([call(1000), call(5, { extra: { is_sidechain: true } })], { agent: { name: "claude-code" } });
    const files = [
      logFile("trajectory.json", JSON.stringify(converted)),
      logFile("s.jsonl", jsonLines(claudeTurn(SESSION, 1))),
    ];
    expect(contexts(await readLogs(files))).toEqual({ [SESSION]: [1000] });
  });

  it("refuses another version by name", async () => {
    await expect(documents({ "a.json": run([], { schema_version: "ATIF-v2.0" }) })).rejects.toThrow("ATIF-v2.0");
  });
});
