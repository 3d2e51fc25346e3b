export const UPLOADS_PER_PAGE = 15;
export const FILES_PER_PAGE = 25;

export const IMPORT_ACTIONS = ["withdraw", "restore"] as const;
export type ImportAction = (typeof IMPORT_ACTIONS)[number];

/** One file, as it was imported. */
export interface PastImport {
  id: number;
  upload: number;
  path: string;
  format: string;
  status: "published" | "withdrawn";
  rows: number;
  added: number;
  invalid: number;
  /** With subagents. */
  transcripts: number;
  notes: string[];
  author: string | null;
  createdAt: string;
}

/** The files of one command or one drop. */
export interface Upload {
  id: number;
  files: number;
  withdrawn: number;
  rows: number;
  invalid: number;
  transcripts: number;
  formats: string[];
  /** The folder that holds all its files, with its last slash, or "". */
  folder: string;
  first: PastImport;
}

export interface UploadsPage {
  uploads: Upload[];
  total: number;
}

export interface FilesPage {
  imports: PastImport[];
  total: number;
}

export function commonFolder(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, a.slice(0, length).lastIndexOf("/") + 1);
}
