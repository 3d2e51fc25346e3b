import { UserError } from "@/lib/core/errors";
import { parseFields, textOf } from "../bytes";
import { type LogFormat, onePerFile, unreadableVersion } from "../log";
import { fields, isFields, list } from "../values";
import { fromVersion2, sessionThread } from "./session";

/** What `opencode export` prints. */
export const opencodeExport: LogFormat = {
  name: "opencode-export",
  recognises: ({ text, keys }) =>
    (keys[0] === "info" || keys[0] === "messages") &&
    /"sessionID"\s*:|"id"\s*:\s*"ses_/.test(text) &&
    (keys.length === 1 || (keys.includes("info") && keys.includes("messages"))),
  logs: onePerFile(async function* (file, reading) {
    const exported = parseFields(await textOf(file));
    if (!exported)
      throw new UserError(
        "unreadable",
        "It is an OpenCode export that is cut off, as happens through a pipe. Export it again straight to a file, or import opencode.db.",
      );
    if (!Array.isArray(exported.messages)) throw unreadableVersion("an OpenCode export with no list of messages");
    const messages = list(exported.messages).flatMap((message) =>
      isFields(message.info)
        ? { info: message.info, parts: list(message.parts) }
        : (fromVersion2(message, reading) ?? []),
    );
    yield await sessionThread(fields(exported.info), messages, reading);
  }),
};
