import { groupBy } from "@/lib/core/group";

export interface Picked {
  file: File;
  /** A folder's files start with the folder's name. */
  path: string;
  /** Chosen itself, not found in a folder. */
  named: boolean;
}

/** A file or folder that the user chose. */
export interface Source {
  name: string;
  files: Picked[];
}

const isToolFolder = (name: string) => name.startsWith(".") || name === "node_modules" || name === "__pycache__";

/** The order of the command's walk, which decides which of two files with one name keeps it. */
function byPath(a: Picked, b: Picked): number {
  return a.path.replaceAll("/", "\0") < b.path.replaceAll("/", "\0") ? -1 : 1;
}

export function sourcesOf(files: Picked[]): Source[] {
  const kept = files.filter(({ path }) => !path.split("/").slice(1, -1).some(isToolFolder));
  const byRoot = groupBy(kept.toSorted(byPath), ({ path }) => path.split("/")[0] ?? path);
  return [...byRoot].map(([name, members]) => ({ name, files: members }));
}

export function chosenFiles(list: Iterable<File>): Picked[] {
  return [...list].map((file) => ({
    file,
    path: file.webkitRelativePath || file.name,
    named: !file.webkitRelativePath,
  }));
}

const isFolder = (entry: FileSystemEntry): entry is FileSystemDirectoryEntry => entry.isDirectory;
const isFile = (entry: FileSystemEntry): entry is FileSystemFileEntry => entry.isFile;

/** A reader gives about a hundred entries at a time, and then none. */
async function entriesIn(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const more = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (more.length === 0) return entries;
    entries.push(...more);
  }
}

async function filesUnder(entry: FileSystemEntry, path: string): Promise<Picked[]> {
  if (isFile(entry)) {
    return [{ file: await new Promise<File>((resolve, reject) => entry.file(resolve, reject)), path, named: false }];
  }
  if (!isFolder(entry)) return [];
  const inside = (await entriesIn(entry)).filter((each) => !(each.isDirectory && isToolFolder(each.name)));
  return (await Promise.all(inside.map((each) => filesUnder(each, `${path}/${each.name}`)))).flat();
}

/** Call during the drop event: the browser empties `items` once it has passed. */
export async function droppedFiles({ items }: DataTransfer): Promise<Picked[]> {
  const walks = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory) return filesUnder(entry, entry.name);
    const file = item.getAsFile();
    return file ? [{ file, path: file.name, named: true }] : [];
  });
  return (await Promise.all(walks)).flat();
}

export const bytesIn = (files: Picked[]) => files.reduce((sum, { file }) => sum + file.size, 0);

export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(2)} GB`;
}
