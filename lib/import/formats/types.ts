import type { OwnFactor } from "@/lib/core/factors";
import type { History } from "@/lib/core/flag";
import type { Trial } from "@/lib/core/trial";
import type { Note, Question } from "./question";
import type { Sample } from "./sample";

/** A file to import. It can be opened any number of times. */
export interface SourceFile {
  /** With forward slashes, as the user would name it: a folder's files start with the folder's name. */
  path: string;
  /** Its path with every folder above it that is known, for formats that keep a factor there. Defaults to `path`. */
  origin?: string;
  /** All the files of the same import, itself among them, for formats that keep a factor in a companion file. */
  neighbours?: readonly SourceFile[];
  /** The name that goes into ids, where it is not the base name of `path`. */
  name?: string;
  /** The user named this file itself, not a folder that holds it. */
  named: boolean;
  size: number;
  /** Where its bytes lie as they are, if they do. */
  location?: string;
  /** When it was last written, if it is the user's own file and not an upload. */
  modified?: number;
  open(): AsyncIterable<Uint8Array>;
}

export interface ReadOptions {
  /** A format's name, in place of detection. */
  format?: string;
  /** Field to the column that holds it. */
  map: Record<string, string>;
  /** Field to the value that every row gets. */
  set: Record<string, string>;
  /** Where it is given, no outcome rests on a score's scale, so an uncertain scale is not asked about. */
  passMark?: number | null;
  /** The scales on which the study's trials are graded, such as "1-10". */
  scales?: string[];
  /** The probes that the study has chosen a scorer for. */
  chosenProbes?: string[];
  /** The columns that the study's own factors are read from, and the variants that it has. */
  factorColumns?: string[];
  variants?: string[];
}

export interface Carried {
  /** Texts that contexts are rebuilt from, which the study keeps apart from the trial. */
  texts?: string[];
}

/** A row with a `history` is restored with it, and is not scored again. */
export type Row = ({ line: number; trial: Trial; history?: History } & Carried) | { line: number; problem: string };

/** How a file is read, for a person to check and correct. */
export interface Layout {
  /** What `--map` can name in this file, as dotted paths. */
  columns?: string[];
  /** For each field that is read, its column, or else words in brackets, such as "(the folder's name)". */
  mapping?: Record<string, string>;
}

/** A file whose format is known. */
export interface OpenedFile extends Layout {
  format: string;
  /**
   * The factors from outside the file's bytes (its path, `--set`) that went into its trials' ids, and the settings
   * that its tool logged. The file's name is not among them, so that the same bytes with the same context are the same file, whatever it is called.
   */
  context: Record<string, string>;
  /** The own factors of the study that it was exported from. Complete once `rows` has ended. */
  factors?: OwnFactor[];
  /** Streams the rows. A bad row is a `problem`; only a file that cannot be read at all throws (a `UserError`). */
  rows(): AsyncIterable<Row>;
  /** What was inferred or looks wrong, in sentences. Complete once `rows` has ended. */
  notes: Note[];
}

/** `skipped` says what the file is instead. `questions`: it holds trials, but options must settle how to read them. */
export type Unopened = ({ skipped: string } | { questions: Question[] }) & Layout;

export type Opened = OpenedFile | Unopened;

export interface Format {
  name: string;
  /** Null when the file is not in this format. A format that `options.format` names reads the file regardless. */
  open(file: SourceFile, sample: Sample, options: ReadOptions): Opened | null | Promise<Opened | null>;
}
