import { isUtf8 } from "node:buffer";
import { lstat, readFile, realpath, stat } from "node:fs/promises";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { globby } from "globby";
import { isBinaryFile } from "isbinaryfile";
import { messageOf, UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { utf8Chunks } from "@/lib/import/formats/containers/text";
import { memoryFile } from "@/lib/import/sources";
import { secretIn, secretName } from "./secrets";

/** Of one probe's haystack, and of any other file that a plan names. It is about twelve million tokens. */
const MAX_MB = 50;
const MAX_BYTES = MAX_MB * 2 ** 20;
const MAX_FILES = 20_000;

/** Where a plan's files may come from. */
export interface Reach {
  /** The plan's own file, which its paths start from. */
  file: string;
  /** The real paths of the only folders that may be read; null for any. */
  folders: string[] | null;
}

export interface TextFile {
  /** What the model and the estimate call it. It says nothing of the folders above. */
  name: string;
  real: string;
  text: string;
}

export interface LeftOut {
  file: string;
  reason: string;
}

const refuse = (message: string) => new UserError("invalid", message);

function confine(location: string, name: string, { folders }: Reach): void {
  if (folders === null || folders.some((folder) => path.join(location, "/").startsWith(path.join(folder, "/")))) return;
  const cause = folders.length > 0 ? "is outside the folders" : "cannot be read, as there are no folders";
  throw new UserError("forbidden", `${name} ${cause} that the configuration lists under haystacks.`);
}

const unreadable = (name: string) => (error: unknown) => {
  throw refuse(
    `${name} cannot be read (${error instanceof Error && "code" in error ? String(error.code) : messageOf(error)}).`,
  );
};

/** Null for a binary file. Line ends are made alike, so that a checkout on Windows gives the same contexts. */
async function textIn(real: string, name: string): Promise<string | null> {
  const bytes = await readFile(real).catch(unreadable(name));
  const plain = isUtf8(bytes) && !bytes.includes(0);
  if (!plain && (await isBinaryFile(bytes))) return null;
  const text = new TextDecoder().decode(plain ? bytes : await buffer(utf8Chunks(memoryFile(name, bytes))));
  return text.includes("\0") ? null : text.replace(/\r\n?/g, "\n");
}

/** Splits a path or glob into the folder to start from and the rest, as .gitignore is followed only below that folder. */
function rooted(pattern: string, { file }: Reach): { root: string; rest: string } {
  const folder = path.resolve(path.dirname(file));
  const normal = path.posix.normalize(pattern.startsWith(`${folder}/`) ? `.${pattern.slice(folder.length)}` : pattern);
  const start = path.isAbsolute(normal) ? /^[^*?{[(]*\// : /^(\.\.(\/|$))*/;
  const above = start.exec(normal)?.[0] ?? "";
  return { root: path.resolve(folder, above), rest: normal.slice(above.length) || "**" };
}

/** One file that a plan names. It is refused where a haystack's would be left out. */
export async function readNamed(named: string, reach: Reach): Promise<TextFile> {
  const real = await realpath(path.resolve(path.dirname(reach.file), named)).catch(unreadable(named));
  confine(real, named, reach);
  const entry = await stat(real);
  if (!entry.isFile()) throw refuse(`${named} is not a file.`);
  if (entry.size > MAX_BYTES) throw refuse(`${named} is larger than the limit of ${MAX_MB} MB.`);
  const text = await textIn(real, named);
  if (text === null) throw refuse(`${named} is not a text file.`);
  return { name: rooted(named, reach).rest, real, text };
}

/** The files that one glob matches, but for those that .gitignore or one of the `excluded` globs rules out. */
async function matches(pattern: string, excluded: string[], reach: Reach) {
  const { root, rest } = rooted(pattern, reach);
  const ignore = excluded.map((glob) =>
    glob.startsWith("**") ? glob : path.relative(root, path.resolve(path.dirname(reach.file), glob)),
  );
  const options = { cwd: root, ignore, onlyFiles: false, markDirectories: true, followSymbolicLinks: false };
  const find = async (gitignore: boolean) => {
    const found = await globby(rest, { ...options, gitignore }).catch(unreadable(`The glob ${pattern}`));
    return found.filter((name) => !name.endsWith("/"));
  };
  const names = await find(true);
  if (names.length > 0) return names.map((name) => ({ name, location: path.resolve(root, name) }));
  if ((await find(false)).length > 0) throw refuse(`The glob ${pattern} matches only files that .gitignore rules out.`);
  throw refuse(`The glob ${pattern} matches no file. Paths start from the plan's folder.`);
}

/** The text files that the globs match, in order of name. `own` are the plan's files, which hold its answers. */
export async function readHaystack(globs: string[], own: string[], reach: Reach) {
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const names = new Map<string, string>();
  for (const glob of globs.filter((each) => !each.startsWith("!"))) {
    if (reach.folders?.length === 0) confine(glob, glob, reach);
    for (const { name, location } of await matches(glob, excluded, reach)) names.set(location, name);
  }
  if (names.size > MAX_FILES)
    throw refuse(`The haystack has more than ${plural(MAX_FILES, "file")}. Narrow its globs.`);

  const files = new Map<string, TextFile>();
  const leftOut: LeftOut[] = [];
  let bytes = 0;
  async function add(location: string, name: string): Promise<string | null> {
    const entry = await lstat(location).catch(unreadable(name));
    const real = path.join(await realpath(path.dirname(location)), path.basename(location));
    confine(real, name, reach);
    if (!entry.isFile()) return entry.isSymbolicLink() ? "it is a symbolic link" : "it is not a plain file";
    if (own.includes(real)) return "it holds the plan or its items";
    const named = secretName(real);
    if (named !== null) return named;
    if (entry.size > MAX_BYTES) return `it is larger than ${MAX_MB} MB`;
    const text = await textIn(real, name);
    if (text === null) return "it is binary";
    bytes += entry.size;
    if (bytes > MAX_BYTES) throw refuse(`The haystack has more than ${MAX_MB} MB of text. Narrow its globs.`);
    const secret = secretIn(text);
    if (secret === null && text.trim() !== "") files.set(real, { name, real, text });
    return secret;
  }
  for (const [location, name] of [...names].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const reason = await add(location, name);
    if (reason !== null) leftOut.push({ file: name, reason });
  }
  return { files: [...files.values()], leftOut };
}
