import { isUserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { type LogFile, Reading } from "@/lib/transcripts/formats/log";
import { reduced } from "@/lib/transcripts/formats/reduced";
import { findLogs, fingerprintOf, type FoundLog, threadsOf } from "@/lib/transcripts/formats/registry";
import type { Thread } from "@/lib/transcripts/types";
import { unpackFiles } from "./formats/containers/unpack";
import type { SourceFile } from "./formats/types";
import { emptyFileReport, type FileReport, type ImportOptions, NO_TRANSCRIPTS } from "./report";

// Agents' logs among a command's files: which they are, and what is said of them. The command does this on its own
// machine too, before it sends anything to a server.

// What agents keep beside their logs holds prompts, results and keys, and some of it would pass for a table of trials.
const AGENT_HOME = /(^|\/)(\.claude|\.codex|\.config\/claude|share\/opencode)\/(?!worktrees?\/)/;
const SIDE_FILES = [
  /(^|\/)(tool-results|tool-output|file-history|shell[-_]snapshots|session-env|paste-cache)\/([^/]+\/)?[^/]+$/,
  /(^|\/)storage\/(project|session_diff|todo)\/[^/]+$/,
  /(^|\/)(history\.jsonl|session_index\.jsonl|sessions-index\.json|auth\.json|\.credentials\.json)$/,
  /(^|\/)(agent-[^/]+\.meta\.json|todos\/[^/]+-agent-[^/]+)$/,
  /\.(db|sqlite)-(shm|wal)$/,
];
/** Harbor keeps all that the agent printed in a trial's `agent` folder. */
const HARBOR_FOLDER = /^(.*\/)?agent\//;

function isSideFile({ path, origin = path, named }: SourceFile, logPaths: Set<string>): boolean {
  if (named) return false;
  if (AGENT_HOME.test(origin)) return true;
  const folder = HARBOR_FOLDER.exec(path)?.[0];
  if (folder !== undefined && logPaths.has(`${folder}trajectory.json`)) return true;
  return logPaths.size > 0 && SIDE_FILES.some((pattern) => pattern.test(path));
}

export interface SortedFiles {
  logs: (FoundLog & { fingerprint: string | null; named: boolean })[];
  /** Of the files that need no reading. */
  reports: FileReport[];
  /** Those that may hold trials, unpacked. */
  others: SourceFile[];
}

export function logReport(path: string, status: FileReport["status"], reason: string | null): FileReport {
  return { ...emptyFileReport(path, status, reason), transcripts: { ...NO_TRANSCRIPTS } };
}

export const repeatReport = (path: string) => logReport(path, "duplicate", "Its transcripts are in the study already.");

/** `known` are the fingerprints of the logs that the study has. */
export async function sortFiles(files: SourceFile[], options: ImportOptions, known: Set<string>): Promise<SortedFiles> {
  const keepText = options.keepText ?? false;
  const isKnown = (fingerprint: string | null) => fingerprint !== null && known.has(fingerprint);
  const unchanged = new Set(known.size > 0 ? files.filter((file) => isKnown(fingerprintOf([file], keepText))) : []);
  const unpacked = await unpackFiles(files.filter((file) => !unchanged.has(file)));

  // A run's own saves hold no log, and `--format` has the last word on a file that is named.
  const candidates = unpacked.filter((file) => !options.continues && !(file.named && options.format !== undefined));
  const named = new Set(unpacked.filter((file) => file.named).map(({ path }) => path));
  const found = (await findLogs(candidates)).map((log) => ({
    ...log,
    // An export may hold trials too, which have their own way of being known.
    fingerprint: log.format === reduced.name ? null : fingerprintOf(log.files, keepText),
    named: named.has(log.path),
  }));

  const taken = new Set<LogFile>(found.flatMap((log) => log.files));
  const rest = unpacked.filter((file) => !taken.has(file));
  const logPaths = new Set(
    [...unchanged, ...found.filter(({ format }) => format !== reduced.name)].map(({ path }) => path),
  );
  const aside = new Set(rest.filter((file) => isSideFile(file, logPaths)));
  const [first] = aside;
  const more = aside.size > 1 ? `, like ${plural(aside.size - 1, "other file")}` : "";
  return {
    logs: found.filter(({ fingerprint }) => !isKnown(fingerprint)),
    reports: [
      ...[...unchanged, ...found.filter(({ fingerprint }) => isKnown(fingerprint))].map(({ path }) =>
        repeatReport(path),
      ),
      ...(first
        ? [emptyFileReport(first.path, "skipped", `kept by an agent beside its logs${more}, and not imported`)]
        : []),
    ],
    others: rest.filter((file) => !aside.has(file)),
  };
}

/** Hands each of a log's threads to `take`, and reports it as imported unless it fails or holds none. */
export async function readLog(
  log: SortedFiles["logs"][number],
  keepText: boolean,
  take: (thread: Thread) => Promise<void>,
) {
  const reading = new Reading(keepText);
  let report = logReport(log.path, log.named ? "failed" : "skipped", "an agent's log with no messages in it");
  try {
    for await (const thread of threadsOf(log, reading)) {
      await take(thread);
      report = { ...report, status: "imported", reason: null };
    }
  } catch (error) {
    if (!isUserError(error) || error.code === "unavailable") throw error;
    report = logReport(log.path, "failed", error.message);
  }
  const format = reading.source?.format ?? log.format;
  return {
    report: { ...report, format, notes: reading.notes() },
    format,
    fingerprint: reading.lacksFiles ? null : (reading.source?.fingerprint ?? log.fingerprint),
    holdsTrials: reading.holdsTrials,
  };
}

export const bytesOf = (files: readonly LogFile[]) => files.reduce((sum, { size }) => sum + size, 0);
