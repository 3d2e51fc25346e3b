import { posix } from "node:path";
import { UserError } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import type { Thread } from "@/lib/transcripts/types";
import { parseFields, textOf } from "../bytes";
import { type LogFile, type LogFormat, Reading, unreadableVersion } from "../log";
import { type Fields, fields, text, timeOf } from "../values";
import { type Message, sessionThread } from "./session";

// Before its database, OpenCode kept a file for each session, message and part:
// session/PROJECT/ID.json, message/SESSION/ID.json and part/MESSAGE/ID.json.

const IN_TREE = /^(|.*?\/)(?:session\/(?:message|part)\/.+|(?:session|message|part)\/[^/]+\/[^/]+)\.json$/;
const rootOf = ({ path }: LogFile) => IN_TREE.exec(path)?.[1] ?? null;

async function* threadsIn(root: string | null, files: LogFile[], reading: Reading): AsyncGenerator<Thread> {
  const folders = groupBy(files, ({ path }) => posix.dirname(path.slice(root?.length)));
  const sessions = [...folders].filter(([folder]) => folder.startsWith("session/"));
  if (sessions.some(([folder]) => /^session\/(info$|message\/)/.test(folder)))
    throw unreadableVersion("OpenCode's first storage layout, with session/info");
  if (root === null || sessions.length === 0 || ![...folders.keys()].some((folder) => folder.startsWith("message/")))
    throw new UserError(
      "unreadable",
      "It is only a piece of OpenCode's storage. Import the folder that holds session, message and part.",
    );

  /** In the order of their names, which are ids that ascend with time. */
  async function recordsIn(folder: string): Promise<Fields[]> {
    const records: Fields[] = [];
    for (const file of (folders.get(folder) ?? []).toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
      const record = parseFields(await textOf(file));
      if (record) records.push(record);
      else reading.damaged();
    }
    return records;
  }
  async function* messagesOf(session: Fields): AsyncGenerator<Message> {
    const created = (info: Fields) => timeOf(fields(info.time).created) ?? 0;
    for (const info of (await recordsIn(`message/${text(session.id) ?? ""}`)).sort((a, b) => created(a) - created(b)))
      yield { info, parts: await recordsIn(`part/${text(info.id) ?? ""}`) };
  }

  for (const [folder] of sessions)
    for (const session of await recordsIn(folder)) yield await sessionThread(session, messagesOf(session), reading);
}

export const opencodeStorage: LogFormat = {
  name: "opencode-storage",
  recognises: ({ keys }) =>
    keys.includes("id") &&
    (keys.includes("sessionID")
      ? keys.includes("messageID") || (keys.includes("role") && keys.includes("time"))
      : keys.includes("projectID") && keys.includes("time")),
  logs(recognised, all) {
    const trees = groupBy(all, rootOf);
    return [...groupBy(recognised, rootOf)].map(([root, own]) => {
      const files = root === null ? own : (trees.get(root) ?? own);
      const path = root === null ? (own[0]?.path ?? "") : root.slice(0, -1) || ".";
      return { path, files, threads: (reading) => threadsIn(root, files, reading) };
    });
  },
};
