import type { FileRelation } from "./report";

// Which file is which. Two files are the same file, one of them perhaps grown, when one holds every row of the other
// and neither's path or `--set` gives a factor a value that the other contradicts. Files that only share some rows are
// separate: two runs of one eval agree on most of their answers.

/** Raised when a release reads or tells apart files otherwise, so that a file imported before it is read again. */
export const IMPORT_RULES = 2;

/** Stands for the run that a preview would make. */
export const PREVIEWED_RUN = 0;

/** The factors that a file's path and `--set` gave. */
export type FileContext = Record<string, string>;

/** A file that the study has, or that a preview has read. */
export interface EarlierFile {
  id: number;
  path: string;
  format: string;
  published: boolean;
  rows: number;
  context: FileContext;
  contentKey: string;
  rules: number;
  runId: number | null;
}

export interface Sharing {
  file: EarlierFile;
  /** How many of the new file's rows it has too. */
  shared: number;
}

export interface NewFile {
  path: string;
  rows: number;
  context: FileContext;
  contentKey: string;
  /** Its rows can be the trials only of this run's files; null where no label was given. */
  runId: number | null;
  replace: boolean;
  /** The first file of the same command. A command's files do not correct each other. */
  upload: number | null;
}

export interface Relations {
  /** Files whose rows are the same trials, the closest first. */
  same: Sharing[];
  /** Files that share rows under no contradicting factor, the most first. Only rows with a unique id are the same trials. */
  separate: Sharing[];
  /** Those of `same` that the new file corrects, and that are withdrawn as it is published. */
  replaced: EarlierFile[];
}

export const UNRELATED: Relations = { same: [], separate: [], replaced: [] };

/** Of a file of which the study is known to have no row and no trial, so that nothing need be looked up. */
export const ALL_NEW: Relations = { ...UNRELATED };

export function contradicts(a: FileContext, b: FileContext): boolean {
  return Object.entries(a).some(([factor, value]) => Object.hasOwn(b, factor) && b[factor] !== value);
}

/** The file that `--replace` means: of those that could be, one with the same path, else the one most like it. */
function fileToReplace(file: NewFile, sharing: Sharing[]): Sharing | undefined {
  const published = sharing.filter((each) => each.file.published && each.file.id < (file.upload ?? Infinity));
  const agreeing = published.filter((each) => !contradicts(each.file.context, file.context));
  // The same rows under another `--set` correct that value.
  const identical = published.filter((each) => each.shared === file.rows && each.file.rows === file.rows);
  const candidates = agreeing.length > 0 ? agreeing : identical;
  const namesakes = candidates.filter((each) => each.file.path === file.path);
  if (namesakes.length > 0) return namesakes.toSorted((a, b) => b.file.id - a.file.id)[0];
  return candidates.toSorted((a, b) => b.shared - a.shared || b.file.id - a.file.id)[0];
}

/** `misread` are earlier imports of this very file, under rules that have been corrected since. */
export function relate(file: NewFile, all: Sharing[], misread: EarlierFile[]): Relations {
  const sharing = all
    .filter((each) => file.runId === null || each.file.runId === file.runId)
    .toSorted((a, b) => b.shared - a.shared || b.file.id - a.file.id);
  const corrected = file.replace ? fileToReplace(file, sharing) : undefined;
  const replaced = sharing
    .filter((each) => each === corrected || misread.some(({ id }) => id === each.file.id))
    .map((each) => each.file);
  const agrees = (earlier: EarlierFile) =>
    earlier.contentKey === file.contentKey || !contradicts(earlier.context, file.context);
  const isSame = ({ file: earlier, shared }: Sharing) =>
    replaced.includes(earlier) || (agrees(earlier) && shared > 0 && (shared === earlier.rows || shared === file.rows));
  const distance = ({ file: earlier }: Sharing) =>
    earlier.contentKey === file.contentKey ? -1 : Math.abs(earlier.rows - file.rows);
  return {
    same: sharing.filter(isSame).toSorted((a, b) => distance(a) - distance(b)),
    separate: sharing.filter((each) => !isSame(each) && each.shared > 0 && agrees(each.file)),
    replaced,
  };
}

/** What a file is to the study, by the earlier file that it is most like. `found` of its rows were trials already. */
export function relationOf(rows: number, found: number, { same, separate, replaced }: Relations): FileRelation | null {
  const [corrected] = replaced;
  if (corrected) return { kind: "correction", file: corrected.path };
  const [closest] = same;
  if (closest && found > 0) {
    const kind = found < rows ? "grown" : closest.file.rows > rows ? "part" : "repeat";
    return { kind, file: closest.file.path };
  }
  const other = separate.find(({ file }) => file.published);
  if (!other) return null;
  return { kind: found >= other.shared ? "overlap" : "another-run", file: other.file.path };
}

export function relationSentence({ kind, file }: FileRelation): string {
  switch (kind) {
    case "repeat":
      return `It is a repeat of ${file}, so its rows are the same trials.`;
    case "grown":
      return `It is a grown copy of ${file}, so only its further rows are new trials.`;
    case "part":
      return `It is a part of ${file}, so its rows are the same trials.`;
    case "overlap":
      return `Some of its rows are in ${file} too, with the same unique id or time, so those are the same trials.`;
    case "another-run":
      return `It is another run: it shares rows with ${file}, but neither holds the other, so all its rows count.`;
    case "correction":
      return `It takes the place of ${file}, whose earlier import is withdrawn. Rows that are unchanged keep their flags.`;
  }
}

/** With the flag that says otherwise. */
export function relationText(relation: FileRelation): string {
  const sentence = relationSentence(relation);
  if (relation.kind === "another-run") return `${sentence} If it corrects that file, use --replace.`;
  if (relation.kind === "overlap" || relation.kind === "correction") return sentence;
  return `${sentence} If it is another run, give it a --run label of its own.`;
}
