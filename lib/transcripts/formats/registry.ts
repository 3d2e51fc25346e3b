import { isUserError, UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { contentId } from "@/lib/core/ids";
import { MAX_EVENTS, type Thread } from "../types";
import { atif } from "./atif";
import { headOf } from "./bytes";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { type Log, type LogFile, type LogFormat, Reading } from "./log";
import { opencodeDatabase } from "./opencode/database";
import { opencodeExport } from "./opencode/export";
import { opencodeStorage } from "./opencode/storage";
import { reduced } from "./reduced";

/** In the order in which they are tried. */
const FORMATS: readonly LogFormat[] = [
  reduced,
  claudeCode,
  codex,
  atif,
  opencodeDatabase,
  opencodeExport,
  opencodeStorage,
];

/** Raise it when a release reads logs otherwise, so that files that have not changed are read again. */
const READING_RULES = 1;

export interface FoundLog extends Log {
  format: string;
}

/** Tells by their content which files are agents' logs. A file that cannot be read is left to whoever tries it next. */
export async function findLogs(files: readonly LogFile[]): Promise<FoundLog[]> {
  const formatOf = new Map<LogFile, LogFormat | undefined>();
  for (const file of files) {
    const head = await headOf(file).catch((error: unknown) => {
      if (!isUserError(error)) throw error;
    });
    formatOf.set(file, head ? FORMATS.find((format) => format.recognises(head, file)) : undefined);
  }
  const found: FoundLog[] = [];
  for (const [format, recognised] of groupBy(files, (file) => formatOf.get(file))) {
    if (!format) continue;
    for (const log of await format.logs(recognised, files)) found.push({ ...log, format: format.name });
  }
  return found;
}

/** The same while none of the files is written to, which tells without reading them. Null for an upload. */
export function fingerprintOf(files: readonly (LogFile & { origin?: string })[], keepText: boolean): string | null {
  if (files.some(({ modified }) => modified === undefined)) return null;
  const stamps = files.map(({ origin, path, size, modified }) => [origin ?? path, size, modified]);
  return contentId(JSON.stringify([READING_RULES, keepText, stamps]), 26);
}

/** The log's threads in which something was said. */
export async function* threadsOf(log: Log, reading: Reading): AsyncGenerator<Thread> {
  for await (const thread of log.threads(reading)) {
    if (thread.events.length > MAX_EVENTS)
      throw new UserError(
        "too_large",
        `A transcript in it has more than the limit of ${formatCount(MAX_EVENTS)} events.`,
      );
    if (thread.events.length > 0) yield thread;
  }
}
