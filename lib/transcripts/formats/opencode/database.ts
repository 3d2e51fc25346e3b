import { setImmediate } from "node:timers/promises";
import { isUserError, messageOf, UserError } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import type { Thread } from "@/lib/transcripts/types";
import { parseFields } from "../bytes";
import { type Log, type LogFile, type LogFormat, Reading, unreadableVersion } from "../log";
import { type Fields, text } from "../values";
import { fromVersion2, type Message, sessionThread } from "./session";
import { openSnapshot, type Snapshot, writeAheadLog } from "./sqlite";

const KNOWN_TABLES = ["session", "session_v2"];

const tablesOf = (database: Snapshot) =>
  [...database.rows("select name from sqlite_master where type = 'table'")].flatMap(({ name }) => text(name) ?? []);

function isOpenCode(tables: string[], { path }: LogFile): boolean {
  const has = (...names: string[]) => names.every((name) => tables.includes(name));
  return has("session", "message", "part") || has("session_message") || /(^|\/)opencode[^/]*\.db$/.test(path);
}

function sessionOf(row: Fields): Fields {
  return {
    id: row.id,
    parentID: row.parent_id,
    fork: { sessionID: row.fork_session_id ?? null },
    title: row.title,
    directory: row.directory,
    revert: text(row.revert) === null ? null : { messageID: parseFields(text(row.revert) ?? "")?.messageID ?? null },
    time: { created: row.time_created ?? null },
  };
}

function dataOf(row: Fields, reading: Reading): Fields | null {
  const data = parseFields(text(row.data) ?? "");
  if (!data) reading.damaged();
  return data && { time: { created: row.time_created ?? null }, ...data };
}

function* version1(database: Snapshot, session: string, reading: Reading): Generator<Message> {
  // By session and not by message, so that a copy without its indexes is not scanned once for each message.
  const parts = groupBy(
    database.rows("select message_id, data from part where session_id = ? order by id", session),
    (row) => row.message_id,
  );
  for (const row of database.rows("select * from message where session_id = ? order by time_created, id", session)) {
    const info = dataOf(row, reading);
    if (info)
      yield {
        info,
        parts: (parts.get(row.id) ?? []).map((part) => dataOf(part, reading)).filter((part) => part !== null),
      };
  }
}

function* version2(database: Snapshot, session: string, reading: Reading): Generator<Message> {
  for (const row of database.rows("select * from session_message where session_id = ? order by seq", session)) {
    const data = dataOf(row, reading);
    const message = data && fromVersion2({ ...data, type: row.type }, reading);
    if (message) yield message;
  }
}

/** After an upgrade the old tables linger, and a session can be in both. Its newer form is read. */
async function* sessionsIn(database: Snapshot, reading: Reading): AsyncGenerator<Thread> {
  const tables = tablesOf(database);
  const newer = tables.find((name) => /^session(_message)?_v\d+$/.test(name) && !KNOWN_TABLES.includes(name));
  if (newer) throw unreadableVersion(`an OpenCode database with the table ${newer}`);
  const sessionsWith = (table: string) =>
    new Set(
      tables.includes(table)
        ? [...database.rows(`select distinct session_id from ${table}`)].map((row) => row.session_id)
        : [],
    );
  if (
    !KNOWN_TABLES.some((name) => tables.includes(name)) ||
    !(tables.includes("message") || tables.includes("session_message"))
  )
    throw unreadableVersion("an OpenCode database with neither the tables of version 1 nor those of version 2");

  const inVersion1 = sessionsWith("message");
  const inVersion2 = sessionsWith("session_message");
  const done = new Set<string>();
  for (const table of KNOWN_TABLES.filter((name) => tables.includes(name)).reverse()) {
    for (const row of [...database.rows(`select * from ${table} order by time_created, id`)]) {
      const id = text(row.id) ?? "";
      const isNewer = inVersion2.has(id) && (table === "session_v2" || !inVersion1.has(id));
      if (done.has(id) || !(isNewer || inVersion1.has(id))) continue;
      done.add(id);
      yield await sessionThread(sessionOf(row), (isNewer ? version2 : version1)(database, id, reading), reading);
      // SQLite is read synchronously, and a server has other requests to answer.
      await setImmediate();
    }
  }
}

async function* read(file: LogFile, log: LogFile | undefined, reading: Reading): AsyncGenerator<Thread> {
  if (!log && file.modified === undefined)
    reading.remark("It came without its -wal file. If OpenCode was running, the latest messages are in that file.");
  let database: Snapshot | undefined;
  try {
    database = await openSnapshot(file, log);
    yield* sessionsIn(database, reading);
    await database.verify();
  } catch (error) {
    if (isUserError(error)) throw error;
    throw new UserError(
      "unreadable",
      `The OpenCode database is damaged, or of a version that cannot be read (${messageOf(error)}).`,
    );
  } finally {
    await database?.close();
  }
}

async function tablesIn(file: LogFile, log: LogFile | undefined): Promise<string[]> {
  const database = await openSnapshot(file, log);
  try {
    return tablesOf(database);
  } finally {
    await database.close();
  }
}

export const opencodeDatabase: LogFormat = {
  name: "opencode-database",
  recognises: ({ text }) => text.startsWith("SQLite format 3\0"),
  async logs(recognised, all) {
    const logs: Log[] = [];
    for (const file of recognised) {
      const log = await writeAheadLog(file, all);
      if (!isOpenCode(await tablesIn(file, log).catch(() => []), file)) continue;
      logs.push({ path: file.path, files: log ? [file, log] : [file], threads: (reading) => read(file, log, reading) });
    }
    return logs;
  },
};
