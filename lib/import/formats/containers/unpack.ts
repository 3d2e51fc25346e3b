import { createGunzip } from "node:zlib";
import { isUserError, UserError } from "@/lib/core/errors";
import { MAX_UNPACKED_BYTES } from "../limits";
import type { SourceFile } from "../types";
import { damaged, readHead, startsWith, through, tooLargeUnpacked } from "./bytes";
import { openZip, ZIP_SIGNATURE } from "./zip";

const GZIP_SIGNATURE = "\x1f\x8b";

/** Zips that are one document, by name or by a member that only such a document has. */
const DOCUMENT_NAME = /\.(xlsx|xlsm|eval)$/i;
const DOCUMENT_MEMBER = /^(\[Content_Types\]\.xml|mimetype|_journal\/start\.json)$/;

const MAC_LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$|\._[^/]*$)/;

const unpackedName = (path: string) => path.replace(/\.tgz$/i, ".tar").replace(/\.(gz|gzip)$/i, "");

/** Its `size` stays the packed one: gzip does not reliably record the other. */
function gunzipped(file: SourceFile): SourceFile {
  async function* copies() {
    for await (const chunk of file.open()) yield Buffer.from(chunk);
  }
  async function* open() {
    let size = 0;
    try {
      for await (const chunk of through<Buffer>(copies(), createGunzip({ chunkSize: 65_536 }))) {
        size += chunk.length;
        if (size > MAX_UNPACKED_BYTES) throw tooLargeUnpacked();
        yield chunk;
      }
    } catch (error) {
      throw damaged("gzip file", error);
    }
  }
  const { path, origin, name } = file;
  return {
    ...file,
    path: unpackedName(path),
    origin: origin && unpackedName(origin),
    name: name && unpackedName(name),
    location: undefined,
    open,
  };
}

function failing(file: SourceFile, error: UserError): SourceFile {
  return { ...file, open: () => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(error) }) }) };
}

async function membersOf(zip: SourceFile): Promise<SourceFile[]> {
  const members = await openZip(zip);
  if (members.some(({ path }) => DOCUMENT_MEMBER.test(path))) return [zip];
  const files: SourceFile[] = [];
  for (const member of members.filter(({ path }) => !MAC_LITTER.test(path))) {
    const path = `${zip.path}/${member.path}`;
    const origin = `${zip.origin ?? zip.path}/${member.path}`;
    files.push(...(await unpack({ ...member, path, origin }, true)));
  }
  if (files.length === 0) throw new UserError("unreadable", "The zip archive holds no files.");
  return files;
}

/** A zip inside a zip stays packed, since each level would multiply the limits. */
async function unpack(packed: SourceFile, inZip: boolean): Promise<SourceFile[]> {
  let file = packed;
  try {
    let head = await readHead(file, ZIP_SIGNATURE.length);
    if (startsWith(head, GZIP_SIGNATURE)) {
      file = gunzipped(file);
      head = await readHead(file, ZIP_SIGNATURE.length);
    }
    return startsWith(head, ZIP_SIGNATURE) && !inZip && !DOCUMENT_NAME.test(file.path) ? await membersOf(file) : [file];
  } catch (error) {
    // One bad file must not stop its neighbours: whoever reads it meets the error, and reports it under its name.
    return [isUserError(error) ? failing(file, error) : file];
  }
}

/** The files with each gzip unpacked and each zip archive replaced by its members. */
export async function unpackFiles(files: SourceFile[]): Promise<SourceFile[]> {
  const unpacked: SourceFile[][] = [];
  for (const file of files) unpacked.push(await unpack(file, false));
  return unpacked.flat();
}
