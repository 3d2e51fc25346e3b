import { isUserError, UserError } from "@/lib/core/errors";
import type { SourceFile } from "../types";
import { readHead, startsWith } from "./bytes";
import { gunzipped, GZIP_SIGNATURE } from "./gzip";
import { openZip, ZIP_SIGNATURE } from "./zip";

/** Zips that are one document, by name or by a member that only such a document has. */
const DOCUMENT_NAME = /\.(xlsx|xlsm|eval)$/i;
const DOCUMENT_MEMBER = /^(\[Content_Types\]\.xml|mimetype|_journal\/start\.json)$/;

const MAC_LITTER = /(^|\/)(__MACOSX\/|\.DS_Store$|\._[^/]*$)/;

function failing(file: SourceFile, error: UserError): SourceFile {
  return { ...file, open: () => ({ [Symbol.asyncIterator]: () => ({ next: () => Promise.reject(error) }) }) };
}

async function membersOf(zip: SourceFile): Promise<SourceFile[]> {
  const members = await openZip(zip);
  if (members.some(({ path }) => DOCUMENT_MEMBER.test(path))) return [zip];
  const files: SourceFile[] = [];
  for (const member of members.filter(({ path }) => !MAC_LITTER.test(path))) {
    const [path, origin] = [`${zip.path}/${member.path}`, `${zip.origin ?? zip.path}/${member.path}`];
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
