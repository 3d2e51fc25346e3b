import { UserError } from "@/lib/core/errors";
import { formatCount, plural } from "@/lib/core/format";
import type { Json } from "@/lib/core/trial";
import type { Thread } from "../types";
import type { Fields } from "./values";

export interface LogFile {
  /** With forward slashes. */
  path: string;
  size: number;
  /** Where its bytes lie as they are, if they do. */
  location?: string;
  /** When it was last written, if it is the user's own file and not an upload. */
  modified?: number;
  open(): AsyncIterable<Uint8Array>;
}

const MOST_KINDS_NAMED = 10;

/** One log as it is being read: what to keep of it, and what to tell the user. */
export class Reading {
  private readonly unknownKinds = new Map<string, number>();
  private readonly remarks = new Set<string>();
  private damagedRecords = 0;
  /** Of a log that was reduced on another machine. */
  source: { format: string; fingerprint: string | null } | null = null;
  /** It is an export, whose trials follow its transcripts. */
  holdsTrials = false;
  /** It refers to a file that was not given, so it is worth reading again though it has not changed. */
  lacksFiles = false;

  constructor(readonly keepText: boolean) {}

  unknown(kind: Json | undefined): void {
    const name = typeof kind === "string" && /^[\w./-]{1,60}$/.test(kind) ? kind : "(unnamed)";
    const listed = this.unknownKinds.has(name) || this.unknownKinds.size < MOST_KINDS_NAMED ? name : "(others)";
    this.unknownKinds.set(listed, (this.unknownKinds.get(listed) ?? 0) + 1);
  }

  damaged(): void {
    this.damagedRecords++;
  }

  remark(sentence: string): void {
    this.remarks.add(sentence);
  }

  notes(): string[] {
    const kinds = [...this.unknownKinds].map(([kind, count]) => `${kind} (${formatCount(count)})`);
    return [
      ...(this.lacksFiles ? ["It refers to a subagent's or a continuation's file that is not among those given."] : []),
      ...(kinds.length > 0 ? [`Left out as being of an unknown kind: ${kinds.join(", ")}.`] : []),
      ...(this.damagedRecords > 0
        ? [`Left out ${plural(this.damagedRecords, "damaged record")}, so the counts may be too low.`]
        : []),
      ...this.remarks,
    ];
  }
}

/** What is imported, and withdrawn, as one: a file, or files that only make sense together. */
export interface Log {
  path: string;
  files: LogFile[];
  /** Throws a `UserError` if it cannot be read. */
  threads(reading: Reading): AsyncIterable<Thread>;
}

/** The start of a file, read once for every format to look at. */
export interface Head {
  text: string;
  /** The keys of the JSON object with which it opens, as far as `text` goes. */
  keys: string[];
  /** Those of its first lines that are JSON objects. */
  records: Fields[];
}

export interface LogFormat {
  name: string;
  recognises(head: Head, file: LogFile): boolean;
  /** Sorts the files that it recognised into logs, which may take others from `all`. */
  logs(recognised: LogFile[], all: readonly LogFile[]): Log[] | Promise<Log[]>;
}

export function onePerFile(read: (file: LogFile, reading: Reading) => AsyncIterable<Thread>): LogFormat["logs"] {
  return (files) =>
    files.map((file) => ({ path: file.path, files: [file], threads: (reading) => read(file, reading) }));
}

export function unreadableVersion(what: string): UserError {
  return new UserError("unreadable", `It is ${what}, which this version of rotmap cannot read.`);
}
