import { closeSync, createReadStream, openSync, readSync } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { Readable } from "node:stream";
import { messageOf, UserError } from "@/lib/core/errors";
import type { SourceFile } from "./formats/types";

export interface DiskFile extends SourceFile {
  location: string;
}

/** A stream reads this much at a time. */
const CHUNK_BYTES = 2 ** 16;

/** An import opens each file several times, and a stream costs many times what it takes to read a small one. */
function readStart(location: string, size: number): Buffer {
  const descriptor = openSync(location, "r");
  try {
    const bytes = Buffer.alloc(size);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

/** The file as it is now: rows that a running job appends later are left for the next import. */
export function diskFile(
  location: string,
  shownAs: string,
  size: number,
  named: boolean,
  origin = path.resolve(location).replaceAll(path.sep, "/"),
): DiskFile {
  async function* open(): AsyncGenerator<Uint8Array> {
    try {
      if (size > CHUNK_BYTES) yield* createReadStream(location, { end: size - 1 });
      else if (size > 0) yield readStart(location, size);
    } catch (error) {
      throw new UserError("unreadable", `It cannot be read: ${messageOf(error)}`);
    }
  }
  return { path: shownAs, origin, location, size, named, open };
}

export function memoryFile(name: string, bytes: Uint8Array): SourceFile {
  return { path: name, size: bytes.length, named: true, open: () => Readable.from([bytes]) };
}

const isToolFolder = (name: string) => name.startsWith(".") || name === "node_modules" || name === "__pycache__";

async function* filesIn(folder: string, shownAs: string, visited: Set<string>): AsyncGenerator<DiskFile> {
  const real = await realpath(folder);
  if (visited.has(real)) return;
  visited.add(real);
  for (const name of (await readdir(folder)).sort()) {
    const location = path.join(folder, name);
    const entry = await stat(location).catch(() => null);
    if (entry?.isDirectory()) {
      if (!isToolFolder(name)) yield* filesIn(location, `${shownAs}/${name}`, visited);
    } else {
      // A broken link or a pipe is listed as an empty file.
      const file = diskFile(location, `${shownAs}/${name}`, entry?.isFile() ? entry.size : 0, false);
      yield { ...file, modified: entry?.mtimeMs };
    }
  }
}

/** The files that these paths name, with each folder walked in order. */
export async function findFiles(paths: string[]): Promise<DiskFile[]> {
  const files: DiskFile[] = [];
  for (const given of paths) {
    const entry = await stat(given).catch(() => null);
    if (!entry) throw new UserError("not_found", `There is no file or folder ${given}.`);
    const shownAs = path.normalize(given).replaceAll(path.sep, "/").replace(/\/$/, "");
    if (entry.isFile()) files.push({ ...diskFile(given, shownAs, entry.size, true), modified: entry.mtimeMs });
    else if (entry.isDirectory()) for await (const file of filesIn(given, shownAs, new Set())) files.push(file);
    else throw new UserError("invalid", `${given} is not a file or a folder. Save it to a file first.`);
  }
  return files;
}
